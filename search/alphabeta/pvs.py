"""Principal variation search."""

import numpy as np

from search.alphabeta import pruning, seams
from search.alphabeta.history import NO_MOVE_PLAYED, learn_correction, learn_from_cutoff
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
from search.alphabeta.pruning import Node
from search.alphabeta.quiescence import BRANCHING_NODES, quiesce
from search.alphabeta.ranks import NOISY
from search.alphabeta.table import EXACT, LOWER, UPPER, probe, refined, settles, store
from search.alphabeta.workspace import (
    ALL_NODE,
    CUT_NODE,
    FROM_TO,
    INFINITE,
    MAX_DEPTH,
    PROVEN,
    PV_NODE,
    USE_CORRECTION,
    USE_TABLE,
)
from search.compiler.jit import Array, Record, helper, inline
from search.game import rules
from search.game.codes import EXCHANGE, FUTILITY, NO_MOVE, NULL_MOVE, REDUCTIONS, WIN_SCORE
from search.kernel.bits import wide

VERIFIED_DEPTH = 12  # plies: from here on, a null move's cut-off is checked for zugzwang
UNGUIDED_DEPTH = 4  # plies: from here on, a node with no table move is searched one ply less
MOST_EXTENSION = 2  # plies


@helper
def search(
    work: Record, table: Array, stop: Array, ply: int, start: int, depth: int, alpha: int,
    beta: int, expected: int,
) -> int:  # fmt: skip
    """The score of `work.stack[ply]`, or a bound on it. Its moves are listed from `start` on."""
    here, pv = np.uint64(ply), expected == PV_NODE
    if depth <= 0:
        work.narrow_from = work.nodes + BRANCHING_NODES
        return quiesce(work, table, stop, ply, start, 0, alpha, beta, pv)
    work.pv_end[here] = ply
    state, key = work.stack[here], work.keys[np.uint64(work.root + ply)]
    excluded = work.excluded[here]

    # 1. The game may be over, or a quicker win already known than any from here.
    if ply:
        score = decided(work, ply, start)
        if score != UNDECIDED:
            return score
        if alpha >= WIN_SCORE - ply - 1:
            return alpha
        if beta <= ply - WIN_SCORE:
            return beta

    # 2. An earlier search may have settled this position.
    hashing = work.techniques & USE_TABLE != 0 and not excluded
    entry = probe(table, key, ply, hashing)
    if not pv and entry.depth >= depth and settles(entry, alpha, beta) and trusts_table(state):
        return entry.score

    # 3. The mover may stand so well that no move needs to be tried.
    static, checked = work.static[here], work.checked[here] != 0
    allowed, improving = pruning.allowed(work, state), pruning.is_improving(work, ply)
    best, tried = refined(entry, static), wide(0)
    node = Node(state, ply, depth, alpha, beta, best, expected, checked, improving, allowed, tried)
    if not (pv or checked or excluded) and abs(beta) < PROVEN:
        if allowed & FUTILITY and seams.prunes_node(work, node):
            return (beta + best) >> 1 if best >= beta else best
        may_pass = work.played[here] != NO_MOVE_PLAYED and ply != work.verifying
        if best >= beta and allowed & NULL_MOVE and depth > 2 and may_pass:
            shallow = min(seams.null_move_depth(work, node), depth - 1)
            descend(work, table, ply, NO_MOVE)
            score = -search(work, table, stop, ply + 1, start, shallow, -beta, 1 - beta, ALL_NODE)
            if score >= beta and depth >= VERIFIED_DEPTH:
                outer, work.verifying = work.verifying, ply
                score = search(work, table, stop, ply, start, shallow, beta - 1, beta, ALL_NODE)
                work.verifying = outer
            if score >= beta and not work.stopped:
                return score if score < PROVEN else beta
    unguided = hashing and not entry.move and expected != ALL_NODE and ply > 0
    if allowed & REDUCTIONS and depth >= UNGUIDED_DEPTH and unguided:
        depth -= 1  # it did not matter enough to be searched before

    # 4. List the moves. With no safe one the game is decided, unless a tie must be played out.
    end = _root_moves(work) if ply == 0 else rules.safe_moves(state, work.moves, start)
    if end == start:
        score = score_of(rules.stuck(state), ply)
        if score != UNDECIDED:
            return score
        end = rules.all_moves(state, work.moves, start)
    table_move = work.line[0] if ply == 0 and work.depth else excluded or entry.move
    others = start + bring_table_move(work, start, end, table_move)
    work.killers[ply + 2, 0] = work.killers[ply + 2, 1] = NO_MOVE

    # 5. If all other moves fall well short of the table's, it is singular and searched deeper.
    singular = 0
    if (
        others > start
        and pruning.may_be_singular(work, entry, depth)
        and pruning.may_extend(work, ply)
    ):
        bar = entry.score - (work.constants.singular_margin * depth >> 4)
        work.excluded[here] = table_move
        half, unlike = (depth - 1) >> 1, expected or ALL_NODE
        score = search(work, table, stop, ply, end, half, bar - 1, bar, unlike)
        work.excluded[here] = NO_MOVE
        if score < bar:
            far_short = score < bar - work.constants.double_margin
            singular = 1 + (far_short and not pv and depth + ply <= 2 * work.depth)
        elif bar >= beta and not pv:
            return bar  # a second move holds beta too
        elif entry.score >= beta or expected == CUT_NODE:
            singular = -1

    best, best_move, thinned = -INFINITE, NO_MOVE, False
    first = index = others if excluded else start
    while index < end:
        # 6. Take the next move, and skip it if it is hopeless.
        may_skip = ply > 0 and best > -PROVEN
        node = Node(
            state, ply, depth, alpha, beta, static, expected, checked, improving, allowed, tried
        )
        if index == others:
            rank_moves(work, ply, index, end)
        may_thin = may_skip and not thinned and pruning.is_calm(node)
        if may_thin and seams.prunes_quiet_moves(work, node):
            end, thinned = drop_quiet_moves(work, ply, index, end), True
            if index == end:
                break
        if index >= others:
            bring_next(work, ply, index, end, allowed & EXCHANGE != 0)
        at = np.uint64(index)
        move, rank = work.moves[at], work.ranks[at]
        index += 1
        if may_skip and rank < NOISY and seams.prunes_move(work, node, move, rank):
            work.moves[at] = NO_MOVE
            continue
        if must_stop(work, stop):
            return -INFINITE
        nodes_before = work.nodes
        descend(work, table, ply, move)
        tried += 1

        # 7. Search it: deeper if it is singular or a check, and shallower if it comes late.
        checks = work.checked[np.uint64(ply + 1)] != 0
        extension = singular if index <= others else 0
        if not extension and pruning.may_extend(work, ply):
            extension = max(0, min(seams.extension(work, node, move, checks), MOST_EXTENSION))
        below, score = min(depth - 1 + extension, MAX_DEPTH), alpha + 1
        if allowed & REDUCTIONS and depth > 2 and tried > 1 and rank < NOISY:
            less = min(seams.reduction(work, node, move, rank, checks), depth - 2)
            if less > 0:
                score = -search(
                    work, table, stop, ply + 1, end, below - less, -alpha - 1, -alpha, CUT_NODE
                )
        if score > alpha and not (pv and tried == 1):
            score = -search(
                work, table, stop, ply + 1, end, below, -alpha - 1, -alpha, -expected or CUT_NODE
            )
        if score > alpha and pv:
            score = -search(work, table, stop, ply + 1, end, below, -beta, -alpha, PV_NODE)
        if work.stopped:
            return -INFINITE
        if ply == 0:
            work.effort[move & FROM_TO - 1] += work.nodes - nodes_before

        # 8. Keep it if it is the best so far, and stop if it refutes the opponent's last move.
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if pv:
                extend_pv(work, ply, move)
                if ply == 0:
                    _keep_line(work, score, beta)
            if score >= beta:
                learn_from_cutoff(work, ply, depth, first, index - 1)
                seams.on_cutoff(work, node, move)
                break

    # 9. Remember the result, and how far off the evaluation was if a capture was not the cause.
    if not tried:
        return alpha  # only the excluded move is legal
    bound = LOWER if best >= beta else EXACT if best_move else UPPER
    if hashing:
        store(table, key, ply, work.age, best_move, best, depth, bound)
    telling = bound & (LOWER if best > static else UPPER) and not (checked or excluded)
    if (
        work.techniques & USE_CORRECTION
        and telling
        and not (best_move and rules.gain(state, best_move))
    ):
        learn_correction(work, state, depth, best - static)
    return best


@inline
def _root_moves(work: Record) -> int:
    for index in range(work.root_count):
        work.moves[index] = work.root_moves[index]
    return work.root_count


@helper
def _keep_line(work: Record, score: int, beta: int) -> None:
    """A better move is worth keeping even if its iteration is cut short.

    Above beta the line is not whole, so a win is not announced until it is searched again.
    """
    work.score = beta if score >= beta and abs(score) > PROVEN else score
    work.line_length = work.pv_end[0]
    for ply in range(work.line_length):
        work.line[ply] = work.pv[0, ply]
