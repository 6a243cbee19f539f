"""A linear, tapered evaluation: a game names and counts features, and weights price them.

Each feature has an opening and an ending weight. A kernel holds the two in one int64, so that
one multiplication serves both.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from search.evaluation.scale import faded
from search.kernel import rules
from search.kernel.bits import wide
from search.kernel.codes import FULL_PHASE
from search.kernel.jit import INLINE_OPTIONS, Array, Record, inline

SCORE_PER_MOVE = 100  # `eval=rules` prices a piece at this for each move it can expect to have
SCORE_PER_EXTRA_MOVE = 10  # and a square at this for each move more than the piece's average
CROWDING = 0.3  # the chance that a square is occupied, by either side alike, on a typical board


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


def expected_moves(rays: Iterable[Sequence[int]]) -> float:
    """The moves along rays that a piece can expect on a typical board. A step is a short ray."""
    open_ = 1 - CROWDING
    return sum(open_**index * (1 - CROWDING / 2) for ray in rays for index in range(len(ray)))


def weights_from_moves(terms: Terms, moves: np.ndarray) -> np.ndarray:
    """Weights from the expected moves of each kind on each square, and from nothing else.

    The game has the tables `material` (kind) and `squares` (kind, rank, file from the edge).
    """
    weights = np.zeros((terms.size, 2), np.int32)
    mean = np.nanmean(moves, axis=1)
    board = np.nan_to_num(moves - mean[:, None]).reshape(-1, 8, 8)
    folded = (board[..., :4] + board[..., :3:-1]) / 2
    terms.table(weights, "material")[:] = np.rint(SCORE_PER_MOVE * mean)[..., None]
    terms.table(weights, "squares")[:] = np.rint(SCORE_PER_EXTRA_MOVE * folded)[..., None]
    return weights


def packed_weights(weights: np.ndarray) -> np.ndarray:
    wide = weights.astype(np.int64)
    return wide[:, 0] + (wide[:, 1] << 32)


_FOLDED = np.array([s // 8 * 4 + min(s % 8, 7 - s % 8) for s in range(64)], np.uint8)


@inline
def folded(side: int, square: int) -> int:
    """Where a square stands in a `squares` table, as a side sees the board."""
    return wide(_FOLDED[(square ^ 56 * side) & 63])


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


@inline
def tapered(both: int, phase: int) -> int:
    """Between the opening and the ending value of a packed pair."""
    opening, ending = wide(np.int32(both)), (both + (1 << 31)) >> 32
    return (opening * phase + ending * (FULL_PHASE - phase)) // FULL_PHASE


@inline
def linear_score(state: Record, weights: Array) -> int:
    return tapered(rules.terms(state, weights) * (1 - 2 * state.side), rules.phase(state))


@inline
def evaluate(state: Record, weights: Array) -> int:
    """The score for the side to move."""
    return faded(state, linear_score(state, weights))
