"""Each family of rules is compiled on its own, for the first game that uses it.

The kernels call its `linked` functions through addresses in the game's table. So all variants share
one search, and none compiles a family that it lacks.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, get_args, get_origin

import numpy as np
from numba import types
from numba.extending import intrinsic

from search.compiler.addresses import address_of, call_by_address
from search.compiler.jit import Array, Bitboard, Function, Record, helper, kernel
from search.compiler.symbols import title_of
from search.kernel.grid import bitboard_type

LINKED: dict[str, dict[str, Any]] = defaultdict(dict)
"""By family, the helper that each of its fields in the table points to."""


def linked(function: Function) -> Function:
    """A family's function of a table, a position and more, whose annotations give its types.

    In a game without the family it does nothing, and returns zeros, or its `n` for a list's end.
    """
    LINKED[function.__module__][title_of(function)] = helper(function)
    notes = function.__annotations__
    kept = list(notes).index("n") if "n" in notes and notes["return"] is int else None
    return call_by_address(function, title_of(function), _typing(function), kept)


def _typing(function: Callable[..., Any]) -> Callable[[Any, Any], Any]:
    def typed(table: Any, state: Any) -> Any:
        known = {Record: state, Bitboard: bitboard_type(state), Array: types.int32[::1]}
        known |= {int: types.int64, bool: types.boolean, None: types.none}

        def type_of(note: Any) -> Any:
            is_tuple = get_origin(note) is tuple
            return types.Tuple(list(map(type_of, get_args(note)))) if is_tuple else known[note]

        _, *arguments, result = map(type_of, function.__annotations__.values())
        return result(table, *arguments)

    return typed


@cache
def addresses(family: ModuleType, table: np.dtype, state: np.dtype) -> dict[str, int]:
    """A family's fields of the table, for the positions of one type."""
    helpers = LINKED[family.__name__]

    def addresses_of(typing: Any, table: Any, state: Any) -> Any:
        def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
            calls = ((each, _typing(each.py_func)(table, state)) for each in helpers.values())
            found = [address_of(context, builder, *each) for each in calls]
            return context.make_tuple(builder, call.return_type, found)

        return types.UniTuple(types.int64, len(helpers))(table, state), emit

    compiled = intrinsic(addresses_of)

    def rules(tables: Array, packed: Array) -> tuple[int, ...]:
        return compiled(tables[0], packed[0])

    rules.__module__ = family.__name__  # which names it in the cache
    found = kernel(rules)(np.zeros(1, table), np.zeros(1, state))
    return dict(zip(helpers, found, strict=True))
