"""From one game's self-play at one strength to its measures, each an estimate under a key."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bench.study.measure.replay import Summary
from bench.study.measure.story import Story
from bench.study.play import book
from bench.study.play.runner import white_score
from bench.tournament.records import GameRecord
from search.study.estimates import PLIES, SHARE, Estimate, Sample, Unit
from search.study.subject import Kind, Subject

PHASES = ("first", "middle", "last")
TENTHS = 10
MOVES = Unit("moves", " moves", " moves")
SQUARES = Unit("squares", " squares", " squares")
BITS = Unit("bits", " bits", " bits")

Measures = Iterator[tuple[str, Estimate]]


@dataclass
class Profile:
    """One game's measures, and what they were taken from."""

    subject: Subject
    sample: Sample
    book: Sequence[book.Line]
    records: Sequence[GameRecord]
    summaries: Sequence[Summary]
    measures: dict[str, Estimate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for group in (_results, _shape, _pieces, _stories):
            self.measures.update(group(self))

    @property
    def stories(self) -> list[Story]:
        return [summary.story for summary in self.summaries]

    @property
    def spec(self) -> str:
        return self.subject.game.spec

    @property
    def kinds(self) -> list[Kind]:
        return list(dict.fromkeys(self.subject.kinds.values()))

    def __getitem__(self, key: str) -> Estimate:
        if key.startswith("ending ") and key not in self.measures:
            return self.share(lambda summary: f"ending {summary.ending}" == key)
        return self.measures.get(key) or Estimate.missing()

    def column(self, value: Callable[[Summary], float]) -> np.ndarray:
        return np.array([value(summary) for summary in self.summaries], float)

    def counts(self, key: str) -> np.ndarray:
        return self.column(lambda summary: summary.counts[key])

    def share(self, test: Callable[[Summary], float]) -> Estimate:
        return self.sample.mean(self.column(test), SHARE)

    def lasting(self, plies: float) -> Estimate:
        return self.share(lambda summary: summary.plies > plies)

    def branching(self, part: int, parts: int) -> Estimate:
        slices = [np.array_split(summary.branching, parts)[part] for summary in self.summaries]
        return self.sample.ratio([s.sum() for s in slices], list(map(len, slices)), MOVES)

    def arrivals(self, kind: str) -> list[Estimate]:
        """The share of a kind's moves that go to each square."""
        table = np.array(
            [
                [s.arrivals[kind, at] for at in self.subject.game.size.grid.squares]
                for s in self.summaries
            ]
        )
        return [self.sample.ratio(to, table.sum(axis=1), SHARE) for to in table.T]

    def openings(self, count: int) -> dict[str, Estimate]:
        """The most played, each with its share of the games."""
        names = Counter(name for summary in self.summaries for name in summary.openings)
        return {name: self._opening(name) for name, _ in names.most_common(count)}

    def _opening(self, name: str) -> Estimate:
        return self.share(lambda summary: name in summary.openings)

    def score_after(self, opening: str) -> Estimate:
        games = zip(self.summaries, self.records, strict=True)
        scores = [white_score(r) if opening in s.openings else math.nan for s, r in games]
        return self.sample.mean(scores, SHARE)


def _results(p: Profile) -> Measures:
    sample, scores = p.sample, np.array(list(map(white_score, p.records)))
    yield "white_score", sample.mean(scores, SHARE)
    for key, score in {"white_wins": 1, "draw_rate": 0.5, "black_wins": 0}.items():
        yield key, sample.mean(scores == score, SHARE)
    for name, _ in Counter(summary.ending for summary in p.summaries).most_common():
        yield f"ending {name}", p[f"ending {name}"]
    bits = sample.mean([line.bits for line in p.book[: len(scores)]], BITS)
    yield "opening_entropy", bits
    yield "opening_choices", bits.map(lambda total: 2 ** (total / book.PLIES), MOVES)


def _shape(p: Profile) -> Measures:
    sample, plies = p.sample, p.column(lambda summary: summary.plies)
    yield "length", sample.mean(plies, PLIES)
    yield "branching", p.branching(0, 1)
    for part, phase in enumerate(PHASES):
        yield f"branching_{phase}", p.branching(part, len(PHASES))
    yield "forced_moves", sample.ratio(p.column(lambda s: (s.branching <= 1).sum()), plies, SHARE)
    yield "tree_size", sample.mean(p.column(lambda s: np.log10(s.branching.clip(1)).sum()))
    yield "capture_rate", sample.ratio(p.counts("capturing moves"), plies, SHARE)
    yield "repeat_rate", sample.ratio(p.counts("repeats"), plies, SHARE)
    yield "move_distance", sample.ratio(p.counts("distance"), plies, SQUARES)
    board = np.full(len(plies), len(p.subject.game.size.squares))
    yield "coverage", sample.ratio(p.counts("squares"), board, SHARE)


def _pieces(p: Profile) -> Measures:
    sample = p.sample
    for what in ("moves", "captures"):
        columns = {kind.key: p.counts(f"{what} {kind.key}") for kind in p.kinds}
        for key, column in columns.items():
            yield f"{what} {key}", sample.ratio(column, sum(columns.values()), SHARE)
    for key, _ in p.kinds:
        survived, started = p.counts(f"survived {key}"), p.counts(f"started {key}")
        yield f"survival {key}", sample.ratio(survived, started, SHARE)
    for key, _ in p.subject.events:
        each = sample.ratio(p.counts(f"event {key}"), np.ones(len(p.summaries)), counts=True)
        yield f"event {key}", each.map(lambda rate: 100 * rate)


def _stories(p: Profile) -> Measures:
    sample, columns = p.sample, Story(*np.array(p.stories, float).T)
    yield "lead_changes", sample.mean(columns.lead_changes)
    yield "comeback", sample.mean(columns.comeback, SHARE)
    for key in ("swing", "drama", "decided"):  # means of fractions, not shares of anything counted
        yield key, sample.mean(getattr(columns, key)).map(lambda mean: mean, SHARE)
