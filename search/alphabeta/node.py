"""Entering and leaving a node: what the main search and quiescence share."""

import numpy as np

from search.alphabeta.history import NO_MOVE_PLAYED, correction, piece_square
from search.alphabeta.table import expect
from search.alphabeta.workspace import INFINITE, MOVE_SPACE, USE_TABLE
from search.compiler.jit import Array, Record, helper, inline
from search.evaluation.evaluator import static_score
from search.game import rules
from search.game.codes import (
    DOOMED,
    LOSS,
    MAX_MOVES,
    MAX_PLY,
    NO_MOVE,
    NO_PROGRESS_PLIES,
    VERDICT,
    WIN,
    WIN_SCORE,
)
from search.game.judge import house_draw
from search.kernel.memory import copy, raised

UNDECIDED = -INFINITE
NEAR_DRAW_PLIES = 10  # this near the no-progress draw, scores from other paths are not trusted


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
def look_at(work: Record, ply: int, parent: int) -> None:
    here = np.uint64(ply)
    state = work.stack[here]
    work.checked[here] = rules.in_check(state)
    work.static[here] = static_score(work.evaluator, state, parent, ply) + correction(work, state)


@helper
def descend(work: Record, table: Array, ply: int, move: int) -> None:
    """Put the position after a move on the stack, or after a pass for NO_MOVE.

    Every node is evaluated: that takes about as long as the wait for its slot of the table.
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
        work.window[there] = min(work.window[here] + 1, child.clock)
        work.nodes += 1
    key = rules.key(child)
    expect(table, key)
    work.keys[np.uint64(work.root + ply + 1)] = key
    look_at(work, ply + 1, ply)


@inline
def _repeated(work: Record, ply: int) -> bool:
    """A third occurrence. With the table on, a second within the search: it could go on."""
    here, earlier, back = work.root + ply, 0, 2
    while back <= work.window[np.uint64(ply)]:
        if work.keys[np.uint64(here - back)] == work.keys[np.uint64(here)]:
            earlier += 2 if back < ply and work.techniques & USE_TABLE else 1
        back += 2
    return earlier >= 2


@inline
def decided(work: Record, ply: int, start: int) -> int:
    """The score of a node that needs no search, or UNDECIDED."""
    state = work.stack[np.uint64(ply)]
    ending = state.end or house_draw(state, _repeated(work, ply))
    if ending:
        return score_of(ending, ply)
    if ply >= MAX_PLY - 1 or start > MOVE_SPACE - MAX_MOVES:
        return work.static[ply]
    return UNDECIDED


@inline
def trusts_table(state: Record) -> bool:
    return state.clock < NO_PROGRESS_PLIES - NEAR_DRAW_PLIES


@inline
def must_stop(work: Record, stop: Array) -> bool:
    """Asked before each move is played. Once it is true, all scores are meaningless."""
    if work.nodes >= work.node_limit or raised(stop):
        work.stopped = 1
    return work.stopped != 0


@helper
def extend_pv(work: Record, ply: int, move: int) -> None:
    work.pv[ply, ply] = move
    work.pv_end[ply] = work.pv_end[ply + 1]
    for later in range(ply + 1, work.pv_end[ply]):
        work.pv[ply, later] = work.pv[ply + 1, later]
