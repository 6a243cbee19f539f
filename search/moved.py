"""The earlier names of modules. Programs and pickles that use them keep working."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "search.arguments": "search.inputs.arguments",
    "search.baselines": "search.bots.baselines",
    "search.board": "search.game.board",
    "search.bot": "search.bots.base",
    "search.counting": "search.game.perft",
    "search.engine": "search.bots.engine",
    "search.errors": "search.inputs.errors",
    "search.features": "search.evaluation.quiet",
    "search.kernel.cache": "search.compiler.cache",
    "search.kernel.codes": "search.game.codes",
    "search.kernel.dispatch": "search.compiler.dispatch",
    "search.kernel.jit": "search.compiler.jit",
    "search.kernel.judge": "search.game.judge",
    "search.kernel.looks": "search.comparison.hooks",
    "search.kernel.rules": "search.game.rules",
    "search.kernel.turn": "search.game.turn",
    "search.settings": "search.inputs.settings",
    "search.state": "search.game.state",
    "search.stopping": "search.kernel.stopping",
    "search.weights": "search.evaluation.weights",
}


class _Finder:
    """Answers the import of an earlier name with the module that has taken its place."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def keep_old_names() -> None:
    sys.meta_path.append(_Finder())
