"""The features that a network sees."""

from eeex.record import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import rotate
from search.kernel.geometry import RIGHT_HALF

PLANES = ("counter", "pawns", "knights", "bishops", "rooks", "queens", "kings", "castling rooks")
_COUNTS_APART = 8  # higher values of a mutator's counter look alike


@inline
def planes(state: Record, side: int) -> tuple[Bitboard, ...]:
    own, kind = state.colour[side], state.kind
    counter = 1 << min(state.counter[side], _COUNTS_APART) & ~1
    return (
        counter, own & kind[PAWN], own & kind[KNIGHT], own & kind[BISHOP], own & kind[ROOK],
        own & kind[QUEEN], own & kind[KING], own & state.rights,
    )  # fmt: skip


@inline
def mirrored(state: Record, side: int) -> bool:
    return state.colour[side] & state.kind[KING] & RIGHT_HALF != 0


@inline
def structure(state: Record) -> tuple[int, int, int]:
    """The pawns, and where each side's other pieces stand."""
    pawns, white, black = state.kind[PAWN], state.colour[0], state.colour[1]
    return pawns & white ^ rotate(pawns & black, 5), white & ~pawns, black & ~pawns
