"""From a bot's `eval=`, `net=` and `weights=` to the evaluator that its kernels read."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from search.evaluation.evaluator import BUILT_IN, FULL_TRUST
from search.evaluation.installed import installed_policy, installed_value
from search.evaluation.linear import packed_weights
from search.evaluation.network import Network, network_for, shipped_network
from search.evaluation.nnue import FRAMES
from search.evaluation.own import own_evaluation
from search.evaluation.weights import SOURCES, weights_for
from search.game.base import Game
from search.inputs.errors import InputError, unknown
from search.kernel.memory import allocate


@dataclass(frozen=True, eq=False)
class Loaded:
    """An evaluation that has been read and checked for a game."""

    dtype: np.dtype
    cells: int
    """The bits of the game's bitboards."""
    weights: np.ndarray
    """The linear weights, packed. With a network, they are those that it adds to."""
    network: Network | None = None
    with_policy: bool = True
    tables: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Those of a user's own evaluation."""

    def without_policy(self) -> "Loaded":
        return replace(self, with_policy=False)

    def evaluator(self) -> np.ndarray:
        """An array of one record, for `static_score`. It is valid as long as this lives."""
        evaluator = allocate(1, self.dtype, "the evaluation")
        self.fill(evaluator)
        return evaluator

    def fill(self, evaluator: np.ndarray) -> None:
        """Write it into a zeroed array of one record of `dtype`."""
        if self.dtype == BUILT_IN:
            evaluator["weights"][0, : len(self.weights)] = self.weights
            evaluator["trust"] = FULL_TRUST
        if network := self.network:
            empty = np.tile(network.tables["bias"], 2 * FRAMES)
            evaluator["accumulators"][0, : empty.size], evaluator["hidden"] = empty, network.hidden
            evaluator["trust"] = network.tables["trust"] if network.linear else 0
        for name, table in self.tables.items():
            evaluator["tables"][name] = table
        self.attach(evaluator)

    def attach(self, evaluator: np.ndarray) -> None:
        """Give it the addresses of the weights. They hold in this process, while this lives."""
        policy = installed_policy(self.network if self.with_policy else None, self.cells)
        evaluator["policy"] = policy.ctypes.data
        if self.network:
            evaluator["network"] = installed_value(self.network).ctypes.data


@dataclass(frozen=True, eq=False)
class EvaluationChoice:
    """With nothing given, the game's network is used, or its tuned weights if it has none."""

    source: str | None = None
    weights: str | np.ndarray | None = None
    net: str | os.PathLike[str] | Network | None = None

    def __post_init__(self) -> None:
        source = self.source
        if source not in (None, "net", *SOURCES) and not self._is_own:
            raise unknown("eval", str(source), ("net", *SOURCES, "FILE.py"))
        if self.weights is not None and self.net is not None:
            raise InputError("give either net=FILE or weights=FILE, not both")
        if self.weights is not None and source not in (None, "tuned") and not self._is_own:
            raise InputError(f"give either eval={source} or weights=FILE, not both")
        if self.net is not None and source not in (None, "net"):
            raise InputError(f"give either eval={source} or net=FILE, not both")

    @property
    def _is_own(self) -> bool:
        return str(self.source).lower().endswith(".py")

    def load(self, game: Game) -> Loaded:
        """Raises InputError if it is not for this game. Compiles nothing."""
        if self._is_own:
            file = None if self.weights is None else Path(os.path.expanduser(str(self.weights)))
            dtype, tables = own_evaluation(Path(os.path.expanduser(str(self.source))), file)
            return Loaded(dtype, game.size.cells, np.zeros(0, np.int64), tables=tables)
        weights = packed_weights(self.linear(game))
        if network := self._network(game):
            weights = packed_weights(network.linear_weights(game))
        return Loaded(BUILT_IN, game.size.cells, weights, network)

    def linear(self, game: Game) -> np.ndarray:
        if not isinstance(self.weights, np.ndarray):
            return weights_for(game, "rules" if self.source == "rules" else "tuned", self.weights)
        if self.weights.shape != game.evaluation.from_rules.shape:
            raise InputError(f"weights of shape {self.weights.shape} are not those of {game.spec}")
        return self.weights

    def _network(self, game: Game) -> Network | None:
        if isinstance(self.net, Network):
            return self.net.lent_to(game, "this")
        if self.net is not None:
            return network_for(game, self.net)
        by_default = self.source is None and self.weights is None and game.evaluation.network_file
        return shipped_network(game) if by_default or self.source == "net" else None
