"""The move lists of the three games, built on either generator."""

# mypy: disable-error-code="empty-body"

from eeex.kernels import settings
from eeex.kernels.attacks import BACK_RANKS, forward, line
from eeex.kernels.board import occupied
from eeex.kernels.pins import pin_moves
from eeex.kernels.steps import EVERYWHERE, unchecked_moves
from eeex.kernels.threats import in_check
from eeex.record import CHESS, CLAIMS, KING, PAWN, PUBLISHED
from search.comparison.hooks import possible_moves
from search.compiler.dispatch import dispatched
from search.compiler.jit import Array, Record, helper, inline
from search.game import rules
from search.game.codes import DRAW
from search.kernel.bits import lowest, rotate
from search.kernel.parts import LEGALITY, part


@dispatched
def count_possible(state: Record) -> int: ...


@inline
def orthodox_possible(state: Record, out: Array, n: int) -> int:
    return unchecked_moves(state, out, n, state.colour[state.side], EVERYWHERE)


@inline
def orthodox_count_possible(state: Record) -> int:
    return orthodox_possible(state, None, 0)


@inline
def orthodox_safe(state: Record, out: Array, n: int) -> int:
    return n if state.end else pin_moves(state, out, n, EVERYWHERE, EVERYWHERE)


@inline
def orthodox_count_safe(state: Record) -> int:
    return orthodox_safe(state, None, 0)


@inline
def orthodox_noisy(state: Record, out: Array, n: int) -> int:
    prey = state.colour[state.side ^ 1]
    return n if state.end else pin_moves(state, out, n, prey, prey | BACK_RANKS)


@part(LEGALITY)
@inline
def _stalemated(state: Record) -> bool:
    """The condition of the tie: no safe move, and a Rex that is not exposed."""
    if settings.orthodox(state):
        # A pawn that shields nothing and can step rules it out, and nearly always there is one.
        own = state.colour[state.side]
        king = lowest(state.kind[KING] & own)
        shields = line(king, 0) | line(king, 1) | line(king, 2) | line(king, 3)
        steps = rotate(state.kind[PAWN] & own & ~shields, forward(state.side))
        if steps & ~(occupied(state) | state.water):
            return False
    return rules.count_safe(state) == 0 and not in_check(state)


@inline
def tie_needs_claim(state: Record) -> bool:
    return state.dialect == PUBLISHED and settings.stalemate_verdict(state) == DRAW


@inline
def all_moves(state: Record, out: Array, n: int) -> int:
    if state.dialect == CHESS or state.end:
        return rules.safe_moves(state, out, n)
    return _eeex_moves(state, out, n)


@helper
def _eeex_moves(state: Record, out: Array, n: int) -> int:
    end = possible_moves(state, out, n)
    if _stalemated(state):
        if not tie_needs_claim(state):
            return n
        for index in range(n, end):
            out[index] |= CLAIMS
    return end


@inline
def count_all(state: Record) -> int:
    if state.dialect == CHESS or state.end:
        return rules.count_safe(state)
    return 0 if not tie_needs_claim(state) and _stalemated(state) else count_possible(state)
