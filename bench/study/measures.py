"""From one game's self-play to its measures, each an estimate under a key."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter
from scipy.special import expit

from bench.study import book
from bench.study.lab import GameLab, white_score
from bench.study.replay import Summary, summarise
from search.evaluation import LOGIT_SCORE
from search.study.estimates import PLIES, SHARE, Estimate, Unit
from search.study.subject import Kind

PHASES = ("first", "middle", "last")
TENTHS = 10
LEAD = 0.6  # the expected score at which a side leads
DECIDED = 0.8  # and that above which the winner of a decided game stays
MOVES = Unit("moves", " moves", " moves")
SQUARES = Unit("squares", " squares", " squares")
BITS = Unit("bits", " bits", " bits")

Measures = Iterator[tuple[str, Estimate]]


class Story(NamedTuple):
    """How a game went by its players' own scores. What a draw lacks is NaN."""

    lead_changes: float = math.nan
    swing: float = math.nan
    comeback: float = math.nan
    drama: float = math.nan
    decided: float = math.nan


@dataclass
class Profile:
    """One game's measures, and what they were taken from."""

    lab: GameLab
    summaries: list[Summary]
    stories: list[Story]
    measures: dict[str, Estimate] = field(default_factory=dict)

    @property
    def spec(self) -> str:
        return self.lab.game.spec

    @property
    def kinds(self) -> list[Kind]:
        return list(dict.fromkeys(self.lab.subject.kinds.values()))

    @property
    def priced(self) -> list[Kind]:
        return list(dict.fromkeys(self.lab.subject.priced.values()))

    def __getitem__(self, key: str) -> Estimate:
        return self.measures.get(key) or Estimate.missing()

    def column(self, value: Callable[[Summary], float]) -> np.ndarray:
        return np.array([value(summary) for summary in self.summaries], float)

    def counts(self, key: str) -> np.ndarray:
        return self.column(lambda summary: summary.counts[key])

    def share(self, test: Callable[[Summary], float]) -> Estimate:
        return self.lab.sample("book").mean(self.column(test), SHARE)

    def ending(self, name: str) -> Estimate:
        return self.measures.get(f"ending {name}") or self.share(lambda s: s.ending == name)

    def lasting(self, plies: float) -> Estimate:
        return self.share(lambda summary: summary.plies > plies)

    def branching(self, part: int, parts: int) -> Estimate:
        slices = [np.array_split(summary.branching, parts)[part] for summary in self.summaries]
        return self.lab.sample("book").ratio(
            [s.sum() for s in slices], list(map(len, slices)), MOVES
        )

    def arrivals(self, kind: str) -> list[Estimate]:
        """The share of a kind's moves that go to each square."""
        table = np.array(
            [[s.arrivals[kind, square] for square in range(64)] for s in self.summaries]
        )
        return [self.lab.sample("book").ratio(to, table.sum(axis=1), SHARE) for to in table.T]

    def openings(self, count: int) -> dict[str, Estimate]:
        """The most played, each with its share of the games."""
        names = Counter(name for summary in self.summaries for name in summary.openings)
        return {name: self._opening(name) for name, _ in names.most_common(count)}

    def _opening(self, name: str) -> Estimate:
        return self.share(lambda summary: name in summary.openings)

    def score_after(self, opening: str) -> Estimate:
        games = zip(self.summaries, self.lab.main, strict=True)
        scores = [white_score(r) if opening in s.openings else math.nan for s, r in games]
        return self.lab.sample("book").mean(scores, SHARE)


def measure(lab: GameLab) -> Profile:
    summaries = lab.apply("counting", summarise, lab.main)
    stories = [story(s.scores, white_score(r)) for s, r in zip(summaries, lab.main, strict=True)]
    profile = Profile(lab, summaries, stories)
    for group in (_results, _shape, _pieces, values, _stories):
        profile.measures.update(group(profile))
    return profile


def story(scores: np.ndarray, result: float) -> Story:
    """From White's scores at each ply, and White's share of the point."""
    plies = np.flatnonzero(~np.isnan(scores))
    if len(plies) < 2:
        return Story()
    # The median of three plies, so that one search's false alarm is not a change of lead.
    outlook = expit(median_filter(scores[plies], 3, mode="nearest") / LOGIT_SCORE)
    leaders = np.sign(outlook - 0.5)[np.abs(outlook - 0.5) > LEAD - 0.5]
    changes, swing = int(np.count_nonzero(np.diff(leaders))), np.abs(np.diff(outlook)).mean()
    if result == 0.5:
        return Story(changes, swing)
    winner = outlook if result else 1 - outlook
    in_doubt = plies[winner < DECIDED]
    decided = (in_doubt[-1] + 1 if len(in_doubt) else plies[0]) / len(scores)
    return Story(changes, swing, winner.min() < 1 - LEAD, max(0, 0.5 - winner.min()), decided)


def _results(p: Profile) -> Measures:
    sample, scores = p.lab.sample("book"), np.array(list(map(white_score, p.lab.main)))
    yield "white_score", sample.mean(scores, SHARE)
    for key, score in {"white_wins": 1, "draw_rate": 0.5, "black_wins": 0}.items():
        yield key, sample.mean(scores == score, SHARE)
    for name, _ in Counter(summary.ending for summary in p.summaries).most_common():
        yield f"ending {name}", p.ending(name)
    bits = sample.mean([line.bits for line in p.lab.book[: len(scores)]], BITS)
    yield "opening_entropy", bits
    yield "opening_choices", bits.map(lambda total: 2 ** (total / book.PLIES), MOVES)


def _shape(p: Profile) -> Measures:
    sample, plies = p.lab.sample("book"), p.column(lambda summary: summary.plies)
    yield "length", sample.mean(plies, PLIES)
    yield "branching", p.branching(0, 1)
    for part, phase in enumerate(PHASES):
        yield f"branching_{phase}", p.branching(part, len(PHASES))
    yield "forced_moves", sample.ratio(p.column(lambda s: (s.branching <= 1).sum()), plies, SHARE)
    yield "tree_size", sample.mean(p.column(lambda s: np.log10(s.branching.clip(1)).sum()))
    yield "capture_rate", sample.ratio(p.counts("capturing moves"), plies, SHARE)
    yield "repeat_rate", sample.ratio(p.counts("repeats"), plies, SHARE)
    yield "move_distance", sample.ratio(p.counts("distance"), plies, SQUARES)
    board = np.full(len(plies), len(p.lab.game.size.squares))
    yield "coverage", sample.ratio(p.counts("squares"), board, SHARE)


def _pieces(p: Profile) -> Measures:
    sample = p.lab.sample("book")
    for what in ("moves", "captures"):
        columns = {kind.key: p.counts(f"{what} {kind.key}") for kind in p.kinds}
        for key, column in columns.items():
            yield f"{what} {key}", sample.ratio(column, sum(columns.values()), SHARE)
    for key, _ in p.kinds:
        survived, started = p.counts(f"survived {key}"), p.counts(f"started {key}")
        yield f"survival {key}", sample.ratio(survived, started, SHARE)
    for key, _ in p.lab.subject.events:
        each = sample.ratio(p.counts(f"event {key}"), np.ones(len(p.summaries)), counts=True)
        yield f"event {key}", each.map(lambda rate: 100 * rate)


def values(p: Profile, early: bool = False) -> Measures:
    """The AlphaZero paper's model: the result is tanh of a weighted sum of the surpluses."""
    table = [
        (number, count, 1, *surplus)
        for number, summary in enumerate(p.summaries)
        for surplus, count in (summary.early_material if early else summary.material).items()
    ]
    columns = np.array(table, int).reshape(-1, 3 + len(p.priced))
    games, counts, rows = columns[:, 0], columns[:, 1], columns[:, 2:]
    results = 2 * np.array(list(map(white_score, p.lab.main)))[games] - 1
    # Every game has the same say, so that a long shuffle with one surplus does not set the fit.
    weights = counts / np.bincount(games, counts)[games]
    _, unit, *others = p.lab.sample("book").fit(rows, results, games, weights)
    yield "unit_worth", unit.map(lambda weight: np.tanh(weight) / 2, SHARE)
    # A ratio to a weight that may be 0 says nothing.
    settled = unit.known and unit.interval[0] * unit.interval[1] > 0
    for kind, weight in zip(p.priced[1:], others, strict=True):
        yield f"value {kind.key}", weight.over(unit) if settled else Estimate.missing()


def _stories(p: Profile) -> Measures:
    sample, columns = p.lab.sample("book"), Story(*np.array(p.stories, float).T)
    yield "lead_changes", sample.mean(columns.lead_changes)
    yield "comeback", sample.mean(columns.comeback, SHARE)
    for key in ("swing", "drama", "decided"):  # means of fractions, not shares of anything counted
        yield key, sample.mean(getattr(columns, key)).map(lambda mean: mean, SHARE)
