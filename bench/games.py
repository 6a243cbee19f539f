"""Every game by name: the one place in `bench` that knows which games exist."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from eeex import CHESS, EEEX, EEEX_FIXED
from jurassic import JURASSIC
from search.definition import Definition, from_file, from_module
from search.inputs.errors import InputError, quoted, unknown
from search.inputs.settings import split_settings

if TYPE_CHECKING:
    from search.game.base import Game

GAMES: dict[str, Definition | str] = {
    game.name: game for game in (CHESS, EEEX, EEEX_FIXED, JURASSIC)
}
CONTROL = CHESS.name


@cache
def make_game(spec: str) -> Game:
    """The game for a name or a Python file, then options after `:`, then mutators after `+`."""
    head, *mutators = (part.strip() for part in spec.split("+"))
    name, _, options = (part.strip() for part in head.partition(":"))
    if not all(mutators):
        raise InputError(f"game {quoted(spec)} has a '+' with no mutator after it")
    return _definition(name).game(split_settings(options), tuple(mutators))


def _definition(name: str) -> Definition:
    if name.lower().endswith(".py"):
        return from_file(name)
    if name.lower() not in GAMES:
        raise unknown("game", name.lower(), GAMES)
    found = GAMES[name.lower()]
    return from_module(name.lower(), found) if isinstance(found, str) else found


def names_a_game(text: str) -> bool:
    """Whether a setting's value is a game, with or without mutators, and not a file."""
    name, *mutators = text.lower().split("+")
    return name.strip() in GAMES and all("." not in m or m.endswith(".py") for m in mutators)


def mutator_names() -> list[str]:
    return list(import_module("eeex.mutators.builtin").MUTATORS)
