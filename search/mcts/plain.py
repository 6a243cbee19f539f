"""The tree of plain UCT, and reading the best moves from it."""

import math
from functools import partial

import numpy as np

from search.game.base import Game
from search.game.codes import LOGIT_SCORE, LOSS, WIN
from search.game.state import State
from search.kernel.memory import allocate
from search.mcts.found import Found, proven_score
from search.mcts.tree import NODE, ROOT
from search.mcts.uct import simulate


class PlainUct:
    """Half of the `memory` is where the kept part of the tree is gathered between moves."""

    def __init__(self, game: Game, memory: int, exploration: float) -> None:
        nodes = memory // NODE.itemsize // 2
        self.tree, self._spare = np.split(allocate(2 * nodes, NODE, "`memory`"), 2)
        self._game, self._root, self._exploration = game, np.zeros(1, game.dtype), exploration
        self._keep = False

    def __setstate__(self, attributes: dict[str, object]) -> None:
        vars(self).update(attributes)
        self._game.adopt(self._root)

    def clear(self) -> None:
        self._keep = False

    def grow(
        self, rng: np.ndarray, state: State, simulations: int, stop: np.ndarray
    ) -> tuple[int, int]:
        """Returns the simulations that were made, and the greatest depth."""
        keep, self._keep = self._keep, True
        return simulate(
            self.tree, self._spare, self._root, state.packed, state.history, rng, stop,
            simulations, self._exploration, keep,
        )  # fmt: skip

    def best(self) -> Found:
        return self._found(self._ranked(ROOT)[0])

    def moves(self) -> list[Found]:
        """The root's moves, the one to play first."""
        return list(map(self._found, self._ranked(ROOT)))

    def _found(self, index: int) -> Found:
        node = self.tree[index]
        mean = max(-0.9999, min(0.9999, node["total"] / max(node["visits"], 1)))
        score = round(2 * LOGIT_SCORE * math.atanh(mean))
        score = proven_score(int(node["proof"]), int(node["plies"])) if node["proof"] else score
        return Found(int(node["move"]), int(node["visits"]), score, partial(self._line, index))

    def _ranked(self, index: int) -> list[int]:
        """The quickest proven win, then the most visited moves, and the slowest loss first."""
        first, count = (self.tree[name].item(index) for name in ("first", "children"))
        children = self.tree[first : first + count]
        ranks = children["visits"] + children["total"] / (2 * children["visits"] + 1)
        ranks = np.where(children["proof"] == WIN, 1e12 - children["plies"], ranks)
        ranks = np.where(children["proof"] == LOSS, children["plies"] - 1e12, ranks)
        return (first + np.argsort(-ranks, kind="stable")).tolist()

    def _line(self, index: int) -> list[int]:
        line = [index]
        while (replies := self._ranked(line[-1])) and self.tree["visits"][replies[0]]:
            line.append(replies[0])
        return self.tree["move"][line].tolist()
