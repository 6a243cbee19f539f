"""A region to reach: by one piece or several, perhaps safely, and perhaps with a reply."""

from typing import Any

from eeex.record import KING
from fairy.families.kings import checkers
from fairy.kernels.attacks import attackers
from fairy.kernels.board import occupied
from fairy.linking import linked
from fairy.record import reason
from fairy.variant import Variant
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import DRAW, LOSS, ONGOING, WIN
from search.kernel.bits import bits_of, has, lowest, popcount, rest
from search.kernel.grid import target_on
from search.kernel.lists import wide_mover
from search.pieces.lookup import of_kinds
from search.pieces.regions import places

GOAL_REACHED = reason("goal reached")
STEPS = 8  # distances that the evaluation tells apart


def is_used(variant: Variant) -> bool:
    return any(side.goal_zone for side in variant.sides)


def data(variant: Variant) -> dict[str, Any]:
    steps, near = [[STEPS - 1] * variant.size.cells for _ in variant.sides], []
    for number, side in enumerate(variant.sides):
        zone = side.goal_zone & places(variant.size)
        for square, (file, rank) in variant.places.items() if zone else ():
            least = min(max(abs(file - f), abs(rank - r)) for f, r in zone)
            steps[number][square] = min(least, STEPS - 1)
        near.append(bits_of(square for square, least in enumerate(steps[number]) if least <= 1))
    return {
        "goal_zone": variant.board(*(side.goal_zone for side in variant.sides)),
        "goal_kinds": [variant.mask(side.goal_piece) for side in variant.sides],
        "goal_is_kings": [side.goal_piece == variant.king != "" for side in variant.sides],
        "goal_steps": steps,  # by side and square: a king's moves to the goal
        "near_goal": variant.boards(near),
        "goal_count": variant.goal_count,
        "goal_blocked": variant.goal_blocked,
        "goal_reply": variant.goal_reply,
        "goal_safe": variant.goal_safe,
    }


@inline
def runners(table: Record, state: Record, side: int) -> Bitboard:
    """A side's pieces that count once they are in its goal."""
    return of_kinds(state, table.goal_kinds[side & 1]) & state.colour[side & 1]


@helper
def _has_arrived(table: Record, state: Record, side: int) -> bool:
    zone = table.goal_zone[side & 1]
    there = runners(table, state, side) & zone if zone & state.colour[side & 1] else 0
    count, is_full = popcount(there), table.goal_blocked and not zone & ~occupied(state)
    if not there or not (count >= table.goal_count or is_full):
        return False
    # With a reply as well, a piece that is attacked wins by outlasting that reply.
    if (
        table.goal_safe
        and count == table.goal_count
        and not (table.goal_reply and side == state.side)
    ):
        while there:
            if attackers(table, state, side ^ 1, lowest(there), occupied(state)):
                return False
            there = rest(there)
    return True


@helper
def _king_can_follow(table: Record, state: Record, moves: Array, count: int) -> bool:
    for index in range(0 if checkers(table, state) else count):
        move = moves[index]
        if wide_mover(move) == KING and has(table.goal_zone[1], target_on(state, move)):
            return True
    return False


@linked
def ending(table: Record, state: Record, moves: Array, count: int) -> int:
    """Only a goal with a reply needs the legal `moves`."""
    side, reply = state.side, table.goal_reply
    theirs = _has_arrived(table, state, side ^ 1)
    if (reply or table.goal_safe) and _has_arrived(table, state, side):
        # In a race of kings, Black draws by following White at once.
        may_tie = not reply or (side == 0 and table.goal_is_kings[1] != 0)
        return (DRAW if theirs and may_tie else WIN) | GOAL_REACHED
    if not theirs or (reply and not (table.goal_safe or table.goal_is_kings[side])):
        return ONGOING
    races = reply and side == 1 and table.goal_is_kings[1]
    return (
        ONGOING if races and _king_can_follow(table, state, moves, count) else LOSS | GOAL_REACHED
    )
