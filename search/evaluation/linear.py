"""A linear, tapered evaluation: a game names and counts features, and weights price them.

Each feature has an opening and an ending weight. A kernel holds the two in one int64, so that
one multiplication serves both.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from search.compiler.jit import Array, Record, inline
from search.evaluation.scale import faded
from search.evaluation.terms import Terms
from search.game import rules
from search.game.board import FULL, Size
from search.game.codes import FULL_PHASE
from search.kernel.bits import wide

SCORE_PER_MOVE = 100  # `eval=rules` prices a piece at this for each move it can expect to have
SCORE_PER_EXTRA_MOVE = 10  # and a square at this for each move more than the piece's average
CROWDING = 0.3  # the chance that a square is occupied, by either side alike, on a typical board


def expected_moves(rays: Iterable[Sequence[int]]) -> float:
    """The moves along rays that a piece can expect on a typical board. A step is a short ray."""
    open_ = 1 - CROWDING
    return sum(open_**index * (1 - CROWDING / 2) for ray in rays for index in range(len(ray)))


def weights_from_moves(terms: Terms, moves: np.ndarray, size: Size = FULL) -> np.ndarray:
    """Weights from the expected moves of each kind on each square, and from nothing else.

    The game has the tables `material` (kind) and `squares` (kind, rank, file from the edge).
    """
    weights = np.zeros((terms.size, 2), np.int32)
    mean = np.nanmean(moves, axis=1)
    flat, squares = np.zeros((len(moves), FULL.cells)), list(size.squares)
    flat[:, np.take(size.spread(), squares)] = np.nan_to_num(moves - mean[:, None])[:, squares]
    board = flat.reshape(-1, 8, 8)
    # The middle rank or file of an odd board is seen on either side of the gap.
    if size.ranks % 2 and size.ranks < FULL.ranks:
        board[:, 7 - size.ranks // 2] = board[:, size.ranks // 2]
    if size.files % 2 and size.files < FULL.files:
        board[..., 7 - size.files // 2] = board[..., size.files // 2]
    folded = (board[..., :4] + board[..., :3:-1]) / 2
    terms.table(weights, "material")[:] = np.rint(SCORE_PER_MOVE * mean)[..., None]
    terms.table(weights, "squares")[:] = np.rint(SCORE_PER_EXTRA_MOVE * folded)[..., None]
    return weights


def packed_weights(weights: np.ndarray) -> np.ndarray:
    wide = weights.astype(np.int64)
    return wide[:, 0] + (wide[:, 1] << 32)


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
