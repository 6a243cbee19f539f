"""Many games' positions side by side, as kernels take them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.game.base import Game
from search.game.state import State
from search.kernel.memory import allocate


class Positions(NamedTuple):
    records: np.ndarray
    """(games,)"""
    keys: np.ndarray
    """(games, room): the keys of the positions that could come again, oldest first."""
    last: np.ndarray
    """(games,): where in `keys` the present position's stands."""

    @classmethod
    def empty(cls, game: Game, size: int, room: int) -> Positions:
        keys = np.zeros((size, room), np.int64)
        return cls(np.zeros(size, game.dtype), keys, np.zeros(size, np.int64))

    @classmethod
    def of(cls, game: Game, states: Sequence[State]) -> Positions:
        room = max((len(state.history) // 8 for state in states), default=1)
        positions = cls.empty(game, len(states), room)
        positions.load(states)
        return positions

    def load(self, states: Sequence[State]) -> None:
        # As bytes, since numpy would copy the records field by field.
        self.records.view(np.uint8)[:] = np.frombuffer(
            b"".join([state.packed.tobytes() for state in states]), np.uint8
        )
        for row, state in enumerate(states):
            history = np.frombuffer(state.history, np.int64)[-self.keys.shape[1] :]
            self.keys[row, : len(history)] = history
            self.last[row] = len(history) - 1

    def state(self, game: Game, row: int) -> State:
        """One of the games, which must not be over."""
        packed = self.records[[row]]
        history = self.keys[row, : self.last[row] + 1].tobytes()
        return State(game, packed, int(packed["side"][0]), history, None)


def byte_rows(rows: int, length: int) -> np.ndarray:
    """Zeros that begin on a cache line, so that writing a plane touches one line and not two."""
    return allocate(rows * length, np.uint8, "the batch").reshape(rows, length)
