"""A guided search of one game, which keeps its tree and evaluates several leaves at once."""

from dataclasses import replace
from itertools import groupby
from time import perf_counter

import numpy as np

from search.bots.base import require_turn
from search.bots.locking import exclusive
from search.compiler.jit import Array, kernel
from search.encoding.coder import MAX_LEGAL
from search.game.base import Game
from search.game.state import State
from search.kernel.memory import allocate
from search.mcts import leaves, puct, reuse
from search.mcts.guidance import Guidance
from search.mcts.guided import NODES_PER_SIMULATION, Evaluator, GuidedSearch, Space
from search.mcts.roots import Roots, halving_schedule
from search.mcts.tree import NODE, ROOT, clear

TIMED_NODES = 1 << 23  # in the tree of a search that only time limits
KEPT_SEARCHES = 4  # otherwise it has room for so many searches
BATCH_SHARE = 4  # PUCT's batch is at most one part in this many of the visits so far


class BatchedSearch(GuidedSearch):
    """Leaves that are on their way to the evaluator count as lost, so that the next differs."""

    def __init__(
        self, game: Game, evaluate: Evaluator, guidance: Guidance, batch: int, keeps: bool
    ) -> None:
        super().__init__(game, evaluate, guidance)
        self._batch, self._keeps, self._last = batch, keeps, b""
        self._rows = self._allocate(batch, 1)
        self._old_root = np.zeros(1, game.dtype)

    def forget(self) -> None:
        self._last = b""

    @exclusive
    def search(
        self, state: State, simulations: int | None, seconds: float | None
    ) -> tuple[int, float, int]:
        """The move's code, its value and the simulations made. Either limit may be None.

        Sequential halving must know its budget, so without `simulations` the root goes by PUCT.
        """
        require_turn(state)
        deadline = perf_counter() + (np.inf if seconds is None else seconds)
        guidance = self._guidance if simulations else replace(self._guidance, root="puct")
        records, space = self._plant(state, simulations)
        tree, made = space.trees[0], 0
        if not tree["children"][ROOT]:
            space.depths[:] = 0
            self._evaluate_leaves(records[:1], space)
        roots = Roots(space.trees, np.arange(MAX_LEGAL)[None], guidance, self._rng)
        rounds = list[tuple[int, int]]()
        if simulations and guidance.root == "gumbel":
            moves = min(tree["children"][ROOT], guidance.considered)
            dues = halving_schedule(simulations, guidance.considered)[:, moves]
            rounds = [(due, len(list(same))) for due, same in groupby(dues.tolist())]
        taken = 0.0
        while not tree["proof"][ROOT] and made < (simulations or np.inf):
            if made and perf_counter() + taken > deadline:
                break
            began = perf_counter()
            due, wanted = rounds[0] if rounds else (0, 1 + tree["visits"][ROOT] // BATCH_SHARE)
            size = min(wanted, self._batch, (simulations or self._batch + made) - made)
            chosen = puct.select_several(
                tree, space.paths[:size], space.depths, roots.draws, roots.earlier, due,
                float(guidance.c), float(guidance.value_scale),
            )  # fmt: skip
            self._evaluate_leaves(records[:size], space)
            rounds[:1] = [(due, wanted - chosen)] if rounds and wanted > chosen else []
            made, taken = made + chosen, perf_counter() - began
        found = roots.conclude()
        return tree["move"].item(ROOT + 1 + found.actions[0]), found.values.item(), made

    def _plant(self, state: State, simulations: int | None) -> tuple[np.ndarray, Space]:
        """A row for each leaf of a batch, and one tree for them all."""
        nodes = 1 + MAX_LEGAL + KEPT_SEARCHES * NODES_PER_SIMULATION * (simulations or TIMED_NODES)
        if self._rows.trees.shape[1] < min(nodes, TIMED_NODES):
            trees = allocate(2 * min(nodes, TIMED_NODES), NODE, "the tree").reshape(2, -1)
            self._rows, self._spare = self._rows._replace(trees=trees[:1]), trees[1]
            self.forget()
        space, (records, known, known_last) = self._rows, self._positions([state])
        leaves.plant(space.trees[:0], known, known_last, space.keys[:1], space.last)
        space.keys[1:], space.last[1:] = space.keys[0], space.last[0]
        keep = self._keeps and reuse.follows(self._last, state.history)
        _move_root(space.trees[0], self._spare, self._old_root, records, keep)
        self._last, self._old_root[:] = state.history, records
        return np.repeat(records, self._batch), space


@kernel
def _move_root(tree: Array, spare: Array, old_root: Array, root: Array, keep: bool) -> None:
    reuse.reroot(tree, spare, reuse.find(tree, old_root[0], root[0]) if keep else reuse.NOWHERE)
    if not tree[ROOT].children:
        clear(tree, ROOT, 0)
