"""The variants that have names. Reading the names loads no compiler."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from search.inputs.errors import InputError

if TYPE_CHECKING:
    from fairy.variant import Variant

ROOT = "normal"
"""Chess under Fairy-Stockfish's conventions."""
_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_ENTRIES["mini"] = {"base": "minishogi"}
LACKING = {name: key for key, names in _ENTRIES.pop("lacking").items() for name in names.split()}
"""The variants of Fairy-Stockfish that are refused, each with a key that it needs."""
BASES = ("chess", *_ENTRIES)
NAMES = tuple(sorted(_ENTRIES.keys() - {ROOT, "fairy", "mini"}))
"""Without Fairy-Stockfish's three aliases."""


def refusal(name: str, key: str) -> InputError:
    return InputError(
        f"{name} cannot be played: it needs Fairy-Stockfish's {key}, which rexlab lacks"
    )


@cache
def variant_named(name: str) -> Variant:
    from fairy.options import configure
    from fairy.variant import Variant
    from search.pieces.options import escaped

    if name == "chess":
        return Variant()
    keys = dict(_ENTRIES[name])
    for letter, fields in keys.pop("pieces", {}).items():
        keys |= {f"{letter}.{field}": value for field, value in fields.items()}
    options = {key: escaped(value) for key, value in keys.items()}
    return configure(variant_named(keys["base"]), keys["base"], options)[0]
