"""The kernels of a game with other goals. The published game is compiled without them."""

from jurassic.kernels import moves, tactics
from jurassic.kernels import play as plain
from jurassic.kernels.attacks import occupied, table_of
from jurassic.record import REASONS
from search.compiler.jit import Bitboard, Record, helper, inline
from search.game.codes import (
    DRAW,
    FUTILITY,
    LOSS,
    NO_PROGRESS,
    NULL_MOVE,
    ONGOING,
    REPETITION,
    VERDICT,
    WIN,
    ending_code,
)
from search.kernel.bits import popcount
from search.kernel.lists import move_buffer
from search.kernel.memory import clone
from search.pieces.lookup import of_kinds

GOAL_REACHED = ending_code(0, REASONS, "goal reached")
_WHITE, _BLACK, _PIECES = 1, 2, 3  # their places in TIE_BREAKS


@inline
def _runners(state: Record, side: int) -> Bitboard:
    table = table_of(state)
    chosen = state.generals if table.generals_run[side] else of_kinds(state, table.goal_kinds[side])
    return chosen & state.colour[side]


@helper
def _can_be_struck(state: Record, side: int, pieces: Bitboard) -> bool:
    other, listed = clone(state), move_buffer()
    other.side = side ^ 1
    for index in range(moves.noisy_moves(other, listed, 0)):
        if plain.struck_by(other, listed[index]) & pieces:
            return True
    return False


@helper
def _has_arrived(state: Record, side: int) -> bool:
    table = table_of(state)
    there = _runners(state, side) & table.goal_zone[side]
    is_full = table.goal_blocked and not table.goal_zone[side] & ~occupied(state)
    if not there or not (popcount(there) >= table.goal_count or is_full):
        return False
    # With a reply as well, a piece that is attacked wins by outlasting that reply.
    outlasted = table.goal_reply and side == state.side
    must_be_safe = table.goal_safe and popcount(there) == table.goal_count and not outlasted
    return not (must_be_safe and _can_be_struck(state, side, there))


@helper
def _judge(state: Record) -> None:
    table, side = table_of(state), state.side & 1
    if state.end or state.in_hands:
        return
    theirs, reply = _has_arrived(state, side ^ 1), table.goal_reply
    is_race = table.generals_run[1] != 0
    if (reply or table.goal_safe) and _has_arrived(state, side):
        # In a race of generals, Black draws by following White at once.
        may_tie = not reply or (side == 0 and is_race)
        state.end = GOAL_REACHED | (DRAW if theirs and may_tie else WIN)
    elif theirs and not (reply and (side == 1 if is_race else not table.goal_safe)):
        state.end = GOAL_REACHED | LOSS


@helper
def play(state: Record, move: int) -> None:
    plain.play(state, move)
    _judge(state)


@helper
def derive(state: Record) -> None:
    plain.derive(state)
    _judge(state)


@inline
def _tie_broken(state: Record, code: int) -> int:
    rule = table_of(state).tie_break
    lead = popcount(state.colour[0]) - popcount(state.colour[1])
    lead = lead if rule == _PIECES else (rule == _WHITE) - (rule == _BLACK)
    if code & VERDICT != DRAW or not lead:
        return code
    return code & ~VERDICT | (WIN if (lead < 0) == state.side else LOSS)


@inline
def repetitions(state: Record) -> int:
    return table_of(state).repetitions


@inline
def plies_left(state: Record) -> int:
    return table_of(state).ply_limit - state.clock


@inline
def ruling(state: Record, cycle: int) -> int:
    if plies_left(state) <= 0:
        return _tie_broken(state, NO_PROGRESS)
    if not (cycle and repetitions(state)):
        return ONGOING
    return _tie_broken(state, REPETITION & ~VERDICT | table_of(state).repeated[state.side & 1])


@inline
def stuck(state: Record) -> int:
    return _tie_broken(state, plain.NO_MOVE_LEFT)


@inline
def permits(state: Record) -> int:
    """Near the goal a quiet move may win."""
    near = table_of(state).near_goal
    racing = _runners(state, 0) & near[0] | _runners(state, 1) & near[1]
    return tactics.permits(state) & ~(FUTILITY | NULL_MOVE if racing else 0)
