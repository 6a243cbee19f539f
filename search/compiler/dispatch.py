"""How one algorithm reaches each game's code: by the type of the position, at compile time."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numba import typeof, types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

from search.compiler.frozen import frozen_digest
from search.compiler.jit import Function, Helper, inline
from search.compiler.sources import source_digest

# Every position has these. `end` is the ending that the last move brought about at once, if any.
COMMON_FIELDS = [("key", "i8"), ("clock", "i4"), ("number", "i4"), ("end", "u1"), ("side", "u1")]

_SUPPLIED: dict[str, Mapping[Callable[..., Any], Any]] = {}
_DEFAULTS: dict[Callable[..., Any], Any] = {}


def register(
    name: str,
    fields: list[Any],
    sources: Iterable[Path],
    functions: Mapping[Callable[..., Any], Any],
) -> np.dtype:
    """Make a game's record type, and give each `dispatched` function its helper or constant."""
    return tagged_type(name, [*fields, *COMMON_FIELDS], sources, functions)


def tagged_type(
    name: str,
    fields: list[Any],
    sources: Iterable[Path],
    functions: Mapping[Callable[..., Any], Any],
) -> np.dtype:
    """A record type that brings its own `dispatched` functions.

    The last field's name tags the type with `name` and a hash of its `sources`, their imports and
    the values that its functions read, so that no kernel that was compiled from others is loaded.
    """
    tag = f"{name}#{source_digest(sources)}{frozen_digest(functions.values())}"
    _SUPPLIED[tag] = functions
    return np.dtype([*fields, (tag, "u1")], align=True)


def optional(default: Function) -> Function:
    """Declare a function that a game may supply. For one that does not, the body serves."""
    _DEFAULTS[default] = inline(default)
    return dispatched(default)


def dispatched(stub: Function) -> Function:
    """Declare a function that each game supplies. Its first argument is a position."""

    def supplied(record: Any) -> Any:
        return {**_DEFAULTS, **_SUPPLIED[list(record.fields)[-1]]}[stub]

    class Template(AbstractTemplate):
        key = stub

        def generic(self, args: Any, kws: Any) -> Any:
            target = supplied(args[0])
            if isinstance(target, Helper):
                return typeof(target).get_call_type(self.context, args, kws)
            return signature(typeof(target), *args)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        target = supplied(call.args[0])
        if isinstance(target, Helper):
            return context.get_function(typeof(target), call)(builder, args)
        return context.get_constant(call.return_type, target)

    infer_global(stub, types.Function(Template))
    lower_builtin(stub, types.VarArg(types.Any))(lower)
    return stub
