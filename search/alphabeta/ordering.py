"""The order in which moves are tried. Each stage is ranked only when the search reaches it."""

import numpy as np

from search.alphabeta import seams
from search.alphabeta.intrinsics import LANES, LAST_PLACE, greatest
from search.alphabeta.ranks import (
    EVEN_TRADE,
    KILLER,
    LOSING,
    NOISY,
    TABLE_MOVE,
    UNRANKED,
    gives_check,
    see_below,
)
from search.alphabeta.workspace import USE_QUIET_CHECKS
from search.compiler.jit import Record, helper, inline
from search.game import rules
from search.kernel.bits import wide
from search.kernel.grid import as_bitboards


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
    """Rank the captures, and then the killers."""
    state = work.stack[ply]
    first_killer, second_killer = work.killers[ply, 0], work.killers[ply, 1]
    for index in range(np.uint64(start), np.uint64(end)):
        move = work.moves[index]
        gain = rules.gain(state, move)
        if gain:
            rank = NOISY + seams.capture_rank(work, state, move, gain)
            work.ranks[index] = max(NOISY, min(rank, TABLE_MOVE - 1))
        else:
            work.ranks[index] = UNRANKED + 2 * (move == first_killer) + (move == second_killer)


@inline
def _find_checks(work: Record, state: Record) -> None:
    checking = as_bitboards(state, work.checking)
    for kind in range(8):
        checking[kind] = 0
    if work.techniques & USE_QUIET_CHECKS:
        rules.checking_squares(state, checking)


@helper
def _rank_quiet_moves(work: Record, ply: int, start: int, end: int) -> None:
    state = work.stack[ply]
    _find_checks(work, state)
    for index in range(np.uint64(start), np.uint64(end)):
        rank = seams.quiet_rank(work, state, work.moves[index], ply)
        rank = max(1 - UNRANKED, min(rank, UNRANKED - 1))
        work.ranks[index] = rank if work.ranks[index] == UNRANKED else work.ranks[index]


@helper
def drop_quiet_moves(work: Record, ply: int, start: int, end: int) -> int:
    """Keep only the captures and the checks of a ranked list, and return its new end."""
    _find_checks(work, work.stack[ply])
    kept = np.uint64(start)
    for index in range(np.uint64(start), np.uint64(end)):
        move, rank = work.moves[index], work.ranks[index]
        work.moves[kept], work.ranks[kept] = move, rank
        kept += np.uint64(
            (rank >= NOISY) | (rank < -KILLER) | gives_check(work, work.stack[ply], move)
        )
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
            _rank_quiet_moves(work, ply, start, end)
        elif not (exchanges and work.ranks[here] >= NOISY):
            return
        elif see_below(work.stack[ply], work.moves[here], EVEN_TRADE):
            work.ranks[here] = min(work.ranks[here] + LOSING - NOISY, -NOISY)
        else:
            return
