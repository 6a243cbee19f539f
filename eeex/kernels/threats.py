"""Whether a royal piece can be taken."""

from eeex.kernels import settings
from eeex.kernels.attacks import attackers
from eeex.kernels.board import capturable, occupied, royals
from eeex.record import CHESS, KING
from search.compiler.jit import Array, Bitboard, Record, helper, inline, kernel
from search.kernel.bits import lowest, rest
from search.kernel.memory import clone


@inline
def pass_turn(state: Record) -> None:
    """The turn goes over, and the upkeep of the side that receives it is done."""
    state.orange = state.water = state.analog = 0
    state.claim = 0
    state.side ^= 1


@helper
def can_take_royal(state: Record) -> bool:
    """Whether the side to move could capture a royal piece, or in EEEX blow one up."""
    targets = royals(state, state.side ^ 1)
    if state.dialect != CHESS:
        targets = settings.blast(state, targets) & capturable(state, False)
    return can_take(state, targets)


@inline
def can_take(state: Record, targets: Bitboard) -> bool:
    """Whether a move of the side to move attacks one of these squares."""
    while targets:
        target = lowest(targets)
        origins = attackers(state, state.side, target, occupied(state))
        if origins:
            origins &= ~settings.frozen(state)
        while origins:
            if not settings.forbids(state, lowest(origins), target):
                return True
            origins = rest(origins)
        targets = rest(targets)
    return False


@helper
def in_check(state: Record) -> bool:
    """Whether the king of the side to move is in check, or its Rex exposed."""
    if settings.orthodox(state):
        king = lowest(state.kind[KING] & state.colour[state.side] | 1 << 63)
        return attackers(state, state.side ^ 1, king, occupied(state)) != 0
    passed = clone(state)
    pass_turn(passed)
    return can_take_royal(passed)


@kernel
def royal_is_hanging(packed: Array) -> bool:
    return can_take_royal(packed[0])
