"""The `mcts` bot."""

import math
from collections.abc import Mapping
from time import perf_counter
from typing import Any, ClassVar

import numpy as np

from search.bots.base import WIN_SCORE, Choice, Clock, Line, require_turn
from search.bots.engine import Engine
from search.compiler.jit import Array, kernel
from search.evaluation import LOGIT_SCORE
from search.game.base import Game
from search.game.codes import DRAW, LOSS, WIN
from search.game.state import State
from search.inputs.errors import unknown, within
from search.inputs.settings import Reader, boolean, integer, number
from search.kernel.memory import allocate
from search.kernel.rng import seeded
from search.kernel.stopping import run_stoppable
from search.mcts.tree import NODE, ROOT, best_child
from search.mcts.uct import simulate

DEFAULT_SIMULATIONS = 2000
MAX_SIMULATIONS = 10**9
MAX_EXPLORATION = 100
DEFAULT_MEMORY, MAX_MEMORY = 64, 32_768  # megabytes
QUICK_SIMULATIONS = 1000  # a search this short runs on the caller's thread
# The exploration constant that suits each kind of rollout, for values from -1 to 1.
EXPLORATION = {"eval": 0.4, "random": 1.0}


class Mcts(Engine):
    """UCT with proven results backed up. docs/bots.md lists its settings."""

    kind = "mcts"
    readers: ClassVar[Mapping[str, Reader]] = {
        "sims": integer,
        **Engine.timed_readers,
        "c": number,
        "rollout": str.lower,
        **Engine.readers,
        "memory": integer,
        "reuse": boolean,
    }

    def __init__(
        self,
        sims: int | None = None,
        c: float | None = None,
        rollout: str = "eval",
        memory: int = DEFAULT_MEMORY,
        reuse: bool = True,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        if rollout not in EXPLORATION:
            raise unknown("rollout", rollout, EXPLORATION)
        if sims is None:
            sims = MAX_SIMULATIONS if self.seconds or self.time_control else DEFAULT_SIMULATIONS
        self._c = c
        within("sims", sims, 1, MAX_SIMULATIONS)
        within("c", c or 0, 0, MAX_EXPLORATION)
        within("memory", memory, 1, MAX_MEMORY)
        self._simulations, self._rollout, self._memory, self._reuse = sims, rollout, memory, reuse

    def exploration(self, game: Game) -> float:
        """`c` as given, or else the value that suits the game and the kind of rollout."""
        suited = game.evaluation.bot_settings if self._rollout == "eval" else {}
        return float(suited.get("c", EXPLORATION[self._rollout]) if self._c is None else self._c)

    def _set_up(self, game: Game) -> None:
        # Half of the memory is where the kept part of the tree is gathered between moves.
        nodes = (self._memory << 20) // NODE.itemsize // 2
        self._tree, self._spare = np.split(allocate(2 * nodes, NODE, "`memory`"), 2)
        self._root = np.zeros(1, game.dtype)
        self._evaluator = self._evaluation.evaluator()[: self._rollout == "eval"]
        self._exploration = self.exploration(game)
        self._forget()
        self._simulate(game.start(), 1)
        _best_child(self._tree, ROOT)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        super().__setstate__(attributes)
        if self._game is not None:
            self._game.adopt(self._root)

    def _evaluators(self) -> list[np.ndarray]:
        return [self._evaluator]

    def _forget(self) -> None:
        self._rng, self._last = seeded(self._seed), b""

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        seconds = self._allot(clock)
        self._stop[0] = 0
        if seconds is None and self._simulations <= QUICK_SIMULATIONS:
            return self._simulate(state, self._simulations)
        deadline = perf_counter() + (seconds[0] if seconds else math.inf)
        return run_stoppable(
            [lambda: self._simulate(state, self._simulations)], self._stop, deadline
        )[0]

    def _simulate(self, state: State, simulations: int) -> Choice:
        # The tree's proven repetitions hold only if this game went through its root.
        history = state.history
        follows = len(history) <= 16 or self._last in (history[:-8], history[:-16])
        keep = self._reuse and bool(self._last) and follows
        best, done, depth = simulate(
            self._tree, self._spare, self._root, state.packed, history, self._evaluator,
            self._rng, self._stop, simulations, self._exploration, keep,
        )  # fmt: skip
        self._last = history
        move = state.game.write_move(state.packed, self._tree["move"].item(best))
        return Choice(move, self._score(best), depth, done)

    def _score(self, node: int) -> int:
        total, visits, *_, proof, plies = self._tree[node].item()
        if proof in (WIN, LOSS):
            return (WIN_SCORE - plies - 1) * (1 if proof == WIN else -1)
        mean = 0 if proof == DRAW else total / max(visits, 1)
        return round(2 * LOGIT_SCORE * math.atanh(max(-0.9999, min(0.9999, mean))))

    def _think_of_lines(self, state: State, count: int) -> tuple[Choice, tuple[Line, ...]]:
        """After the chosen move, the others by their visits. Proven losses come last."""
        choice, tree = self.think(state), self._tree
        first, best, visits = tree["first"][ROOT], _best_child(tree, ROOT), tree["visits"]
        tried = (n for n in range(first, first + tree["children"][ROOT]) if n == best or visits[n])
        ranked = sorted(tried, key=lambda n: (n != best, tree["proof"][n] == LOSS, -visits[n]))
        return choice, tuple(
            Line.of(self._line_from(state, node), self._score(node), visits.item(node))
            for node in ranked[:count]
        )

    def line(self, state: State, best: str) -> tuple[str, ...]:
        return self._line_from(state, _best_child(self._tree, ROOT))

    def _line_from(self, state: State, node: int) -> tuple[str, ...]:
        moves = [self._tree["move"].item(node)]
        while self._tree[node]["children"]:
            node = _best_child(self._tree, node)
            if not self._tree[node]["visits"]:
                break
            moves.append(int(self._tree[node]["move"]))
        return state.spell_line(moves)

    def visits(self, state: State) -> dict[str, int]:
        """How often the last search, which was of this state, tried each move."""
        root = self._tree[ROOT]
        children = self._tree[root["first"] : root["first"] + root["children"]]
        write = state.game.write_move
        return {write(state.packed, m): n for m, n in children[["move", "visits"]].tolist()}


@kernel
def _best_child(tree: Array, node: int) -> int:
    return best_child(tree, node)
