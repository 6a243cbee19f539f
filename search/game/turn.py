"""The kernels behind `State`."""

import numpy as np

from search.compiler.jit import Array, kernel
from search.game import rules
from search.game.codes import IDENTITY, ILLEGAL, NO_MOVE
from search.game.judge import cycle_length, ending
from search.kernel.bits import wide
from search.kernel.lists import move_buffer
from search.kernel.memory import copy_into, keys_in


@kernel
def advance(before: Array, after: bytearray, identity: int, history: bytes) -> tuple[int, ...]:
    """Play a move into `after`, and return its ending (or ILLEGAL), key, side and clock.

    With NO_MOVE, `after` becomes the same position with its derived fields filled in.
    """
    state = copy_into(after, before[0])
    if identity == NO_MOVE:
        rules.derive(state)
    else:
        moves = move_buffer()
        chosen = NO_MOVE
        for index in range(rules.all_moves(state, moves, 0)):
            if moves[index] & IDENTITY == identity:
                chosen = moves[index]
        if chosen == NO_MOVE:
            return ILLEGAL, 0, 0, 0
        rules.play(state, chosen)
    key, keys = rules.key(state), keys_in(history)
    cycle = cycle_length(state, keys, len(keys), len(keys), key)
    return ending(state, cycle), key, wide(state.side), wide(state.clock)


def advanced(packed: np.ndarray, identity: int) -> tuple[np.ndarray, tuple[int, ...]]:
    """The position after a move, and what `advance` returns without a history."""
    after = bytearray(packed.itemsize)
    return np.ndarray(1, packed.dtype, after), advance(packed, after, identity, b"")


@kernel
def list_moves(packed: Array, out: Array, safe: bool) -> int:
    return rules.safe_moves(packed[0], out, 0) if safe else rules.all_moves(packed[0], out, 0)
