"""Searching less, or more: each rule, with what it assumes. A game says where that holds."""

import numpy as np

from search.alphabeta.ordering import EVEN_TRADE, KILLER, see_below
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
def reverse_futility_prunes(work: Record, depth: int, lead: int, improving: bool) -> bool:
    """Assumes that a `lead` over beta this large is not lost in so few plies."""
    constants = work.constants
    return depth <= constants.rfp_depth and lead >= constants.rfp_margin * (depth - improving)


@inline
def null_move_depth(work: Record, depth: int, lead: int) -> int:
    """Assumes no zugzwang: if passing holds beta in a shallow search, some move would too."""
    constants = work.constants
    extra = depth // constants.null_depth_divisor + min(lead // constants.null_score_divisor, 3)
    return depth - 1 - constants.null_reduction - extra


@inline
def base_reduction(work: Record, depth: int, tried: int) -> int:
    logs = _LOGS[np.uint64(min(depth, 63))] * _LOGS[np.uint64(min(tried, 63))]
    return work.constants.lmr_base + (work.constants.lmr_scale * logs >> 2 * _LOG_BITS)


@inline
def quiet_moves_are_futile(
    work: Record, depth: int, tried: int, deficit: int, improving: bool
) -> bool:
    """Late move pruning, and futility pruning of a position that is `deficit` below alpha.

    Assumes that a quiet move gains little, and one that is ordered late even less.
    """
    constants = work.constants
    many = constants.late_move_base + depth * depth >> 1 - improving
    if depth <= constants.late_move_depth and tried >= many:
        return True
    reduced = max(depth - base_reduction(work, depth, tried) // ONE_PLY, 1)
    margin = constants.futility_base + constants.futility_margin * reduced
    return reduced <= constants.futility_depth and deficit >= margin


@inline
def history_prunes(work: Record, depth: int, rank: int) -> bool:
    """Assumes that a quiet move which has failed this often elsewhere fails here too."""
    constants = work.constants
    bad = depth <= constants.history_depth and rank < -constants.history_margin * depth
    return bad and work.techniques & USE_HISTORY_PRUNING != 0


@inline
def see_prunes(work: Record, state: Record, move: int, depth: int, quiet: bool) -> bool:
    """Assumes that material lost on one square is not won back in so few plies."""
    margin = work.constants.see_quiet_margin if quiet else work.constants.see_capture_margin
    return depth <= SEE_DEPTH and see_below(state, move, margin * depth)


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
def check_extends(state: Record, check: int, allowed: int) -> bool:
    """A check is searched one ply deeper, unless it gives material away."""
    if not allowed & EXTENSIONS:
        return False
    return not (allowed & EXCHANGE and see_below(state, check, EVEN_TRADE))


@inline
def late_move_reduction(
    work: Record, depth: int, tried: int, rank: int, node: int, improving: bool, checks: bool
) -> int:
    """Assumes good ordering. A reduced move that proves better is searched again in full."""
    constants = work.constants
    amount = base_reduction(work, depth, tried) + constants.lmr_worsening * (1 - improving)
    amount += constants.lmr_cut * (node == CUT_NODE) - constants.lmr_pv * (node == PV_NODE)
    amount -= constants.lmr_check * checks
    if abs(rank) >= KILLER:
        amount -= constants.lmr_capture
    else:
        amount -= rank * ONE_PLY // constants.lmr_history
    return max(0, min(amount // ONE_PLY, depth - 2))
