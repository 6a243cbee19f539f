"""What a move is ranked by. The highest rank is tried first."""

from search.alphabeta.history import capture_history, earlier_moves, quiet_history
from search.compiler.jit import Record, inline
from search.game import rules
from search.kernel.bits import has
from search.kernel.grid import as_bitboards, target_on
from search.kernel.lists import mover

# A move's rank has 32 - PLACE_BITS bits. A quiet move's is under UNRANKED, and over its negative.
TABLE_MOVE = (1 << 18) - 1
NOISY = 1 << 16
KILLER = 1 << 15
UNRANKED = KILLER - 1  # a quiet move whose history has not been looked up yet
LOSING = -(1 << 17)
_LEAST_CAPTURE_HISTORY = -(1 << 11) - 8

EVEN_TRADE = 80  # score: an exchange that loses less, as a bishop for a knight, is not a loss


@inline
def see_below(state: Record, move: int, loss: int) -> bool:
    """Static exchange evaluation: whether the captures on a move's square cost it over `loss`."""
    return rules.exchange(state, move, -loss) < -loss


@inline
def gives_check(work: Record, state: Record, move: int) -> bool:
    """Whether a move of the position that is being ranked looks like a check."""
    return has(as_bitboards(state, work.checking)[mover(move)], target_on(state, move))


@inline
def capture_rank(work: Record, state: Record, move: int, gain: int) -> int:
    """Among the captures: the greatest gain first, and then by history and the cheapest piece."""
    learnt = (capture_history(work, state.side, move, gain) >> 2) - _LEAST_CAPTURE_HISTORY
    return 8 * gain + learnt - mover(move)


@inline
def quiet_rank(work: Record, state: Record, move: int, ply: int) -> int:
    """Among the quiet moves: by their history, and checks early."""
    history = quiet_history(work, state.side, earlier_moves(work, ply), move)
    return history + work.constants.check_bonus * gives_check(work, state, move)
