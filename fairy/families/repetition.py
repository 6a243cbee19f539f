"""Games that get nowhere: repetition, the move limit, passes, a full board, and their tie-break."""

from typing import Any

from fairy.kernels.board import for_mover, occupied
from fairy.record import PASSED_TOO, VERDICTS, reason
from fairy.variant import Variant
from search.compiler.jit import Array, Record, inline
from search.game.codes import DRAW, LOSS, ONGOING, WIN
from search.kernel.bits import popcount, wide

REPETITION, NO_PROGRESS, PERPETUAL, FULL_BOARD, BOTH_PASSED = map(
    reason, ("repetition", "no progress", "perpetual check", "full board", "both passed")
)
FOREVER = 1 << 30  # plies
_NONE, _PIECES, _WHITE, _BLACK = range(4)


def data(variant: Variant) -> dict[str, Any]:
    return {
        "ply_limit": 2 * variant.move_limit or FOREVER,
        "progress_by": [variant.mask(side.progress_by) for side in variant.sides],
        "repetitions": variant.repetitions and max(variant.repetitions, 2),
        "repeated": VERDICTS[variant.repeated],
        "repeated_is_white": variant.repeated_is_white,
        "perpetual_check_loses": variant.perpetual_check_loses,
        "full_board_ends": variant.full_board_ends,
        "passes_end": variant.conventions == "fairy",
        "tie_break": ("none", "pieces", "white", "black").index(variant.tie_break),
    }


@inline
def tie_broken(table: Record, state: Record, verdict: int) -> int:
    if verdict != DRAW or table.tie_break == _NONE:
        return verdict
    lead = popcount(state.colour[0]) - popcount(state.colour[1])
    if table.tie_break != _PIECES:
        lead = 1 if table.tie_break == _WHITE else -1
    return for_mover(state, lead < 0, WIN) if lead else DRAW


@inline
def ending(table: Record, state: Record) -> int:
    if table.passes_end and state.last == PASSED_TOO:
        return tie_broken(table, state, DRAW) | BOTH_PASSED
    if table.full_board_ends and not table.board & ~occupied(state):
        return tie_broken(table, state, DRAW) | FULL_BOARD
    return ONGOING


@inline
def by_move_limit(table: Record, state: Record) -> int:
    return tie_broken(table, state, DRAW) | NO_PROGRESS


@inline
def by_series(table: Record, state: Record, in_a_row: Array, cycle: int, why: int) -> int:
    """A side loses whose series of checks or chases, `in_a_row`, has filled the whole cycle."""
    # The cycle's first position counts too, and the other side's move led to it.
    by_them = 2 * wide(in_a_row[state.side ^ 1]) > cycle
    by_us = 2 * wide(in_a_row[state.side]) >= cycle
    if not (by_them or by_us):
        return ONGOING
    return tie_broken(table, state, DRAW if by_them and by_us else WIN if by_them else LOSS) | why


@inline
def by_repetition(table: Record, state: Record, cycle: int) -> int:
    if not (cycle and table.repetitions):
        return ONGOING
    if table.perpetual_check_loses:
        code = by_series(table, state, state.checks_in_a_row, cycle, PERPETUAL)
        if code:
            return code
    verdict = for_mover(state, 0, table.repeated) if table.repeated_is_white else table.repeated
    return tie_broken(table, state, verdict) | REPETITION


@inline
def ruling(table: Record, state: Record, cycle: int) -> int:
    if state.clock >= table.ply_limit:
        return by_move_limit(table, state)
    return by_repetition(table, state, cycle)
