"""A hash of the values that numba freezes into compiled code.

The same source can give other code: a function may close over a game's option, or read an array
that its module loaded from a file.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def frozen_digest(values: Iterable[Any]) -> str:
    """Follows functions to the globals and closed-over variables that they name."""
    digest, seen, waiting = hashlib.sha256(), set[int](), list(values)
    while waiting:
        value = waiting.pop()
        function = getattr(value, "py_func", value)
        if isinstance(value, np.ndarray):
            digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        elif isinstance(value, int | float | str | bytes | np.generic | None):
            digest.update(f"{value!r},".encode())
        elif isinstance(value, tuple):
            digest.update(f"({len(value)}".encode())
            waiting += value
        elif isinstance(function, FunctionType):
            digest.update(function.__qualname__.encode())
            if id(function) not in seen:
                seen.add(id(function))
                waiting += _named_by(function)
    return digest.hexdigest()[:8]


def _named_by(function: FunctionType) -> Iterator[Any]:
    names = list(dict.fromkeys(_names(function.__code__)))
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is still empty
            found.append(cell.cell_contents)
    for value in (*found, function.__defaults__):
        if isinstance(value, ModuleType):  # its other members can be told from its source
            yield from (v for n in names if isinstance(v := vars(value).get(n), np.ndarray))
        elif not isinstance(value, FunctionType):  # compiled code can call only compiled code
            yield value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
