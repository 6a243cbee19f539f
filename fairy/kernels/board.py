"""Looking at pieces, and putting and lifting them with the key kept up to date."""

import numpy as np

from eeex.kernels.board import PIECE_KEYS
from fairy.record import MARK_SHIFT
from search.compiler.jit import Array, Bitboard, Record, inline
from search.game.codes import DETAIL_SHIFT, DRAW, LOSS, PIECE_SHIFT, WIN
from search.kernel.bits import has, popcount, random_keys, wide
from search.kernel.grid import only, within
from search.kernel.lists import TO_TARGET, emit, make_move
from search.pieces.table import SLOTS

_PIECE_KEYS = np.dstack([PIECE_KEYS, random_keys(75, *PIECE_KEYS.shape)])
_HAND_KEYS = random_keys(74, 2, SLOTS, 256) * (np.arange(256) > 0)


@inline
def men(state: Record) -> Bitboard:
    return state.colour[0] | state.colour[1]


@inline
def occupied(state: Record) -> Bitboard:
    return men(state) | state.walls


@inline
def kind_on(state: Record, square: int) -> int:
    """The kind on a square that has a piece."""
    return wide(state.on[within(state, square)]) & 15


@inline
def mark_on(state: Record, square: int) -> int:
    return wide(state.on[within(state, square)]) >> MARK_SHIFT


@inline
def pieces(state: Record, side: int, kind: int) -> Bitboard:
    return state.kind[kind & 15] & state.colour[side & 1]


@inline
def owned(state: Record, side: int, kind: int) -> int:
    """How many pieces of a kind a side has, on the board and in hand."""
    return popcount(pieces(state, side, kind)) + wide(state.hand[side & 1, kind & 15])


@inline
def piece_key(state: Record, side: int, kind: int, square: int) -> int:
    return _PIECE_KEYS[side & 1, kind & 15, within(state, square)]


@inline
def _toggle(state: Record, side: int, kind: int, square: int) -> None:
    state.colour[side & 1] ^= only(state, square)
    state.kind[kind & 15] ^= only(state, square)
    state.key ^= piece_key(state, side, kind, square)


@inline
def put(state: Record, side: int, token: int, square: int) -> None:
    """Put a piece on an empty square."""
    _toggle(state, side, token & 15, square)
    state.on[within(state, square)] = token


@inline
def lift(state: Record, side: int, square: int) -> int:
    """Take a side's piece off its square, and return its token."""
    _toggle(state, side, kind_on(state, square), square)
    return wide(state.on[within(state, square)])


@inline
def side_on(state: Record, square: int) -> int:
    return wide(has(state.colour[1], square))


@inline
def hand_key(side: int, kind: int, count: int) -> int:
    return _HAND_KEYS[side & 1, kind & 15, count & 255]


@inline
def add_to_hand(state: Record, side: int, kind: int, change: int) -> None:
    count = wide(state.hand[side & 1, kind & 15])
    state.hand[side & 1, kind & 15] = count + change
    state.key ^= hand_key(side, kind, count) ^ hand_key(side, kind, count + change)


@inline
def leaving(kind: int, square: int) -> int:
    """A move, but for the square that it reaches."""
    return make_move(square, 0) | kind << PIECE_SHIFT


@inline
def naming(action: int, kind: int) -> int:
    return action | kind << DETAIL_SHIFT


@inline
def named(move: int) -> int:
    return move >> DETAIL_SHIFT & 15


@inline
def emit_to(out: Array, n: int, move: int, ends: Bitboard) -> int:
    return emit(out, n, ends, move, TO_TARGET)


@inline
def for_mover(state: Record, side: int, verdict: int) -> int:
    """A side's verdict, as that of the side to move."""
    return verdict if side == state.side or verdict == DRAW else verdict ^ WIN ^ LOSS
