"""How a game ends, asked of each family of rules in the order that Fairy-Stockfish does."""

from eeex import record as eeex
from eeex.kernels import settings
from fairy.families import (
    castling,
    chasing,
    connection,
    counting,
    extinction,
    goals,
    kings,
    mates,
    promotion,
    repetition,
)
from fairy.kernels.board import for_mover, men, owned
from fairy.record import REASONS, reason
from fairy.table import table_of
from search.compiler.jit import Record, helper, inline
from search.game import rules
from search.game.codes import ONGOING, REASON_SHIFT, VERDICT, WIN
from search.kernel.bits import popcount, rest, wide
from search.kernel.lists import move_buffer
from search.pieces.lookup import of_kinds

KING_LOST = reason("royal piece captured")
_TO_OUR_REASONS = len(REASONS) - len(eeex.REASONS)


@inline
def _by_mutators(table: Record, state: Record) -> int:
    for side in (state.side ^ 1, wide(state.side)):
        if table.has_king[side ^ 1] and not owned(state, side ^ 1, eeex.KING):
            return for_mover(state, side, WIN) | KING_LOST
        won = settings.winning_reason(state, side)
        if won:
            return for_mover(state, side, WIN) | won + _TO_OUR_REASONS << REASON_SHIFT
    return ONGOING


@helper
def judge(table: Record, state: Record) -> int:
    """The ending that the last move has brought about at once, or ONGOING."""
    code = _by_mutators(table, state) if settings.hooked(state) else ONGOING
    if not code and table.extinct:
        code = extinction.ending(table, state)
    if not code and table.goal_zone[0] & state.colour[0] | table.goal_zone[1] & state.colour[1]:
        moves = move_buffer()
        count = rules.all_moves(state, moves, 0) if table.goal_reply else 0
        code = goals.ending(table, state, moves, count)
    if not code and table.castling_wins[0] | table.castling_wins[1]:
        code = castling.ending(table, state)
    code = code or mates.ending_by_checks(table, state)
    if not code and table.pattern_count:
        code = connection.ending(table, state)
    return code or repetition.ending(table, state)


@helper
def in_check(state: Record) -> bool:
    table = table_of(state)
    if table.vital_are_royal and extinction.is_checked(table, state):
        return True
    return kings.is_checked(table, state)


@helper
def stuck(state: Record) -> int:
    table = table_of(state)
    if kings.is_checked(table, state):
        return mates.checkmate(table, state)
    return table.checkmated | mates.CHECKMATE if in_check(state) else mates.stalemate(table, state)


@helper
def _by_last_pawn(table: Record, state: Record) -> int:
    if popcount(state.colour[state.side]) != 2 or in_check(state):
        return ONGOING
    moves = move_buffer()
    return promotion.ruling(table, state, moves, rules.all_moves(state, moves, 0))


@inline
def ruling(state: Record, cycle: int) -> int:
    table = table_of(state)
    code = repetition.ruling(table, state, cycle) or counting.ruling(state)
    return _by_last_pawn(table, state) if table.promote_in_place and not code else code


@inline
def ruling_with_chase(state: Record, cycle: int) -> int:
    """A chase counts only where no side has checked throughout."""
    table = table_of(state)
    if not table.chase:
        return ruling(state, cycle)
    if state.clock >= table.ply_limit + chasing.extra_plies(state):
        return repetition.by_move_limit(table, state)
    code = repetition.by_repetition(table, state, cycle)
    if code & ~VERDICT == repetition.REPETITION and code:
        return (
            repetition.by_series(table, state, state.chases_in_a_row, cycle, chasing.CHASE) or code
        )
    return code


@inline
def window(state: Record) -> int:
    """A piece that was captured or dropped can come back through a hand."""
    return repetition.FOREVER if table_of(state).captures_go_to_hand else wide(state.clock)


@inline
def repetitions(state: Record) -> int:
    return table_of(state).repetitions


@inline
def plies_left(state: Record) -> int:
    left = table_of(state).ply_limit - state.clock
    return min(left, state.count_limit + 1 - state.count_ply) if state.count_limit else left


@inline
def dead(state: Record) -> bool:
    """Only where the goal is chess's, and chess's pieces are left that cannot mate."""
    table, kind = table_of(state), state.kind
    if not table.material_draws:
        return False
    if settings.mutated(state):
        return not of_kinds(state, table.fairies) and settings.dead(state)
    knights, bishops = kind[eeex.KNIGHT], kind[eeex.BISHOP]
    if men(state) != kind[eeex.KING] | knights | bishops or of_kinds(state, table.fairies):
        return False
    if state.walls:
        return False
    if knights:
        return not rest(knights | bishops)
    return not bishops & table.dark or not bishops & ~table.dark


@helper
def draws_apply(state: Record) -> bool:
    return rules.count_all(state) > 0
