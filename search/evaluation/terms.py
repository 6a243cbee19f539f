"""How a game names and counts the features of its linear evaluation."""

import math
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from search.compiler.jit import INLINE_OPTIONS, Array, Record, inline
from search.game.board import SEAT_FLIP, SEAT_MIRROR, SEAT_STEP
from search.kernel.bits import wide
from search.kernel.grid import is_wide

PLANE_TERMS = 8 * 4  # a kind's squares, with the two halves of the board alike


class Terms:
    """The names and shapes of a game's features, and where each begins in the flat weights."""

    def __init__(self) -> None:
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.offsets: dict[str, int] = {}
        self.smooth: dict[str, int] = {}
        self.penalties: list[str] = []
        self.size = 0

    def add(self, name: str, *shape: int, smooth: int = 0, penalty: bool = False) -> int:
        """Add a table and return its offset.

        Along its last `smooth` axes neighbours are alike. A `penalty` is never tuned above zero.
        """
        self.penalties += [name] * penalty
        self.shapes[name], self.offsets[name], self.smooth[name] = shape, self.size, smooth
        self.size += math.prod(shape)
        return self.offsets[name]

    def table(self, flat: np.ndarray, name: str) -> np.ndarray:
        """A view of one table in an array whose first axis runs over the features."""
        shape, start = self.shapes[name], self.offsets[name]
        return flat[start : start + math.prod(shape)].reshape(*shape, *flat.shape[1:])


@cache
def terms_of_planes(kinds: int) -> Terms:
    """The features that the default `rules.terms` counts."""
    terms = Terms()
    terms.add("material", kinds)
    terms.add("squares", kinds, 8, 4, smooth=2)
    return terms


_FOLDED = np.array([s // 8 * 4 + min(s % 8, 7 - s % 8) for s in range(64)], np.uint8)


@inline
def folded(side: int, square: int) -> int:
    """Where a square stands in a `squares` table, as a side sees the board."""
    return wide(_FOLDED[(square ^ 56 * side) & 63])


@inline
def folded_seat(state: Record, side: int, seat: int) -> int:
    """The same for `rules.seat`. The middle squares of a large board share their places."""
    if not is_wide(state):
        return folded(side, seat)
    corner = seat & SEAT_MIRROR - 1
    square = 8 * min(corner // SEAT_STEP, 3) + min(corner % SEAT_STEP, 3)
    return folded(side ^ (seat >= SEAT_FLIP), square)


def term(sink: Array, index: int, count: int) -> int:
    """Price `count` of a feature with int64 weights, or tally it in an int16 array."""
    raise TypeError("term can be called from compiled code only")


@overload(term, jit_options=INLINE_OPTIONS, strict=False)
def _term(sink: Any, index: Any, count: Any) -> Any:
    return _price if sink.dtype == types.int64 else _tally


def _price(sink: Array, index: int, count: int) -> int:
    return sink[np.uint64(index)] * count


def _tally(sink: Array, index: int, count: int) -> int:
    sink[index] += count
    return 0
