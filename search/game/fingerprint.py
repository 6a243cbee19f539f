"""A fingerprint of the rules that a user wrote in Python, to tell them from others of that name.

It covers the given functions, and all the functions and constants that these use. Comments,
docstrings, annotations, layout, a file's place and whatever else it holds do not count. Nor does
rexlab's own code, so a fingerprint outlasts a release.
"""

import ast
import dataclasses
import linecache
from collections.abc import Iterator, Mapping
from hashlib import sha256
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from search.compiler.packages import our_packages
from search.compiler.user_code import SOURCE
from search.game.base import Game

MARK = " #"
"""What parts a variant's name from its fingerprint."""

# What a network has learnt. The other parts of `Rules` serve only speed and the linear weights.
_RULES_OF_PLAY = (
    *("planes", "all_moves", "play", "derive", "safe_moves", "stuck"),
    *("dead", "in_check", "draws_apply", "repetitions", "ruling"),
)
_Function = ast.FunctionDef | ast.Lambda


def fingerprint(*parts: Any) -> str:
    """Of a dataclass, only the fields that differ from their defaults count."""
    return sha256("\n".join(_words(parts, [])).encode()).hexdigest()[:12]


def mark_variant(game: Game, options: Mapping[str, str]) -> None:
    """Add the fingerprint of its rules and options to the variant of a game in a user's file."""
    parts = [(name, getattr(game.rules, name)) for name in _RULES_OF_PLAY]
    mark = fingerprint([part for part in parts if part[1] is not None], sorted(options.items()))
    variant = f"{game.evaluation.variant or game.name}{MARK}{mark}"
    vars(game)["evaluation"] = dataclasses.replace(game.evaluation, variant=variant)


def _words(value: Any, met: list[Any]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        yield from _function_words(value, met)
    elif isinstance(value, np.ndarray | np.generic):
        yield repr(value.tolist())
    elif isinstance(value, str | bytes | int | float | None):
        yield repr(value)
    elif isinstance(value, Mapping):
        yield from _words(list(value.items()), met)
    elif isinstance(value, tuple | list):
        yield str(len(value))
        for item in value:
            yield from _words(item, met)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        for field in dataclasses.fields(value):
            given = getattr(value, field.name)
            if type(given) is not type(field.default) or given != field.default:
                yield from _words((field.name, given), met)


def _function_words(function: FunctionType, met: list[Any]) -> Iterator[str]:
    if function in met or _is_ours(function.__module__):
        yield function.__name__
        return
    met.append(function)
    code = function.__code__
    if not (source := function.__globals__.get(SOURCE)):
        linecache.checkcache(code.co_filename)
        source = "".join(linecache.getlines(code.co_filename))
    module = ast.parse(source)
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    scope = function.__globals__ | dict(zip(code.co_freevars, cells, strict=True))
    for node in ast.walk(module):
        if isinstance(node, ast.ImportFrom) and _is_ours(node.module):
            for alias in node.names:
                scope.pop(alias.asname or alias.name, None)
    yield from _words(function.__defaults__, met)
    for found in ast.walk(module):
        if isinstance(found, _Function) and _first_line(found) == code.co_firstlineno:
            yield from (argument.arg for argument in found.args.args)
            body = found.body if isinstance(found.body, list) else [found.body]
            for statement in body:
                yield from _code_words(statement, scope, met)


def _code_words(node: Any, scope: Mapping[str, Any], met: list[Any]) -> Iterator[str]:
    """A syntax tree, and after each name what it stands for."""
    if isinstance(node, list):
        for item in node:
            yield from _code_words(item, scope, met)
        yield "end"
    elif not isinstance(node, ast.AST):
        yield repr(node)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield type(node).__name__
        for name, part in ast.iter_fields(node):
            # Later versions of Python add fields, which are empty in code that was valid before.
            if part not in (None, []) and name not in ("annotation", "returns"):
                yield from _code_words(part, scope, met)
        if (named := _named(node, scope)) is not None:
            yield from _words(named, met)


def _named(node: ast.AST, scope: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return scope.get(node.id)
    owner = _named(node.value, scope) if isinstance(node, ast.Attribute) else None
    if isinstance(owner, ModuleType) and _is_ours(owner.__name__):
        return None
    return None if owner is None else getattr(owner, getattr(node, "attr", ""), None)


def _first_line(function: _Function) -> int:
    return min(node.lineno for node in (function, *getattr(function, "decorator_list", ())))


def _is_ours(module: str | None) -> bool:
    return str(module).partition(".")[0] in (*our_packages(), "numba", "numpy")
