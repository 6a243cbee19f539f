"""Every game by name: the one place in `bench` that knows which games exist."""

from __future__ import annotations

import os
import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from eeex import EEEX, EEEX_FIXED
from fairy import CHESS, VARIANTS, catalogue
from jurassic import JURASSIC
from search.definition import Definition, from_file
from search.inputs.errors import InputError, quoted, unknown
from search.inputs.settings import split_settings

if TYPE_CHECKING:
    from search.game.base import Game

GAMES: dict[str, Definition] = {game.name: game for game in (CHESS, EEEX, EEEX_FIXED, JURASSIC)}
CONTROL = CHESS.name
BASES = (CHESS.name, JURASSIC.name, *catalogue.BASES[1:])  # of game files
_DATA_FILES = (".toml", ".ini")
_FILE = re.compile(r"\s*(.*?\.(?:toml|ini)|[^+]*?\.py)(?=\s*([:+]|$))", re.IGNORECASE | re.DOTALL)


def make_game(spec: str) -> Game:
    """The game for a name or a file, then options after `:`, then mutators after `+`.

    A game file is read each time. The game's own `spec` holds its rules, and does not name it.
    """
    path, options, mutators = _parts(spec)
    if not path.lower().endswith(_DATA_FILES):
        return _make(spec)
    from bench.formats.game_file import read_game_file, read_variants_file
    from search.pieces.options import by_full_key

    if path.lower().endswith(".ini"):
        named = [options.pop(key) for key in list(options) if key.lower() == "variant"]
        base, values = read_variants_file(path, named[-1] if named else None)
    else:
        base, values = read_game_file(path, BASES)
    try:
        values = by_full_key(values.items()) | by_full_key(options.items())
        return _make(_definition(base).game(values, mutators).spec)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@cache
def _make(spec: str) -> Game:
    name, options, mutators = _parts(spec)
    return _definition(name).game(options, mutators)


def _parts(spec: str) -> tuple[str, dict[str, str], tuple[str, ...]]:
    name, rest = _split_name(spec)
    options, *mutators = (part.strip() for part in rest.removeprefix(":").split("+"))
    if not all(mutators):
        raise InputError(f"game {quoted(spec)} has a '+' with no mutator after it")
    return name, split_settings(options, may_be_empty=True), tuple(mutators)


def _split_name(spec: str) -> tuple[str, str]:
    """The game's name or path, and the rest. A path may itself hold a `:` or a `+`."""
    name = re.split("[:+]", spec)[0]
    if (file := _FILE.match(spec)) and not name.strip().lower().endswith(".py"):
        is_meant = "/" in name or ("=" not in file[1] and file[1].lower().endswith(_DATA_FILES))
        if is_meant or os.path.isfile(os.path.expanduser(file[1])):
            name = file[0]
    return name.strip(), spec[len(name) :].strip()


def _definition(name: str) -> Definition:
    if name.lower().endswith(".py"):
        return from_file(name)
    name, known = name.lower(), GAMES | VARIANTS
    if name in catalogue.LACKING:
        raise catalogue.refusal(name, catalogue.LACKING[name])
    if name not in known:
        raise unknown("game", name, [*GAMES, *catalogue.NAMES])
    return known[name]


def names_a_game(text: str) -> bool:
    """Whether a setting's value is a game, with or without mutators, and not a file."""
    name, *mutators = text.lower().split("+")
    return name.strip() in GAMES | VARIANTS and all(
        "." not in m or m.endswith(".py") for m in mutators
    )


def is_variant(spec: str) -> bool:
    """Whether a game's own spec is that of a variant, which needs none of a user's files."""
    head = spec.split("+")[0]
    return head != CONTROL and head.partition(":")[0] in VARIANTS and not runs_a_file(spec)


def runs_a_file(spec: str) -> bool:
    """Whether making a game would run someone's Python."""
    name, rest = _split_name(spec)
    return any(part.strip().lower().endswith(".py") for part in (name, *rest.split("+")[1:]))


def mutator_names() -> list[str]:
    return list(import_module("eeex.mutators.builtin").MUTATORS)
