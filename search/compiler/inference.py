"""Two shortcuts in numba's type inference, which would take most of a search's compile time.

They apply only to the functions in OURS, so a user's other numba code is compiled as ever.
"""

from typing import Any
from weakref import WeakSet

from numba import types
from numba.core.typeinfer import TypeInferer

OURS: WeakSet[Any] = WeakSet()

_from_partial, _resolve_call = TypeInferer.return_types_from_partial, TypeInferer.resolve_call
_OPERATORS: dict[tuple[Any, ...], Any] = {}


def _annotated_return_type(self: Any) -> Any:
    """numba would infer a whole function again at each of its recursive calls, in each round."""
    function = self.func_id.func
    if function in OURS and function.__annotations__.get("return") is int:
        return types.int64
    return _from_partial(self)


def _remembered_call(self: Any, callee: Any, arguments: Any, keywords: Any) -> Any:
    """numba would try every overload of `+` again at each `+` of two integers, in each round."""
    home = getattr(getattr(callee, "typing_key", None), "__module__", None)
    plain = all(isinstance(argument, types.Number | types.Boolean) for argument in arguments)
    if home != "_operator" or keywords or not plain or self.func_id.func not in OURS:
        return _resolve_call(self, callee, arguments, keywords)
    key = (callee, *arguments)
    if key not in _OPERATORS:
        _OPERATORS[key] = _resolve_call(self, callee, arguments, keywords)
    return _OPERATORS[key]


TypeInferer.return_types_from_partial = _annotated_return_type
TypeInferer.resolve_call = _remembered_call
