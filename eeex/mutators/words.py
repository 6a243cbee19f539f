"""The words that mutators use, so that they name no game.

Those that are `optional` are here as EEEX and chess have them. A variant supplies its own.
"""

from eeex.kernels import board
from eeex.kernels.attacks import (
    BACK_RANKS,
    DARK_SQUARES,
    bishop_attacks,
    king_attacks,
    knight_attacks,
    pawn_attacks,
    rook_attacks,
)
from eeex.kernels.board import basic_kind, occupied, toggle
from eeex.record import (
    ANALOG,
    BISHOP,
    BLACK,
    CHESS,
    KING,
    KNIGHT,
    MOOK,
    PAWN,
    PLASTIC,
    QUEEN,
    ROOK,
    USUAL_KINDS,
)
from search.compiler.dispatch import optional
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import flip, lowest, rest, shr
from search.pieces.table import MAX_KINDS

KINDS = MAX_KINDS
"""`range(KINDS)` has every kind that can move, in any game."""


@inline
def kinds(state: Record) -> int:
    """As KINDS, for this game alone."""
    return MOOK + 1 if len(state.kind) == USUAL_KINDS else KINDS


@inline
def pawns(state: Record) -> Bitboard:
    """The pawns of both sides."""
    return state.kind[PAWN]


@optional
def pieces(state: Record, side: int, kind: int) -> Bitboard:
    return board.pieces(state, side, kind)


@optional
def royals(state: Record, side: int) -> Bitboard:
    return board.royals(state, side)


@optional
def kind_on(state: Record, square: int) -> int:
    return board.kind_on(state, square)


@optional
def captures(state: Record, origin: int, target: int) -> bool:
    return board.captures(state, origin, target)


@optional
def remove(state: Record, square: int) -> None:
    board.remove(state, square)


@optional
def put(state: Record, side: int, kind: int, square: int) -> None:
    """Put a piece on a square in place of what is there. It brings no castling right.

    Nothing is put off the board, of a kind that cannot move, or as a pawn on a back rank.
    """
    allowed = ~BACK_RANKS if kind == PAWN else -1
    moves = 0 <= kind < kinds(state) or kind == ANALOG
    if not (moves and 0 <= square < 64 and allowed & 1 << square):
        return
    remove(state, square)
    if kind == PLASTIC:
        state.plastic |= 1 << square
        kind = KNIGHT
    toggle(state, side, kind if kind < len(state.kind) else ROOK, square)


@helper
def remove_all(state: Record, squares: Bitboard) -> None:
    while squares:
        remove(state, lowest(squares))
        squares = rest(squares)


@optional
def attacks_from(state: Record, square: int) -> Bitboard:
    """The squares that the piece on a square attacks."""
    kind = basic_kind(state, square)
    if kind == PAWN:
        return pawn_attacks(shr(state.colour[BLACK], square), square)
    if kind == KNIGHT or kind == KING:
        return king_attacks(square) if kind == KING else knight_attacks(state, square)
    slanted = bishop_attacks(square, occupied(state)) if kind != ROOK else 0
    return slanted | (rook_attacks(square, occupied(state)) if kind != BISHOP else 0)


@optional
def setup(state: Record, side: int, kind: int) -> Bitboard:
    """Where a side's pieces of a kind stand in the set-up."""
    eeex = state.dialect != CHESS
    files = 0
    if kind == PAWN:
        return 255 << (48 if side else 8)
    if kind == (MOOK if eeex else ROOK):
        files = 0b10000001
    elif kind == KNIGHT:
        files = 0b01000000 if eeex and side else 0b01000010
    elif kind == PLASTIC:
        files = 0b00000010 if eeex and side else 0
    elif kind == BISHOP:
        files = 0b00100100
    elif kind == QUEEN or kind == KING:
        files = 0b00001000 if kind == QUEEN else 0b00010000
    return files << 56 * side


@inline
def in_setup(state: Record, side: int, kind: int) -> bool:
    """Whether a side has this kind in the set-up."""
    return setup(state, side, kind) != 0


@helper
def home(state: Record, side: int, kind: int, square: int) -> int:
    """The home of a piece that stood on a square, or -1 if its kind has none."""
    homes = setup(state, side, kind)
    if kind == PAWN and homes:
        rearmost = lowest(flip(homes)) ^ 56 if side else lowest(homes)
        return (rearmost & 56) + (square & 7)
    if homes & DARK_SQUARES and homes & ~DARK_SQUARES:
        homes &= DARK_SQUARES if DARK_SQUARES & 1 << square else ~DARK_SQUARES
    return lowest(homes) if homes else -1
