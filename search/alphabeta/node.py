"""Entering and leaving a node: what the main search and quiescence share."""

import numpy as np

from search.alphabeta.history import NO_MOVE_PLAYED, correction, piece_square
from search.alphabeta.table import expect
from search.alphabeta.workspace import (
    BUDGET,
    CACHE_BITS,
    INFINITE,
    MOVE_SPACE,
    USE_CACHE,
    USE_FUTILITY,
    USE_QUIESCENCE,
    USE_TABLE,
)
from search.compiler.jit import Array, Record, helper, inline
from search.evaluation.evaluator import static_score
from search.game import rules
from search.game.codes import (
    DOOMED,
    LOSS,
    MAX_MOVES,
    MAX_PLY,
    NO_MOVE,
    VERDICT,
    WIN,
    WIN_SCORE,
)
from search.game.judge import house_draw
from search.kernel.atomics import fetch_add
from search.kernel.bits import wide
from search.kernel.memory import copy, raised, record_at

UNDECIDED = -INFINITE
_ROUGH = USE_FUTILITY | USE_QUIESCENCE
_SCORE_BITS = 16
NEAR_DRAW_PLIES = 10  # this near the no-progress draw, scores from other paths are not trusted

budget_at = record_at(BUDGET)


@inline
def score_of(ending: int, ply: int) -> int:
    """The score of an ending that is met at a ply, or UNDECIDED if the game goes on."""
    verdict = ending & VERDICT
    if verdict == WIN:
        return WIN_SCORE - ply
    if verdict == LOSS or verdict == DOOMED:
        return ply - WIN_SCORE + (2 if verdict == DOOMED else 0)
    return 0 if verdict else UNDECIDED


@inline
def look_at(work: Record, ply: int, key: int) -> None:
    """Note whether the mover is in check, and its evaluation."""
    here, parent = np.uint64(ply), np.uint64(max(ply - 1, 0))
    state, source = work.stack[here], work.evaluated[parent]
    work.checked[here], work.evaluated[here] = rules.in_check(state), source
    # A search that prunes hardly uses the score of a position in check, so a rough one will do.
    if ply and work.checked[here] and work.techniques & _ROUGH == _ROUGH:
        work.static[here] = -work.static[parent]
        return
    key ^= state.clock << _SCORE_BITS  # an evaluation fades as the clock runs
    slot = np.uint64(key & (1 << CACHE_BITS) - 1)
    held = work.cache[slot]
    if (held ^ key) >> _SCORE_BITS == 0 and work.techniques & USE_CACHE:
        score = wide(np.int16(held))
    else:
        score, work.evaluated[here] = static_score(work.evaluator, state, source, ply), ply
        work.cache[slot] = key >> _SCORE_BITS << _SCORE_BITS | score & (1 << _SCORE_BITS) - 1
    work.static[here] = score + correction(work, state)


@helper
def descend(work: Record, table: Array, ply: int, move: int) -> None:
    """Put the position after a move on the stack, or after a pass for NO_MOVE.

    It is evaluated at once, which fills the wait for its slot of the table.
    """
    here, there = np.uint64(ply), np.uint64(ply + 1)
    parent, child = work.stack[here], work.stack[there]
    copy(child, parent)
    if move == NO_MOVE:
        rules.pass_turn(child)
        work.played[there], work.window[there] = NO_MOVE_PLAYED, 0
    else:
        rules.play(child, move)
        work.played[there] = piece_square(parent.side, move)
        work.window[there] = min(work.window[here] + 1, rules.window(child))
        work.nodes += 1
    key = rules.key(child)
    expect(table, key)
    work.keys[np.uint64(work.root + ply + 1)] = key
    look_at(work, ply + 1, key)


@inline
def cycle(work: Record, ply: int) -> int:
    """As `judge.cycle_length`. With the table on, one repetition in the search will do."""
    here, missing, back = work.root + ply, rules.repetitions(work.stack[np.uint64(ply)]) - 1, 2
    while back <= work.window[np.uint64(ply)]:
        if work.keys[np.uint64(here - back)] == work.keys[np.uint64(here)]:
            missing -= 1
            if missing == 0 or (back < ply + work.above and work.techniques & USE_TABLE):
                return back
        back += 2
    return 0


@inline
def decided(work: Record, ply: int, start: int) -> int:
    """The score of a node that needs no search, or UNDECIDED."""
    state = work.stack[np.uint64(ply)]
    ending = state.end or house_draw(state, cycle(work, ply))
    if ending:
        return score_of(ending, ply)
    if ply >= MAX_PLY - 1 or start > MOVE_SPACE - MAX_MOVES:
        return work.static[ply]
    return UNDECIDED


@inline
def trusts_table(state: Record) -> bool:
    return rules.plies_left(state) > NEAR_DRAW_PLIES


@helper
def _takes_more_nodes(work: Record) -> bool:
    if work.budget:
        shared = budget_at(work.budget)
        left = fetch_add(shared, "left", -shared.portion)
        taken = max(0, min(left, shared.portion))
        fetch_add(shared, "left", shared.portion - taken)
        work.node_limit += taken
    return work.nodes < work.node_limit


@inline
def must_stop(work: Record, stop: Array) -> bool:
    """Asked before each move is played. Once it is true, all scores are meaningless."""
    if (work.nodes >= work.node_limit and not _takes_more_nodes(work)) or raised(stop):
        work.stopped = 1
    return work.stopped != 0


@helper
def extend_pv(work: Record, ply: int, move: int) -> None:
    work.pv[ply, ply] = move
    work.pv_end[ply] = work.pv_end[ply + 1]
    for later in range(ply + 1, work.pv_end[ply]):
        work.pv[ply, later] = work.pv[ply + 1, later]
