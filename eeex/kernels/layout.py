"""The board, and what pawns and kings may do on it."""

from eeex.kernels import settings
from eeex.record import BISHOP, KNIGHT, PLASTIC, PUBLISHED, QUEEN, ROOK
from search.compiler.dispatch import optional
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import bitboard, flip

KING_HOME = 4
_CENTRE = bitboard([27, 28, 35, 36])
_OFFICERS = bitboard([KNIGHT, BISHOP, ROOK, QUEEN])


@optional
def centre(state: Record) -> Bitboard:
    """A variant supplies that of its own board."""
    return _CENTRE


@inline
def double_steps(state: Record, side: int) -> Bitboard:
    """The squares from which a side's pawn may step twice."""
    starts = settings.double_step_ranks(state)
    return flip(starts) if side else starts


@inline
def promotions(state: Record) -> int:
    """A bit for each kind that a pawn may become, the king aside."""
    return _OFFICERS | (state.dialect == PUBLISHED) << PLASTIC


@inline
def king_home(side: int) -> int:
    """The square that a side's king castles from."""
    return KING_HOME + 56 * side
