"""When a game is over, and which moves are worth a search's time, for any game."""

from search.compiler.jit import Array, Record, helper, inline
from search.game import rules
from search.game.codes import (
    DOOMED,
    MATERIAL,
    NO_PROGRESS,
    NO_PROGRESS_PLIES,
    ONGOING,
    REPETITION,
)
from search.kernel.bits import wide


@inline
def occurrences(keys: Array, end: int, window: int, key: int) -> int:
    """How often a key stands among the last `window` of `keys[:end]`, with this side to move."""
    count = 0
    for back in range(2, min(window, end) + 1, 2):
        count += keys[end - back] == key
    return count


@inline
def house_draw(state: Record, repeated: bool) -> int:
    """The house draw that ends the game here, or ONGOING."""
    draw = ONGOING
    if rules.dead(state):
        draw = MATERIAL
    elif state.clock >= NO_PROGRESS_PLIES:
        draw = NO_PROGRESS
    elif repeated:
        draw = REPETITION
    return draw if draw and rules.draws_apply(state) else ONGOING


@helper
def ending(state: Record, repeated: bool) -> int:
    """How the game has ended, or ONGOING. `repeated` says that this is a third occurrence."""
    if state.end:
        return wide(state.end)
    if rules.count_safe(state):
        return house_draw(state, repeated)
    code = rules.stuck(state)
    return ONGOING if code == DOOMED else code


@inline
def sensible_moves(state: Record, out: Array, n: int) -> int:
    """List the safe moves, or all moves if none is safe. No other move is ever better."""
    end = rules.safe_moves(state, out, n)
    return end if end > n else rules.all_moves(state, out, n)
