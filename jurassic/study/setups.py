"""The best set-ups and the best general, from games in which both were chosen by lot."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from jurassic import positions
from jurassic.study.base import JurassicExperiment, alternating_score, scores_of
from jurassic.variant import Variant
from search.game.board import SQUARE_NAMES
from search.game.state import State
from search.study.estimates import SHARE, Estimate
from search.study.exhibits import Claim, Conclusion, Dots, Lesson, Section, Support
from search.study.experiment import EXPERIMENT_EFFORT, Evidence
from search.study.steps import Step
from search.study.trials import SelfPlay, Start
from search.study.wording import listed, loss, sentence_case, with_span

BY_LOT = "set-ups"
EMPTY = "."
FINALISTS = 3
SHRINKAGE = 100.0  # games of no effect that each feature is fitted with, against lucky ones


class Lineup(NamedTuple):
    """A first rank from the a-file, and the general's file."""

    rank: str
    general: int

    def tokens(self) -> dict[int, str]:
        return {
            file: letter + positions.GENERAL * (file == self.general)
            for file, letter in enumerate(self.rank)
            if letter != EMPTY
        }

    def features(self) -> list[int]:
        """Each piece's distance from the edge, the general's kind and distance, and its guards."""
        kinds = sorted(set(self.rank) - {EMPTY})
        row = [0] * (4 * len(kinds) + len(kinds) + 4 + 1)
        for file, letter in enumerate(self.rank):
            if letter != EMPTY:
                row[4 * kinds.index(letter) + self.from_edge(file)] += 1
                row[-1] += abs(file - self.general) == 1
        row[4 * len(kinds) + kinds.index(self.rank[self.general])] = 1
        row[5 * len(kinds) + self.from_edge(self.general)] = 1
        return row

    def from_edge(self, file: int) -> int:
        return min(file, len(self.rank) - 1 - file)


class SetUps(JurassicExperiment):
    @property
    def applies(self) -> bool:
        return self.variant.equal_army is not None

    @cached_property
    def _army(self) -> str:
        army = sorted(f"{self.variant.equal_army}{self.variant.given}")
        return "".join(army).ljust(self.game.size.files, EMPTY)

    @cached_property
    def _lots(self) -> tuple[list[tuple[Lineup, Lineup]], list[list[Lineup]]]:
        """The pairs of set-ups that are fitted, and the rivals of each finalist."""
        rng, army, size = random.Random(self.scale.seed), self._army, self.scale.size
        pairs = [(_by_lot(army, rng), _by_lot(army, rng)) for _ in range(size(1))]
        return pairs, [[_by_lot(army, rng) for _ in range(size(0.1))] for _ in range(FINALISTS)]

    def _match(self, pairs: Iterable[tuple[Lineup, ...]]) -> SelfPlay:
        battles = [_battle(self.variant, *pair) for pair in pairs]
        return SelfPlay(self.plain, battles, EXPERIMENT_EFFORT)

    def _finalists(self, evidence: Evidence) -> dict[str, Lineup]:
        best = _best(self._army, self._lots[0], scores_of(evidence, BY_LOT))
        return {f"finalist-{place}": lineup for place, lineup in enumerate(best, 1)}

    def _generals(self, evidence: Evidence) -> dict[str, Estimate]:
        """Each kind's score as the general, best first."""
        scores = {
            self.variant[kind].name: _score_with(
                evidence, [[s.rank[s.general] == kind for s in pair] for pair in self._lots[0]]
            )
            for kind in sorted(set(self._army) - {EMPTY})
        }
        return dict(sorted(scores.items(), key=lambda item: -np.nan_to_num(item[1].value)))

    def _general(self, lineup: Lineup) -> str:
        return self.variant[lineup.rank[lineup.general]].name

    def _taught(self, evidence: Evidence) -> tuple[str, Lineup]:
        """The finalist with the best general, so that the two lessons agree."""
        order = list(self._generals(evidence))
        finalists = self._finalists(evidence).items()
        return min(finalists, key=lambda finalist: order.index(self._general(finalist[1])))

    def mirror_match(self, evidence: Evidence) -> str:
        _, lineup = self._taught(evidence)
        return _battle(self.variant, lineup, lineup)[0]

    def trials(self) -> dict[str, SelfPlay]:
        return {BY_LOT: self._match(self._lots[0])}

    def follow_ups(self, evidence: Evidence) -> dict[str, SelfPlay]:
        """The fit's favourites owe something to luck, so they are scored on new games."""
        finalists = zip(self._finalists(evidence).items(), self._lots[1], strict=False)
        return {
            name: self._match((lineup, rival)[:: 1 - 2 * (n % 2)] for n, rival in enumerate(rivals))
            for (name, lineup), rivals in finalists
        }

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Conclusion]:
        spec, pairs = self.game.spec, self._lots[0]
        names = "abcdefgh"[: self.game.size.files]
        mirrored = [" or ".join(sorted({name, names[~file]})) for file, name in enumerate(names)]

        generals = self._generals(evidence)
        files = {
            label: _score_with(
                evidence, [[s.from_edge(s.general) == file for s in p] for p in pairs]
            )
            for file, label in enumerate(dict.fromkeys(mirrored))
        }
        finalists = self._finalists(evidence)
        confirmed = {name: alternating_score(evidence, name) for name in finalists}
        kinds = {name: self._general(lineup) for name, lineup in finalists.items()}
        claims = [
            _better(f"general_{name}", f"a {name} general", score)
            for name, score in generals.items()
        ]
        claims += [
            _better(f"set_up_{n}", f"the best set-up with a {kinds[name]} general", confirmed[name])
            for n, name in enumerate(finalists, 1)
        ]
        plots = {
            "generals": ("Which piece should be the general", "general", generals),
            "general-files": ("Where the general should stand", "file", files),
            "set-ups": (
                "The best set-up for each general, on new games",
                "general",
                {kinds[name]: score for name, score in confirmed.items()},
            ),
        }
        exhibits = [
            Dots(key, title, "score against others by lot", heading, {spec: points}, reference=0.5)
            for key, (title, heading, points) in plots.items()
        ]
        text = (
            f"Equal armies played {len(pairs):,} games with every set-up and general chosen by "
            "lot, so a score here is the choice's own doing, and not that of a player who tends "
            f"to make it. {self.players}"
        )
        yield Section("set-ups", f"{spec}: set-ups and generals", text, exhibits, {spec: claims})
        trial, best = self._taught(evidence)
        game = max(evidence.played[trial][::2], key=lambda played: (played.score, -played.plies))
        shown = self.game.parse(game.start), game.moves
        yield self._general_lesson(best, generals, shown)
        claim = f"set_up_{list(finalists).index(trial) + 1}"
        yield self._set_up_lesson(best, confirmed[trial].elo(), claim, shown)

    def _general_lesson(
        self, best: Lineup, generals: dict[str, Estimate], shown: tuple[State, Sequence[str]]
    ) -> Lesson:
        general, (*_, worst) = self._general(best), generals
        text = (
            f"Against other generals a {general} scores {with_span(generals[general])}, and a "
            f"{worst}, the worst, {with_span(generals[worst])}. It is White's in the diagram."
        )
        elo = generals[general].elo()
        support = f"With everything else chosen by lot, a side with another general {loss(elo)}."
        return Lesson(
            *("general", f"Make a {general} your general", text, *shown),
            Support("match", support, elo),
            shows=partial(_has_lineup, best),
            claim=f"general_{general}",
        )

    def _set_up_lesson(
        self, best: Lineup, elo: Estimate, claim: str, shown: tuple[State, Sequence[str]]
    ) -> Lesson:
        order = listed(
            [
                f"a {self.variant[token[0]].name} on {SQUARE_NAMES[file]}"
                for file, token in best.tokens().items()
            ]
        )
        text = f"The best set-up that was found is White's in the diagram: {order}."
        support = f"On new games against it, a set-up and general by lot {loss(elo)}."
        return Lesson(
            *("set-up", f"Set up around a general on {SQUARE_NAMES[best.general]}", text, *shown),
            Support("match", support, elo),
            shows=partial(_has_lineup, best),
            claim=claim,
        )


def _has_lineup(lineup: Lineup, steps: Sequence[Step]) -> bool:
    return lineup.tokens() == {at: p.letter for at, p in steps[0].board.items() if p.side == 0}


def _score_with(evidence: Evidence, has: list[list[bool]]) -> Estimate:
    """The score of the side that has a feature, in games where the other side has not."""
    (white, black), scores = np.array(has).T, scores_of(evidence, BY_LOT)
    own = np.select([white & ~black, black & ~white], [scores, 1 - scores], np.nan)
    return evidence.samples[BY_LOT].mean(own, SHARE)


def _better(key: str, choice: str, score: Estimate) -> Claim:
    more, less = (
        f"{sentence_case(choice)} does {word} than others." for word in ("better", "worse")
    )
    return Claim(key, f"the score of {choice}", score, 0.5, "an even {}", more, less)


def _by_lot(army: str, rng: random.Random) -> Lineup:
    rank, kind = "".join(rng.sample(army, len(army))), rng.choice(sorted(set(army) - {EMPTY}))
    return Lineup(rank, rng.choice([file for file, letter in enumerate(rank) if letter == kind]))


def _battle(variant: Variant, white: Lineup, black: Lineup) -> Start:
    home = 8 * (variant.size.ranks - 1)
    board = white.tokens() | {home + file: token.lower() for file, token in black.tokens().items()}
    return positions.write(positions.Setup(board, ("", ""), 0), variant), ()


def _best(army: str, pairs: list[tuple[Lineup, Lineup]], scores: np.ndarray) -> list[Lineup]:
    """By a ridge regression of the scores: the best set-up for each of the best generals."""
    rows = np.array([np.subtract(white.features(), black.features()) for white, black in pairs])
    ridge = SHRINKAGE * np.eye(rows.shape[1])
    worth = np.linalg.solve(rows.T @ rows + ridge, rows.T @ (scores - scores.mean()))
    ranks = sorted(set(map("".join, permutations(army))))
    # A set-up is worth as much as its mirror image, so the general stays on the left.
    left = range((len(army) + 1) // 2)
    lineups = [Lineup(rank, file) for rank in ranks for file in left if rank[file] != EMPTY]
    best: dict[str, Lineup] = {}
    values = (np.array([lineup.features() for lineup in lineups]) @ worth).round(9)
    for index in np.argsort(-values, kind="stable"):
        best.setdefault(lineups[index].rank[lineups[index].general], lineups[index])
    return list(best.values())[:FINALISTS]
