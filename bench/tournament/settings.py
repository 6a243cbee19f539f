"""Everything that decides a tournament's games."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bench.formats.opening import Opening
from bench.stats.ratings import MAX_BOTS
from bench.stats.sprt import Sprt
from search.bots.base import WIN_SCORE
from search.inputs.arguments import MAX_SEED
from search.inputs.errors import InputError, within
from search.inputs.settings import split_settings

MAX_GAMES = 100_000_000
MAX_PLIES = 100_000
PROVEN_SCORE = WIN_SCORE - 1000


@dataclass(frozen=True)
class ResignRule:
    """A game is won once both bots have put one side `score` ahead for `moves` moves each."""

    score: int
    moves: int

    def __post_init__(self) -> None:
        within("the score to resign at", self.score, 1, WIN_SCORE)
        within("the moves before resigning", self.moves, 1, MAX_PLIES)


@dataclass(frozen=True)
class DrawRule:
    """A game is drawn once both bots have scored it within `score` of level for `moves` moves
    each, but not before `after` moves have been played."""

    score: int
    moves: int
    after: int = 0

    def __post_init__(self) -> None:
        within("the score of a draw", self.score, 0, WIN_SCORE)
        within("the moves before a draw", self.moves, 1, MAX_PLIES)
        within("the first move of a draw", self.after, 0, MAX_PLIES)


@dataclass(frozen=True)
class Referee:
    """How a game may end, besides by its rules. `time_margin` is in seconds."""

    resign: ResignRule | None = None
    draw: DrawRule | None = None
    max_plies: int = 2000
    time_margin: float = 0.0

    def __post_init__(self) -> None:
        within("the most plies in a game", self.max_plies, 1, MAX_PLIES)
        within("the time margin", self.time_margin, 0, 3600)

    def on_proof(self) -> Referee:
        """For bots that may agree on a wrong score: it heeds only what their searches prove."""
        resign = self.resign and replace(self.resign, score=max(self.resign.score, PROVEN_SCORE))
        return replace(self, resign=resign, draw=self.draw and replace(self.draw, score=0))


@dataclass(frozen=True)
class Tournament:
    """`games` is for each pair of bots. In a gauntlet only the first bot meets the others.

    `openings` is a book's path, or a list of openings or positions; by default they are random.
    `opening_plies` is the length of a random opening, or the most to take from a book's.
    """

    game: str
    bots: Sequence[str]
    games: int = 100
    seed: int = 0
    openings: str | os.PathLike[str] | Sequence[Opening | str] | None = None
    shuffle: bool = False
    opening_plies: int | None = None
    gauntlet: bool = False
    sprt: Sprt | None = None
    referee: Referee = Referee()
    paired: bool | None = None
    """Whether the two games of a pair share an opening. By default they do, except between twins:
    bots that differ at most in name, and so could play the same game twice."""
    random_plies: int = 0
    """The random plies that follow each of `openings`."""
    openings_per_deal: int = 1
    """How many random openings in a row set out from the same deal."""

    def __post_init__(self) -> None:
        if isinstance(self.bots, str) or not 2 <= len(self.bots) <= MAX_BOTS:
            raise InputError(f"a tournament takes from 2 to {MAX_BOTS} bots")
        within("the number of games", self.games, 2, MAX_GAMES // len(self.matches))
        if self.games % 2:
            raise InputError(
                f"the number of games must be even, not {self.games}: "
                "each opening is played twice, with colours swapped"
            )
        within("the seed", self.seed, 0, MAX_SEED)
        if self.opening_plies is not None:
            within("the plies of an opening", self.opening_plies, 0, 200)
        within("the random plies after an opening", self.random_plies, 0, 200)
        within("the openings for each deal", self.openings_per_deal, 1, MAX_GAMES)
        if self.random_plies and self.openings is None:
            raise InputError(
                "--random-plies follow a book's lines: give one with --openings, "
                "or use --opening-plies for openings that are all random"
            )
        if self.shuffle and not isinstance(self.openings, str | os.PathLike):
            raise InputError("--shuffle needs a book: give one with --openings")
        if self.sprt and len(self.bots) != 2:
            raise InputError(f"an SPRT compares two bots, not {len(self.bots)}")

    @property
    def rounds(self) -> int:
        """The number of openings that are played."""
        return self.games if self.unpaired or self.twins else self.games // 2

    @property
    def unpaired(self) -> bool:
        """Whether every game has an opening of its own."""
        return self.paired is not None and not self.paired

    @property
    def twins(self) -> tuple[tuple[int, int], ...]:
        """The matches that get an opening for each game because their bots are the same.

        Random bots need none: each game has its own seeds.
        """
        if self.paired is not None:
            return ()
        players = list(map(_player, self.bots))
        return tuple(
            (a, b)
            for a, b in self.matches
            if players[a] == players[b] and players[a][0] != "random"
        )

    @property
    def matches(self) -> tuple[tuple[int, int], ...]:
        """Who meets whom, as places in `bots`."""
        firsts = range(1 if self.gauntlet else len(self.bots))
        return tuple((a, b) for a in firsts for b in range(a + 1, len(self.bots)))


def _player(spec: str) -> tuple[str, dict[str, str]]:
    """A bot's kind and settings, but for its name."""
    kind, _, text = spec.partition(":")
    settings = split_settings(text).items()
    return kind.strip().lower(), {key.lower(): value for key, value in settings if key != "name"}
