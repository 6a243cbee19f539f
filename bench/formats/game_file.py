"""A game file: TOML that names a base game and what differs from it, or a variants.ini.

It is data, and never runs.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from bench.formats.text import line_error, read_lines, require_file
from fairy.catalogue import LACKING, refusal
from search.inputs.errors import InputError, quoted, unknown
from search.pieces.options import MAX_NAME_LENGTH, by_full_key, escaped

MAX_CHARACTERS = 100_000
MAX_LINES = 100_000
_DEEPEST = 3  # pieces.X.moves
# tomllib's memory grows with the square of a dotted key's parts.
MAX_KEY_PARTS = 100
_NEXT_PART = re.compile(r"""\.\s*[\w"'-]""")


def read_game_file(name: str, bases: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The base, and the file's keys as options. The base judges their names and values."""
    path, lines, size = require_file(name), list[str](), 0
    for number, line in read_lines(path):
        if len(_NEXT_PART.findall(line)) >= MAX_KEY_PARTS:
            cause = f"over {MAX_KEY_PARTS} parts are joined by dots, and a key has up to {_DEEPEST}"
            raise line_error(path, number, cause)
        lines.append(line)
        if (size := size + len(line) + 1) > MAX_CHARACTERS:
            raise InputError(f"{path}: a game file has at most {MAX_CHARACTERS:,} characters")
    try:
        options = by_full_key(_flat(tomllib.loads("\n".join(lines)), ()))
        if "base" not in options:
            raise InputError(f'base is missing: begin with base = "{bases[0]}" or "{bases[1]}"')
        if (base := options["base"].lower()) in LACKING:
            raise refusal(f"base {base}", LACKING[base])
        if base not in bases:
            raise unknown("base", options["base"], bases)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML: {error}") from None
    return options.pop("base").lower(), {"name": escaped(_title(path))} | options


def read_variants_file(name: str, variant: str | None) -> tuple[str, dict[str, str]]:
    """The base and the options of one section of a Fairy-Stockfish file."""
    from fairy.ini.translation import translate

    path = require_file(name)
    lines = list(islice(read_lines(path), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"{path}: a file of variants has at most {MAX_LINES:,} lines")
    try:
        return translate(lines, variant)
    except InputError as error:
        raise InputError(f"{path}{',' if str(error).startswith('line') else ':'} {error}") from None


def _flat(table: Mapping[str, Any], above: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        keys = (*above, name)
        key, of_pieces = ".".join(keys), keys[0].lower() == "pieces"
        if of_pieces and len(keys) < _DEEPEST:
            if not isinstance(value, dict) or (above and not value):
                raise InputError(f"{quoted(key)} must be a table with keys, such as [pieces.A]")
            yield from _flat(value, keys)
        elif isinstance(value, str | int):
            yield key, escaped(value)
        else:
            raise InputError(f"{quoted(key)} must be text, a whole number, true or false")


def _title(path: Path) -> str:
    return "".join(filter(str.isprintable, path.stem)).strip()[:MAX_NAME_LENGTH] or "game"
