"""The order in which moves are tried. Each stage is ranked only when the search reaches it."""

import numpy as np

from search.alphabeta.history import capture_history, earlier_moves, quiet_history
from search.alphabeta.intrinsics import LANES, LAST_PLACE, greatest
from search.alphabeta.workspace import USE_QUIET_CHECKS
from search.compiler.jit import Record, helper, inline
from search.game import rules
from search.kernel.bits import shr, wide
from search.kernel.lists import mover, target

# A move's rank, in 32 - PLACE_BITS bits. A quiet move's is its history, which is under UNRANKED.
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
def bring_table_move(work: Record, start: int, end: int, table_move: int) -> bool:
    """Put the table's move first, if it is listed. It often spares ranking the others."""
    if table_move:
        for index in range(np.uint64(start), np.uint64(end)):
            if work.moves[index] == table_move:
                work.moves[index], work.moves[start] = work.moves[start], table_move
                work.ranks[start] = TABLE_MOVE
                return True
    return False


@helper
def rank_moves(work: Record, ply: int, start: int, end: int) -> None:
    """Rank the captures by their gain and their history, and then the killers."""
    state = work.stack[ply]
    first_killer, second_killer = work.killers[ply, 0], work.killers[ply, 1]
    for index in range(np.uint64(start), np.uint64(end)):
        move = work.moves[index]
        gain = rules.gain(state, move)
        if gain:
            learnt = (capture_history(work, state.side, move, gain) >> 2) - _LEAST_CAPTURE_HISTORY
            work.ranks[index] = NOISY + 8 * gain + learnt - mover(move)
        else:
            work.ranks[index] = UNRANKED + 2 * (move == first_killer) + (move == second_killer)


@inline
def _find_checks(work: Record, state: Record) -> None:
    for kind in range(8):
        work.checking[kind] = 0
    if work.techniques & USE_QUIET_CHECKS:
        rules.checking_squares(state, work.checking)


@inline
def _checks(work: Record, move: int) -> int:
    return shr(work.checking[mover(move)], target(move)) & 1


@helper
def rank_by_history(work: Record, ply: int, start: int, end: int) -> None:
    side, earlier = work.stack[ply].side, earlier_moves(work, ply)
    _find_checks(work, work.stack[ply])
    for index in range(np.uint64(start), np.uint64(end)):
        move, rank = work.moves[index], work.ranks[index]
        history = quiet_history(work, side, earlier, move)
        history += work.constants.check_bonus * _checks(work, move)
        work.ranks[index] = history if rank == UNRANKED else rank


@helper
def drop_quiet_moves(work: Record, ply: int, start: int, end: int) -> int:
    """Keep only the captures and the checks of a ranked list, and return its new end."""
    _find_checks(work, work.stack[ply])
    kept = np.uint64(start)
    for index in range(np.uint64(start), np.uint64(end)):
        move, rank = work.moves[index], work.ranks[index]
        work.moves[kept], work.ranks[kept] = move, rank
        kept += np.uint64((rank >= NOISY) | (rank < -KILLER) | _checks(work, move))
    return wide(kept)


@inline
def bring_best(work: Record, start: int, end: int) -> None:
    """Swap the best of the remaining moves to the front. Most nodes need only the first few."""
    best = greatest(work.ranks, start, 0, end - start)
    for place in range(LANES, end - start, LANES):
        best = max(best, greatest(work.ranks, start, place, end - start))
    here, there = np.uint64(start), np.uint64(start + LAST_PLACE - (best & LAST_PLACE))
    work.moves[here], work.moves[there] = work.moves[there], work.moves[here]
    work.ranks[here], work.ranks[there] = work.ranks[there], work.ranks[here]


@helper
def bring_next(work: Record, ply: int, start: int, end: int, exchanges: bool) -> None:
    """Bring the best move forward. With `exchanges`, a capture that loses waits until last."""
    here = np.uint64(start)
    while True:
        bring_best(work, start, end)
        if work.ranks[here] == UNRANKED:
            rank_by_history(work, ply, start, end)
        elif not (exchanges and work.ranks[here] >= NOISY):
            return
        elif see_below(work.stack[ply], work.moves[here], EVEN_TRADE):
            work.ranks[here] = min(work.ranks[here] + LOSING - NOISY, -NOISY)
        else:
            return
