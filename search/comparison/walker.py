"""The walk as Python drives it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from search.comparison.findings import FINDING, MAX_PLIES, SLOTS, Signature, Symptom, Trait
from search.comparison.hooks import EMPTY, TRACE
from search.comparison.walk import Workspace, replay, walk
from search.game.base import Game, Packed
from search.game.codes import MAX_MOVES
from search.kernel.rng import seeded
from search.kernel.stopping import run_stoppable, stop_flag

MAX_DEPTH = 8
_NO_SCRIPT = np.empty(0, np.int32)


class View(NamedTuple):
    """A position of one game. `looks` holds `seen` for each square, with a TRACE as EMPTY."""

    game: Game
    packed: Packed
    looks: list[int]


@dataclass(frozen=True)
class Start:
    """Where lines begin. Number 0 is the start of the game, and a lower one wins a tie."""

    number: int
    text: str | None
    games: tuple[Game, Game]
    packed: tuple[Packed, Packed]

    def after(self, line: Sequence[int]) -> list[View]:
        """Each game's position after a finding's moves."""
        first, second = (packed.copy() for packed in self.packed)
        looks = np.empty((2, 64), np.int64)
        replay(first, second, np.array(line, np.int32), looks)
        looks[looks == TRACE] = EMPTY
        return list(map(View, self.games, (first, second), looks.tolist()))


@dataclass(frozen=True)
class Finding:
    """A signature, and the shortest line that showed it. `FINDING` describes the fields."""

    signature: Signature
    traits: Trait
    start: int
    line: tuple[int, ...]
    traced: tuple[int, ...]
    symptom: Symptom
    holder: int

    @property
    def rank(self) -> tuple[int, ...]:
        return len(self.line), len(self.traced), self.start


class Walker:
    """Walks two games of one comparable, and gathers what differs."""

    def __init__(self, games: tuple[Game, Game], seed: int) -> None:
        self.games = games
        self._space = Workspace(
            trail=np.zeros(1, FINDING),
            findings=np.zeros(SLOTS, FINDING),
            moves=np.empty(2 * MAX_MOVES * (MAX_DEPTH + 1), np.int32),
            keys=np.empty(MAX_PLIES + 1, np.int64),
            rng=seeded(seed),
            stop=stop_flag(),
        )

    def opening(self, seed: int) -> Start:
        first, second = (game.pack(game.start_position(seed)) for game in self.games)
        return Start(0, None, self.games, (first, second))

    def start(self, number: int, text: str) -> Start:
        """The text is trusted to be well formed. The walk skips it if it cannot arise."""
        first, second = (game.read_position(text, trusted=True) for game in self.games)
        return Start(number, text, self.games, (first, second))

    def exhaust(self, start: Start, depth: int) -> int:
        """Check every line of up to `depth` plies, and return the number of positions."""
        self._walk(start, _NO_SCRIPT, 0, 0)  # compile, where Ctrl-C is heard
        job = [lambda: self._walk(start, _NO_SCRIPT, 0, depth)]
        return run_stoppable(job, self._space.stop)[0]

    def wander(self, start: Start, plies: int) -> int:
        """Play a random line, and check the position after every move that it could have made."""
        return self._walk(start, _NO_SCRIPT, min(plies, MAX_PLIES), 1)

    def follow(self, start: Start, line: Sequence[int]) -> None:
        """Check the positions of a line, as far as both games have its moves."""
        self._walk(start, np.array(line, np.int32), min(len(line), MAX_PLIES), 0)

    def take_findings(self) -> list[Finding]:
        """What was found since the last call."""
        table = self._space.findings
        used = np.flatnonzero(table["signature"])
        rows = table[used].tolist()
        table["signature"][used] = 0
        return [
            Finding(
                Signature.unpacked(code),
                Trait(traits),
                start,
                tuple(line[:plies].tolist()),
                tuple(line[plies : plies + traced].tolist()),
                Symptom(symptom),
                holder,
            )
            for code, traits, start, plies, traced, symptom, holder, line in rows
        ]

    def _walk(self, start: Start, script: np.ndarray, plies: int, depth: int) -> int:
        self._space.trail["start"] = start.number
        return walk(*start.packed, script, plies, depth, self._space)
