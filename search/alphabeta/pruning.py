"""Searching less, or more: each rule, with what it assumes. A game says where that holds."""

from typing import NamedTuple

import numpy as np

from search.alphabeta.ranks import EVEN_TRADE, KILLER, see_below
from search.alphabeta.table import LOWER, Entry
from search.alphabeta.workspace import (
    CUT_NODE,
    PROVEN,
    PV_NODE,
    USE_EXCHANGE,
    USE_EXTENSIONS,
    USE_FUTILITY,
    USE_HISTORY_PRUNING,
    USE_NULL_MOVE,
    USE_QUIET_CHECKS,
    USE_REDUCTIONS,
    USE_SINGULAR,
)
from search.compiler.jit import Record, inline
from search.game import rules
from search.game.codes import (
    CHECKS_GAIN,
    EXCHANGE,
    EXTENSIONS,
    FUTILITY,
    NULL_MOVE,
    REDUCTIONS,
    STAND_PAT,
)

SEE_DEPTH = 8  # plies: the last depth at which a move is skipped for its exchange
SINGULAR_TABLE_LAG = 3  # plies by which the table's move may have been searched less deeply
ONE_PLY = 100  # reductions are added up in hundredths

_LOG_BITS = 5
_LOGS = np.rint(np.log(np.maximum(np.arange(64), 1)) * 2**_LOG_BITS).astype(np.int64)
_ASSUMPTIONS = {
    USE_NULL_MOVE: NULL_MOVE,
    USE_FUTILITY: FUTILITY,
    USE_EXCHANGE: EXCHANGE,
    USE_REDUCTIONS: REDUCTIONS,
    USE_EXTENSIONS: EXTENSIONS,
    USE_QUIET_CHECKS: CHECKS_GAIN,
}


class Node(NamedTuple):
    """What a heuristic knows of the position that is being searched."""

    state: Record
    ply: int
    depth: int
    alpha: int
    beta: int
    score: int
    """The evaluation. Before any move is tried, the table's score where that says more."""
    expected: int
    """PV_NODE, CUT_NODE or ALL_NODE."""
    checked: bool
    improving: bool
    allowed: int
    """The assumptions that hold here, as in `rules.permits`."""
    tried: int
    """The moves that were searched before this one."""


def assumptions_of(techniques: int) -> int:
    """What a bot with these techniques is willing to assume, in the bits of `rules.permits`."""
    return STAND_PAT + sum(bit for used, bit in _ASSUMPTIONS.items() if techniques & used)


@inline
def allowed(work: Record, state: Record) -> int:
    """The assumptions that both the game and the bot's settings allow."""
    return rules.permits(state) & work.assumptions


@inline
def is_improving(work: Record, ply: int) -> bool:
    """Whether the mover stands better than on its last turn. In check, a score says little."""
    if ply < 2 or work.checked[np.uint64(ply)]:
        return False
    before = np.uint64(ply - 2)
    return (work.checked[before] != 0) | (work.static[np.uint64(ply)] > work.static[before])


@inline
def prunes_node(work: Record, node: Node) -> bool:
    """Reverse futility: assumes that a lead over beta this large is not lost in so few plies."""
    margin = work.constants.rfp_margin * (node.depth - node.improving)
    return node.depth <= work.constants.rfp_depth and node.score - node.beta >= margin


@inline
def null_move_depth(work: Record, node: Node) -> int:
    """Assumes no zugzwang: if passing holds beta in a shallow search, some move would too."""
    constants, depth, lead = work.constants, node.depth, node.score - node.beta
    extra = depth // constants.null_depth_divisor + min(lead // constants.null_score_divisor, 3)
    return depth - 1 - constants.null_reduction - extra


@inline
def _base_reduction(work: Record, depth: int, tried: int) -> int:
    logs = _LOGS[np.uint64(min(depth, 63))] * _LOGS[np.uint64(min(tried, 63))]
    return work.constants.lmr_base + ((work.constants.lmr_scale * logs) >> (2 * _LOG_BITS))


@inline
def prunes_quiet_moves(work: Record, node: Node) -> bool:
    """Late move pruning, and futility pruning of a position that stands far below alpha.

    Assumes that a quiet move gains little, and one that is ordered late even less.
    """
    constants, depth = work.constants, node.depth
    many = (constants.late_move_base + depth * depth) >> (1 - node.improving)
    if depth <= constants.late_move_depth and node.tried >= many:
        return True
    reduced = max(depth - _base_reduction(work, depth, node.tried) // ONE_PLY, 1)
    margin = constants.futility_base + constants.futility_margin * reduced
    return reduced <= constants.futility_depth and node.alpha - node.score >= margin


@inline
def is_calm(node: Node) -> bool:
    """Whether a quiet move may be judged here without a search."""
    return node.allowed & FUTILITY != 0 and not node.checked and node.expected != PV_NODE


@inline
def prunes_move(work: Record, node: Node, move: int, rank: int) -> bool:
    """For a quiet move or a losing capture: history pruning, and pruning by the exchange.

    Assumes that a move which has failed this often elsewhere fails here too, and that material
    lost on one square is not won back in so few plies.
    """
    constants, depth, quiet = work.constants, node.depth, rank > -KILLER
    bad = quiet and depth <= constants.history_depth and rank < -constants.history_margin * depth
    if bad and is_calm(node) and work.techniques & USE_HISTORY_PRUNING:
        return True
    margin = constants.see_quiet_margin if quiet else constants.see_capture_margin
    trades = node.allowed & EXCHANGE != 0
    return trades and depth <= SEE_DEPTH and see_below(node.state, move, margin * depth)


@inline
def may_extend(work: Record, ply: int) -> bool:
    """Extensions stop at twice the iteration's depth, so that no line goes on for ever."""
    return 0 < ply <= 2 * work.depth


@inline
def may_be_singular(work: Record, entry: Entry, depth: int) -> bool:
    """Whether the table's move is good enough to ask if it is the only good one."""
    if depth < work.constants.singular_depth or not work.techniques & USE_SINGULAR:
        return False
    recent = entry.depth >= depth - SINGULAR_TABLE_LAG
    return recent and entry.bound & LOWER != 0 and abs(entry.score) < PROVEN


@inline
def extension(work: Record, node: Node, move: int, checks: bool) -> int:
    """A check is searched one ply deeper, unless it gives material away."""
    if not (checks and node.allowed & EXTENSIONS):
        return 0
    return 0 if node.allowed & EXCHANGE and see_below(node.state, move, EVEN_TRADE) else 1


@inline
def reduction(work: Record, node: Node, move: int, rank: int, checks: bool) -> int:
    """Late move reductions assume good ordering. A move that proves better is searched in full."""
    constants = work.constants
    amount = _base_reduction(work, node.depth, node.tried + 1)
    amount += constants.lmr_worsening * (1 - node.improving)
    amount += constants.lmr_cut * (node.expected == CUT_NODE)
    amount -= constants.lmr_pv * (node.expected == PV_NODE) + constants.lmr_check * checks
    if abs(rank) >= KILLER:
        amount -= constants.lmr_capture
    else:
        amount -= rank * ONE_PLY // constants.lmr_history
    return amount // ONE_PLY


@inline
def on_cutoff(work: Record, node: Node, move: int) -> None:
    """For a plug-in that keeps tables: this move has refuted the one before it."""
