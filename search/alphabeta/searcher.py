"""What `alphabeta` and `mcts` share: constants, a plug-in, a table, and memory for each thread."""

import os
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from search.alphabeta.constants import CONSTANTS
from search.alphabeta.pruning import assumptions_of
from search.alphabeta.seams import SEAMS
from search.alphabeta.table import new_table
from search.alphabeta.workspace import LEARNT, workspace_type
from search.bots.engine import Engine
from search.bots.plugin import Constant, load_plugin
from search.game.base import Game
from search.inputs.arguments import whole
from search.inputs.errors import within
from search.inputs.settings import Reader, integer, number, read_settings
from search.kernel.memory import allocate
from search.mcts.constants import CONSTANTS as MCTS_CONSTANTS

MAX_THREADS = 256
DEFAULT_HASH, MAX_HASH = 16, 16_384  # megabytes
TABLE_BYTES_PER_NODE = 128  # under a node limit: room for a few moves, and quick to clear


class Searcher(Engine):
    """`nodes` is about how many a move will take."""

    own_constants: ClassVar[Mapping[str, Constant]] = CONSTANTS
    seams: ClassVar[Collection[Any]] = SEAMS
    search_readers: ClassVar[Mapping[str, Reader]] = {
        **Engine.timed_readers,
        **Engine.readers,
        "threads": integer,
        "hash": integer,
        "plugin": str,
    }

    def __init__(
        self,
        nodes: int,
        techniques: int,
        threads: int = 1,
        hash: int | None = None,
        plugin: str | os.PathLike[str] | None = None,
        **common: Any,
    ) -> None:
        self._plugin_file = plugin
        self.known_constants = self._constants_with(plugin)
        """Its own, and then its plug-in's."""
        self._given = {
            name: _checked(name, common.pop(name), constant)
            for name, constant in self.known_constants.items()
            if name in common
        }
        super().__init__(**common)
        self._threads, self._techniques = whole("threads", threads, 1, MAX_THREADS), techniques
        self._table_bytes = min(DEFAULT_HASH << 20, TABLE_BYTES_PER_NODE * max(nodes, 1000))
        if hash is not None:
            within("hash", hash, 1, MAX_HASH)
            self._table_bytes = hash << 20

    @classmethod
    def _constants_with(cls, plugin: str | os.PathLike[str] | None) -> dict[str, Constant]:
        taken = {*cls.readers, *cls.own_constants, *CONSTANTS, "name"}
        return {**cls.own_constants, **load_plugin(plugin, cls.seams, taken).constants}

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        plugin = next((text for key, text in settings.items() if key.lower() == "plugin"), None)
        constants = cls._constants_with(plugin).items()
        numbers = {name: integer if known.is_whole else number for name, known in constants}
        return cls(**read_settings(cls.kind, settings, {**cls.readers, **numbers, "name": str}))

    def constants(self, game: Game) -> dict[str, float]:
        """The value that each constant has in a game: as given, or else the game's default."""
        return self._values(game, self.known_constants)

    def _values(self, game: Game, known: Mapping[str, Constant]) -> dict[str, float]:
        chosen = {**self._suited(game), **self._given}
        return {name: chosen.get(name, each.default) for name, each in known.items()}

    def _suited(self, game: Game) -> Mapping[str, float]:
        return game.evaluation.bot_settings

    def _set_up(self, game: Game) -> None:
        plugin = load_plugin(self._plugin_file, self.seams, ())
        # Both searches get one type of workspace, so that numba reads their shared code once.
        known = {**CONSTANTS, **MCTS_CONSTANTS, **self.known_constants}
        values = self._values(game, known)
        kinds = [(name, "i8" if each.is_whole else "f8") for name, each in known.items()]
        constants = np.dtype(kinds, align=True)
        dtype = workspace_type(game.dtype, self._evaluation.dtype, constants, plugin)
        self._table, self._own_tables = new_table(self._table_bytes), plugin.tables
        self._spaces = [allocate(1, dtype, "a thread") for _ in range(self._threads)]
        for work in self._spaces:
            self._evaluation.fill(work["evaluator"])
            work["constants"] = tuple(values.values())
            work["techniques"] = self._techniques
            work["assumptions"] = assumptions_of(self._techniques)

    def _evaluators(self) -> list[np.ndarray]:
        return [work["evaluator"] for work in self._spaces]

    def _forget(self) -> None:
        self._table.fill(0)
        self._age = 0
        for work in self._spaces:
            for field in LEARNT:
                work[field] = 0
            for name, first in self._own_tables.items():
                work["tables"][name] = first


def _checked(name: str, value: float, constant: Constant) -> float:
    if constant.is_whole:
        return whole(name, value, int(constant.low), int(constant.high))
    within(name, value, constant.low, constant.high)
    return value
