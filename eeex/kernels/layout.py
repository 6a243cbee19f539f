"""The board, and what pawns and kings may do on it: as in chess, unless a game file differs."""

from eeex.kernels import settings
from eeex.kernels.attacks import BACK_RANKS
from eeex.record import BISHOP, KNIGHT, PLASTIC, PUBLISHED, QUEEN, ROOK
from search.compiler.dispatch import optional
from search.compiler.jit import Bitboard, Record
from search.kernel.bits import bitboard, flip

KING_HOME = 4
_CENTRE = bitboard([27, 28, 35, 36])
_OFFICERS = bitboard([KNIGHT, BISHOP, ROOK, QUEEN])


@optional
def board(state: Record) -> Bitboard:
    return -1


@optional
def back_ranks(state: Record) -> Bitboard:
    return BACK_RANKS


@optional
def centre(state: Record) -> Bitboard:
    return _CENTRE


@optional
def double_steps(state: Record, side: int) -> Bitboard:
    """The squares from which a side's pawn may step twice."""
    starts = settings.double_step_ranks(state)
    return flip(starts) if side else starts


@optional
def promotions(state: Record) -> int:
    """A bit for each kind that a pawn may become, the king aside."""
    return _OFFICERS | (state.dialect == PUBLISHED) << PLASTIC


@optional
def king_home(state: Record, side: int) -> int:
    """The square that a side's king castles from."""
    return KING_HOME + 56 * side


@optional
def fairy_pieces(state: Record) -> Bitboard:
    """The pieces that move as no piece of chess does."""
    return 0
