"""Looking at pieces, and putting and removing them with the key kept up to date."""

import numpy as np

from eeex.kernels import settings
from eeex.record import (
    ANALOG,
    CHESS,
    KING,
    KNIGHT,
    MOOK,
    NOTHING,
    ORANGE,
    PAWN,
    PLASTIC,
    ROOK,
    WATER,
)
from search.comparison.hooks import EMPTY, FIRST_PIECE, TRACE
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import random_keys, shr
from search.kernel.kinds import kind_at

# A pickled state holds keys, so the first eight kinds' must stay as they are.
PIECE_KEYS = np.hstack([random_keys(72, 2, 8, 64), random_keys(73, 2, 8, 64)])


@inline
def piece_key(side: int, kind: int, square: int) -> int:
    return PIECE_KEYS[side & 1, kind & 15, square & 63]


@inline
def toggle(state: Record, side: int, kind: int, square: int) -> None:
    """Put or lift a piece of a kind that has its own bitboard."""
    state.colour[side & 1] ^= 1 << square
    state.kind[kind & 15] ^= 1 << square
    state.key ^= piece_key(side, kind, square)


@inline
def occupied(state: Record) -> Bitboard:
    """The squares that block a ride."""
    return state.colour[0] | state.colour[1]


@inline
def basic_kind(state: Record, square: int) -> int:
    """Which way to move the piece on an occupied square has."""
    return kind_at(state.kind, square)


@inline
def royals(state: Record, side: int) -> Bitboard:
    """The pieces whose capture ends the game. Only the side that has moved has Water."""
    if not settings.royal(state):
        return 0
    kings = state.kind[KING] & state.colour[side & 1]
    return kings if side == state.side else kings | state.water | state.analog


@inline
def capturable(state: Record, by_pawn: bool) -> Bitboard:
    """The squares on which a move of the side to move would be a capture."""
    orange = state.orange if by_pawn or state.dialect != CHESS else 0
    return state.colour[state.side ^ 1] | state.water | orange


@inline
def captures(state: Record, origin: int, target: int) -> bool:
    """Whether a move of the side to move captures."""
    return capturable(state, state.kind[PAWN] & 1 << origin != 0) & 1 << target != 0


@helper
def pieces(state: Record, side: int, kind: int) -> Bitboard:
    """A side's pieces of one kind. In EEEX every letter is a kind of its own."""
    own = state.colour[side]
    mooks = 0 if state.dialect == CHESS else state.rights
    if kind == KNIGHT:
        return own & state.kind[KNIGHT] & ~state.plastic
    if kind == ROOK:
        return own & state.kind[ROOK] & ~mooks & ~state.analog
    if kind == PLASTIC:
        return own & state.plastic
    if kind == MOOK:
        return own & mooks
    if kind == ANALOG:
        return own & state.analog
    return own & state.kind[kind] if kind <= KING else 0


@inline
def kind_on(state: Record, square: int) -> int:
    """The kind on a square, or NOTHING."""
    bit = 1 << square
    if state.dialect != CHESS:
        if state.plastic & bit:
            return PLASTIC
        if (state.rights | state.analog) & bit:
            return MOOK if state.rights & bit else ANALOG
        if (state.orange | state.water) & bit:
            return ORANGE if state.orange & bit else WATER
    return basic_kind(state, square) if occupied(state) & bit else NOTHING


@helper
def seen(state: Record, square: int) -> int:
    """A Mook looks like any rook, and an Orange or Water like an empty square."""
    if occupied(state) & 1 << square:
        return FIRST_PIECE + 2 * basic_kind(state, square) + (shr(state.colour[1], square) & 1)
    return TRACE if state.dialect != CHESS and (state.orange | state.water) & 1 << square else EMPTY


@inline
def remove(state: Record, square: int) -> None:
    """Clear a square, whatever is on it."""
    bit = 1 << square
    if occupied(state) & bit:
        toggle(state, shr(state.colour[1], square) & 1, basic_kind(state, square), square)
    state.plastic &= ~bit
    state.rights &= ~bit
    state.orange &= ~bit
    state.water &= ~bit
    state.analog &= ~bit
