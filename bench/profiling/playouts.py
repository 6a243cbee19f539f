"""The random playouts of MCTS, without its tree."""

from collections.abc import Callable

import numpy as np

from search.compiler.jit import Array, kernel
from search.game.state import State
from search.kernel.memory import clone
from search.kernel.rng import seeded
from search.mcts.playout import MAX_PLAYOUT, play_out

GAMES_AT_ONCE = 100


def playouts_from(state: State) -> Callable[[], int]:
    """A function that plays new games out from the state, and returns their plies."""
    keys, rng = np.zeros(MAX_PLAYOUT + 1, np.int64), seeded(0)
    return lambda: _play_out(state.packed, keys, rng, GAMES_AT_ONCE)


@kernel
def _play_out(packed: Array, keys: Array, rng: Array, games: int) -> int:
    plies = 0
    for _ in range(games):
        plies += play_out(clone(packed[0]), keys, 0, rng)[1]
    return plies
