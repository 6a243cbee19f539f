"""The best set-ups and the best general, from games in which both were chosen by lot."""

import random
from itertools import permutations
from typing import NamedTuple

import numpy as np

from jurassic import positions
from jurassic.game import Jurassic
from jurassic.variant import Variant
from search.study.estimates import SHARE, Estimate
from search.study.exhibits import Claim, Diagram, Dots, Exhibit, Section
from search.study.subject import Lab, Start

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

    def __str__(self) -> str:
        return " ".join(self.tokens().get(file, "–") for file in range(len(self.rank)))


def experiment(game: Jurassic, lab: Lab) -> Section:
    variant, plain, rng = game.variant, game.with_armies(None), random.Random(lab.seed)
    army = "".join(sorted(f"{variant.equal_army}{variant.given}")).ljust(game.size.files, EMPTY)
    names = "abcdefgh"[: game.size.files]
    mirrored = [" or ".join(sorted({name, names[~file]})) for file, name in enumerate(names)]
    pairs = [(_by_lot(army, rng), _by_lot(army, rng)) for _ in range(lab.size(1))]
    games = lab.self_play("set-ups", [_battle(variant, *pair) for pair in pairs], plain)
    scores = np.array([played.score for played in games])

    def score_with(has: list[list[bool]]) -> Estimate:
        """The score of the side that has a feature, in games where the other side has not."""
        white, black = np.array(has).T
        own = np.select([white & ~black, black & ~white], [scores, 1 - scores], np.nan)
        return lab.sample("set-ups").mean(own, SHARE)

    generals = {
        variant[kind].name: score_with([[s.rank[s.general] == kind for s in p] for p in pairs])
        for kind in sorted(set(army) - {EMPTY})
    }
    files = {
        label: score_with([[s.from_edge(s.general) == file for s in pair] for pair in pairs])
        for file, label in enumerate(dict.fromkeys(mirrored))
    }
    ranked = sorted(generals, key=lambda name: -np.nan_to_num(generals[name].value))
    claims = [
        Claim(
            f"general_{name}",
            f"the score of a {name} general",
            generals[name],
            0.5,
            "an even {}",
            f"The {name} makes a good general"
            + (", and scores highest of all." if name == ranked[0] else "."),
            f"The {name} makes a poor general.",
            headline=name == ranked[0],
        )
        for name in ranked
    ]

    # The fit's favourites owe something to luck, so they are scored on new games.
    finalists, diagrams = {}, []
    for place, lineup in enumerate(_best(army, pairs, scores), 1):
        sides = np.arange(lab.size(0.1)) % 2
        rivals = [(lineup, _by_lot(army, rng))[:: 1 - 2 * side] for side in sides]
        battles = [_battle(variant, *pair) for pair in rivals]
        games = lab.self_play(f"finalist-{place}", battles, plain)
        own = np.abs(sides - np.array([played.score for played in games]))
        finalists[str(lineup)] = score = lab.sample(f"finalist-{place}").mean(own, SHARE)
        general = variant[lineup.rank[lineup.general]].name
        claims.append(
            Claim(
                f"set_up_{place}",
                f"the score of the set-up {lineup}",
                score,
                0.5,
                "an even {}",
                f"The set-up {lineup}, with a {general} general, beats random ones.",
                f"The set-up {lineup} loses to random ones.",
            )
        )
        if place == 1:
            state = plain.parse(_battle(variant, lineup, lineup)[0])
            diagrams.append(Diagram("best-set-up", "The fit's first choice, for both sides", state))
    exhibits: list[Exhibit] = [
        Dots(
            "generals",
            "Which piece should be the general",
            "score against another general",
            "general",
            {game.spec: {name: generals[name] for name in ranked}},
            reference=0.5,
        ),
        Dots(
            "general-files",
            "Where the general should stand",
            "score against a general elsewhere",
            "file",
            {game.spec: files},
            reference=0.5,
        ),
        Dots(
            "set-ups",
            "The best set-ups, on new games",
            "score against random set-ups",
            "set-up",
            {game.spec: finalists},
            "From the a-file on, with * after the general. Each is the fit's best for "
            "one kind of general.",
            0.5,
        ),
        *diagrams,
    ]
    text = (
        f"Equal armies played {len(pairs):,} games with every set-up and general chosen by lot, so "
        "a score here is the choice's own doing, and not that of a player who tends to make it."
    )
    title = f"{game.spec}: set-ups and generals"
    return Section("set-ups", title, text, exhibits, {game.spec: claims})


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
