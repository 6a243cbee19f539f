"""The definition of each family of games, for code that is given only a game.

A definition lists what is built on top of a game, so this layer knows it only by these methods.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from search.inputs.errors import InputError
from search.storage import reads


@runtime_checkable
class Declared(Protocol):
    def game(self, options: Mapping[str, str], mutators: tuple[str, ...]) -> Any: ...
    def presenter_for(self, game: Any) -> Any: ...
    def encoding_for(self, game: Any) -> Any: ...
    def picture(self, state: Any) -> str: ...
    def in_file(self, file: str) -> Any: ...


DECLARED: dict[str, Declared] = {}


def declared_for(game: Any) -> Declared:
    return declared(game.family)


def declared(family: str) -> Declared:
    """A family is a name that was declared, or the path of a user's file."""
    if family not in DECLARED:
        if not family.lower().endswith(".py"):
            raise InputError(f"the game {family} has no declared Definition")
        DECLARED[family] = _read(family)
    return DECLARED[family]


def remake(family: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Any:
    """How a game is unpickled."""
    return declared(family).game(options, mutators)


def _read(file: str) -> Declared:
    from search.compiler.user_code import load_module

    reads.watch()
    values = vars(load_module(Path(os.path.expanduser(file)), "game")).values()
    found = {v for v in values if not isinstance(v, type) and isinstance(v, Declared)}
    if len(found) != 1:
        raise InputError(f"{file} must define exactly one Definition, and defines {len(found)}")
    return found.pop().in_file(file)
