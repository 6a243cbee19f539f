"""What checks, mate and stalemate are worth: counted checks, and mates that are forbidden."""

from typing import Any

from fairy.families import repetition
from fairy.families.kings import checkers
from fairy.kernels.board import for_mover
from fairy.record import DROPPED, VERDICTS, reason
from fairy.variant import Variant
from search.compiler.jit import Record, helper, inline
from search.game.codes import DRAW, LOSS, ONGOING, WIN
from search.kernel.bits import popcount
from search.pieces.lookup import of_kinds

CHECKMATE, STALEMATE, FORBIDDEN, CHECKS = map(
    reason, ("checkmate", "stalemate", "forbidden mate", "checks")
)
_LONGEST_SERIES = 255


def data(variant: Variant) -> dict[str, Any]:
    noted = variant.count_checks, variant.perpetual_check_loses, variant.mate_needs
    return {
        "notes_checks": any(noted),
        "count_checks": variant.count_checks,
        "checkmated": VERDICTS[variant.checkmated],
        "stalemated": VERDICTS[variant.stalemated],
        "stalemate_counts_pieces": variant.stalemate_counts_pieces,
        "no_drop_mate": variant.mask(variant.no_drop_mate),
        "no_mate_by": variant.mask(variant.no_mate_by),
        "mate_needs": variant.mask(variant.mate_needs),
    }


@helper
def note_check(table: Record, state: Record) -> bool:
    """Carry on or end the series of checks by the side that has moved. Returns if it checks."""
    found, side = checkers(table, state), state.side ^ 1
    if not found:
        state.checks_in_a_row[side] = state.forceful[side] = 0
        return False
    state.checks_in_a_row[side] = min(state.checks_in_a_row[side] + 1, _LONGEST_SERIES)
    if found & of_kinds(state, table.mate_needs):
        state.forceful[side] = 1
    return True


@inline
def ending_by_checks(table: Record, state: Record) -> int:
    return LOSS | CHECKS if table.count_checks and not state.counter[state.side ^ 1] else ONGOING


@inline
def checkmate(table: Record, state: Record) -> int:
    """A forbidden mate is a legal move that loses."""
    forbidden = table.no_mate_by | (table.no_drop_mate if state.last == DROPPED else 0)
    if forbidden and not checkers(table, state) & ~of_kinds(state, forbidden):
        return WIN | FORBIDDEN
    if table.mate_needs and not state.forceful[state.side ^ 1]:
        return DRAW | FORBIDDEN
    return table.checkmated | CHECKMATE


@inline
def stalemate(table: Record, state: Record) -> int:
    verdict = table.stalemated
    if table.stalemate_counts_pieces:  # then the verdict is that of the side with fewer
        lead = popcount(state.colour[0]) - popcount(state.colour[1])
        verdict = for_mover(state, lead > 0, verdict) if lead else DRAW
    return repetition.tie_broken(table, state, verdict) | STALEMATE
