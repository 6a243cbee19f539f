"""When a game is over, and which moves are worth a search's time, for any game."""

from search.compiler.jit import Array, Record, helper, inline
from search.game import rules
from search.game.codes import (
    DOOMED,
    MATERIAL,
    ONGOING,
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
def cycle_length(state: Record, keys: Array, end: int, window: int, key: int) -> int:
    """If this position has come often enough to end the game, the plies since the first time.

    Otherwise 0. Those before it are the last `window` of `keys[:end]`.
    """
    missing = rules.repetitions(state) - 1
    for back in range(2, min(window, end) + 1, 2):
        if keys[end - back] == key:
            missing -= 1
            if missing == 0:
                return back
    return 0


@inline
def house_draw(state: Record, cycle: int) -> int:
    """The ending by material, want of progress or repetition, or ONGOING.

    `cycle` is from `cycle_length`. In some games such an ending is a win or a loss.
    """
    code = MATERIAL if rules.dead(state) else rules.ruling(state, cycle)
    return code if code and rules.draws_apply(state) else ONGOING


@helper
def ending(state: Record, cycle: int) -> int:
    """How the game has ended, or ONGOING. `cycle` is from `cycle_length`."""
    if state.end:
        return wide(state.end)
    if rules.count_safe(state):
        return house_draw(state, cycle)
    code = rules.stuck(state)
    return ONGOING if code == DOOMED else code


@inline
def sensible_moves(state: Record, out: Array, n: int) -> int:
    """List the safe moves, or all moves if none is safe. No other move is ever better."""
    end = rules.safe_moves(state, out, n)
    return end if end > n else rules.all_moves(state, out, n)
