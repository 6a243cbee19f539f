"""Growing a graph on several threads, within its memory, and reading the best moves from it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from search.game.codes import LOSS, WIN
from search.game.state import State
from search.kernel.memory import allocate
from search.kernel.stopping import run_stoppable, stop_flag
from search.mcts.found import Found, proven_score
from search.mcts.graph import (
    EDGE,
    Graph,
    cleared,
    collect,
    fullness,
    new_graph,
    nodes_in,
    visits_that_halve,
)
from search.mcts.heuristics import score_for, spread
from search.mcts.simulation import simulate

FIRST_BYTES = 2 << 20
MAX_LINE = 200  # plies

_NEVER = stop_flag()
_spread, _score_for = (cast(Any, compiled).py_func for compiled in (spread, score_for))


class Growth:
    """The graph begins small and grows. Once it may not, the least visited nodes are pruned.

    Half of the `memory` is where what is kept is gathered.
    """

    def __init__(self, memory: int, parts: int, choice: float) -> None:
        self._most, self._parts, self._choice = nodes_in(memory // 2), parts, choice
        allocate(memory, np.uint8, "`memory`")  # it is refused now if it cannot be had
        self._first = min(self._most, nodes_in(FIRST_BYTES))
        self.graph, self._root = new_graph(self._first), 0
        self._spare: Graph | None = None

    def clear(self) -> None:
        small = len(self.graph.nodes) == self._first
        self.graph = cleared(self.graph) if small else new_graph(self._first)

    def grow(
        self,
        spaces: list[np.ndarray],
        table: np.ndarray,
        age: int,
        state: State,
        simulations: int,
        nodes: int,
        stop: np.ndarray,
    ) -> tuple[int, int]:
        """Returns the simulations that were made, and the greatest depth."""

        def run(work: np.ndarray) -> tuple[int, int, bool]:
            packed, history = state.packed, state.history
            return simulate(work, self.graph, table, stop, packed, history, self._parts, age)

        left, deepest = simulations, 0
        while True:
            if len(spaces) > 1:  # so that all the threads find the same root
                self.graph.use["left"] = 0
                run(spaces[0])
            self.graph.use[["left", "moves_left"]] = left, nodes
            jobs: list[Callable[[], tuple[int, int, bool]]] = [partial(run, w) for w in spaces]
            roots, depths, full = zip(
                *(run_stoppable(jobs, stop) if len(jobs) > 1 else [jobs[0]()]), strict=True
            )
            self._root, (*_, left, nodes) = roots[0], self.graph.use.item()
            deepest = max(deepest, *depths)
            if not self._root:
                self.clear()
            elif not (any(full) and self._make_room(stop)):
                return simulations - left, deepest

    def _make_room(self, stop: np.ndarray) -> bool:
        size = len(self.graph.nodes)
        if not self._collect(size, 0, stop):
            return False
        if fullness(self.graph) <= 0.5:
            return True
        if size < self._most:
            return self._collect(min(4 * size, self._most), 0, stop)
        return self._collect(size, visits_that_halve(self.graph), stop)

    def _collect(self, size: int, least: int, stop: np.ndarray) -> bool:
        spare, self._spare = self._spare, None
        spare = cleared(spare) if spare and len(spare.nodes) == size else None
        spare = spare or new_graph(size)
        moved = np.zeros(len(self.graph.nodes), np.int32)
        if finished := collect(self.graph, spare, self._root, least, moved, stop):
            self.graph, self._spare, self._root = spare, self.graph, 1
        return finished

    def compile(self) -> None:
        self._collect(self._first, 0, _NEVER)

    def best(self) -> Found:
        return self._found(self._ranked(self._root)[0])

    def moves(self) -> list[Found]:
        """The root's moves, the one to play first."""
        return [self._found(edge) for edge in self._ranked(self._root)]

    def _found(self, edge: tuple) -> Found:
        move, _, value, visits, child, _, proof = edge
        value = value if visits else self.graph.nodes["value"].item(self._root)
        plies = self.graph.nodes["plies"].item(child)
        score = proven_score(proof, plies) if proof else _score_for(value)
        return Found(move, visits, score, partial(self._line, edge))

    def _ranked(self, node: int) -> list[tuple]:
        """The quickest proven win first, and proven losses last. The others go by visits and value.

        The values of a leaf's search are exact enough to count for more than a few visits.
        """
        nodes = self.graph.nodes
        first, count, own = (nodes[name].item(node) for name in ("first", "count", "value"))
        weight = self._choice / _spread(own)

        def rank(edge: tuple) -> tuple[int, float]:
            _, prior, value, visits, child, _, proof = edge
            if proof in (WIN, LOSS):
                return 2 if proof == WIN else -1, proven_score(proof, nodes["plies"].item(child))
            return (1, math.log(visits) + weight * value) if visits else (0, prior)

        return sorted(self.graph.edges[first : first + count].tolist(), key=rank, reverse=True)

    def _line(self, edge: tuple) -> list[int]:
        line, fields = list[int](), dict(zip(EDGE.names or (), edge, strict=True))
        while len(line) < MAX_LINE and (fields["visits"] or not line):
            line.append(fields["move"])
            if not (fields["child"] and (replies := self._ranked(fields["child"]))):
                break
            fields = dict(zip(fields, replies[0], strict=True))
        return line
