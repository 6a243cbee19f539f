"""Past the horizon: playing out captures, so that only quiet positions are evaluated."""

import numpy as np

from search.alphabeta import pruning
from search.alphabeta.node import (
    UNDECIDED,
    decided,
    descend,
    extend_pv,
    must_stop,
    score_of,
    trusts_table,
)
from search.alphabeta.ordering import bring_next, bring_table_move, drop_quiet_moves, rank_moves
from search.alphabeta.ranks import EVEN_TRADE, see_below
from search.alphabeta.table import LOWER, UPPER, probe, refined, settles, store
from search.alphabeta.workspace import INFINITE, PROVEN, USE_QUIESCENCE, USE_TABLE
from search.compiler.jit import Array, Record, helper
from search.game import rules
from search.game.codes import CHECKS_GAIN, EXCHANGE, FUTILITY, NO_MOVE, ROYAL_GAIN, STAND_PAT

# With many strong pieces the captures branch without end. So once the search from one horizon
# node has taken this many nodes, each position gets only its best move.
BRANCHING_NODES = 200


@helper
def quiesce(
    work: Record, table: Array, stop: Array, ply: int, start: int, depth: int, alpha: int,
    beta: int, pv: bool,
) -> int:  # fmt: skip
    """`depth` counts down from 0 at the horizon."""
    here = np.uint64(ply)
    work.pv_end[here] = ply
    best = decided(work, ply, start)
    if best != UNDECIDED:
        return best
    state, key = work.stack[here], work.keys[np.uint64(work.root + ply)]
    static, allowed = work.static[here], pruning.allowed(work, state)
    evading = work.checked[here] != 0
    hashing = work.techniques & USE_TABLE != 0

    # 1. Without the table the search is exact, and then it must see a stalemate on the horizon.
    if not hashing and not rules.count_safe(state):
        best = score_of(rules.stuck(state), ply)
        if best != UNDECIDED:
            return best
    if not work.techniques & USE_QUIESCENCE:
        return static
    entry = probe(table, key, ply, hashing and trusts_table(state))
    if not pv and settles(entry, alpha, beta):
        return entry.score

    # 2. The mover need not capture, so it has at least the static score.
    if allowed & STAND_PAT and not evading:
        best = refined(entry, static)
        if best >= beta:
            return best
        alpha = max(alpha, best)

    # 3. List the captures, or every answer to a check.
    with_checks = allowed & CHECKS_GAIN != 0 and depth == 0
    if evading or with_checks:
        end = rules.safe_moves(state, work.moves, start)
    else:
        end = rules.noisy_moves(state, work.moves, start)
    if end == start:
        if best == UNDECIDED and not rules.count_safe(state):
            best = score_of(rules.stuck(state), ply)
        return static if best == UNDECIDED else best
    others = start + bring_table_move(work, start, end, entry.move)
    rank_moves(work, ply, others, end)
    if with_checks and not evading:
        end = drop_quiet_moves(work, ply, others, end)

    best_move, quiet_left = NO_MOVE, work.constants.quiet_evasions
    for index in range(start, end):
        # 4. Take the next move, and skip it if it is hopeless.
        if others <= index < end - 1:
            bring_next(work, ply, index, end, False)
        move = work.moves[np.uint64(index)]
        gain = rules.gain(state, move)
        if best > -PROVEN and gain < ROYAL_GAIN:
            if index > start and work.nodes >= work.narrow_from:
                break
            if allowed & FUTILITY and evading and not gain and quiet_left <= 0:
                break
            hope = static + gain + work.constants.delta_margin
            if allowed & FUTILITY and not (evading or allowed & CHECKS_GAIN) and hope <= alpha:
                best = max(best, hope)
                continue
            if allowed & EXCHANGE and see_below(state, move, EVEN_TRADE):
                continue
        if must_stop(work, stop):
            return -INFINITE
        quiet_left -= not gain
        descend(work, table, ply, move)
        score = -quiesce(work, table, stop, ply + 1, end, depth - 1, -beta, -alpha, pv)
        if work.stopped:
            return -INFINITE
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if pv:
                extend_pv(work, ply, move)
            if score >= beta:
                break
    if hashing:
        store(table, key, ply, work.age, best_move, best, 0, LOWER if best >= beta else UPPER)
    return best
