"""A user's heuristics for a search: `plugin=FILE.py`."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from inspect import isfunction
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types

from search.compiler.dispatch import optional
from search.compiler.jit import Function
from search.compiler.user_code import checked_helper, declared_tables, load_module
from search.inputs.errors import InputError, unknown

_RETURNS = {
    bool: (types.Boolean, "True or False"),
    int: (types.Integer, "a whole number"),
    float: (types.Number, "a number"),
    None: (types.NoneType, "nothing"),
}


class Constant(NamedTuple):
    """A setting that compiled code reads as it runs. It is whole if its default is."""

    default: float
    low: float
    high: float
    meaning: str = ""

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)


def seam(built_in: Function) -> Function:
    """Where a search calls a heuristic: the plug-in's function of that name, or else this one."""
    written = built_in.py_func  # type: ignore[attr-defined]
    twin: Any = FunctionType(written.__code__, written.__globals__)
    twin.__annotations__ = written.__annotations__
    return optional(twin)


@dataclass(frozen=True, eq=False)
class Plugin:
    """What a file declares. `functions` holds its compiled helper for each seam that it names."""

    files: tuple[Path, ...] = ()
    functions: Mapping[Callable[..., Any], Any] = field(default_factory=dict)
    constants: Mapping[str, Constant] = field(default_factory=dict)
    tables: Mapping[str, np.ndarray] = field(default_factory=dict)


NO_PLUGIN = Plugin()


def load_plugin(
    file: str | os.PathLike[str] | None, seams: Collection[Any], taken: Collection[str]
) -> Plugin:
    """`taken` are the names of the bot's own settings. This compiles nothing."""
    if file is None:
        return NO_PLUGIN
    path = Path(os.path.expanduser(file))
    plugin = _read(load_module(path, "plugin"), path, tuple(seams))
    for name in plugin.constants.keys() & set(taken):
        raise InputError(f"{path}: the bot has a setting `{name}` already, so rename the constant")
    return plugin


@cache
def _read(module: ModuleType, path: Path, seams: tuple[Any, ...]) -> Plugin:
    named, functions = {each.__name__: each for each in seams}, {}
    for name, value in vars(module).items():
        written = getattr(value, "py_func", value)
        if not isfunction(written) or written.__module__ != module.__name__:
            continue
        if name in named:
            returns = _RETURNS[named[name].__annotations__["return"]]
            functions[named[name]] = checked_helper(value, f"`{name}`", *returns)
        elif written is value and not name.startswith("_"):
            advice = "A function that only helps another needs @inline."
            raise InputError(f"{path}: {unknown('heuristic', name, named)}\n{advice}")
    if not functions:
        raise InputError(f"{path} defines none of this bot's heuristics: {', '.join(named)}")
    constants = _constants(getattr(module, "CONSTANTS", {}), path)
    return Plugin((path,), functions, constants, declared_tables(module, path))


def _constants(declared: Any, path: Path) -> dict[str, Constant]:
    try:
        found = {name: Constant(*given) for name, given in declared.items()}
        named = all(name.isidentifier() and name == name.lower() for name in found)
        if named and all(-1e15 <= c.low <= c.default <= c.high <= 1e15 for c in found.values()):
            return found
    except (AttributeError, TypeError):
        pass
    raise InputError(
        f"{path}: CONSTANTS must give each lowercase name its default, lowest and highest value, "
        'as in {"margin": (90, 0, 300)}'
    )
