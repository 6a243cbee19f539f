"""Every game by name: the one place in `bench` that knows which games exist."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from search.errors import InputError, quoted, unknown
from search.settings import split_settings

if TYPE_CHECKING:
    from search.game import Game

# Each module offers `make(name, options, mutators)`.
GAMES = {
    "chess": "eeex.game",
    "eeex": "eeex.game",
    "eeex-fixed": "eeex.game",
    "jurassic": "jurassic.game",
}
CONTROL = "chess"


@cache
def make_game(spec: str) -> Game:
    """The game for a name, then options after `:`, then mutators after `+`."""
    head, *mutators = (part.strip() for part in spec.split("+"))
    name, _, options = head.partition(":")
    name = name.strip().lower()
    if name not in GAMES:
        raise unknown("game", name, GAMES)
    if not all(mutators):
        raise InputError(f"game {quoted(spec)} has a '+' with no mutator after it")
    return import_module(GAMES[name]).make(name, split_settings(options), tuple(mutators))


def names_a_game(text: str) -> bool:
    """Whether a setting's value is a game, with or without mutators, and not a file."""
    return text.split("+")[0].strip().lower() in GAMES and not text.endswith(".nnue")


def mutator_names() -> list[str]:
    return list(import_module("eeex.mutators.builtin").MUTATORS)
