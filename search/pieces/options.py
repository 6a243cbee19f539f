"""A game's rules as options: `files=6`, `V=W3` for a piece's moves, `T.armour=W` for its keys.

A game file is read into the same options. A game writes them back as its spec, which so holds all
of its rules, and needs no file to be made again.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from search.inputs.errors import InputError, quoted, unknown
from search.inputs.settings import Reader, integer
from search.pieces.betza import read_betza
from search.pieces.table import MAX_KINDS

MAX_NAME_LENGTH = 60
SMALLEST_BOARD = 4
_PIECE_KEY = re.compile(r"(?:pieces\.)?([^.]*)\.(.*)|(.)", re.IGNORECASE | re.DOTALL)
_RESERVED = re.compile(r"[%,+=;{}]")  # a spec, or a sweep, reads these as its own


def full_key(key: str) -> str:
    """The key as a game file has it, such as `pieces.V.moves` for `V`."""
    if not (piece := _PIECE_KEY.fullmatch(key)):
        return key.lower()
    letter, field = (piece[3], "moves") if piece[3] else (piece[1], piece[2].lower())
    return f"pieces.{letter.upper()}.{field}"


def by_full_key(options: Iterable[tuple[str, str]]) -> dict[str, str]:
    found = {}
    for key, value in options:
        if full_key(key) in found:
            raise InputError(f"{quoted(full_key(key))} is given twice")
        found[full_key(key)] = value
    return found


def read_options(
    base: str, options: Mapping[str, str], keys: Mapping[str, Reader], fields: Mapping[str, Reader]
) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The values of the top-level `keys`, and each piece's `fields` by its letter.

    Both have the keys of every base besides. A reader raises ValueError to say what it expected.
    """

    def same_base(text: str) -> None:
        if text.lower() != base:
            raise ValueError(f"this game's base is {base}")

    keys = {"base": same_base, "name": _name, "files": _extent, "ranks": _extent, **keys}
    fields = {"name": _name, "moves": _moves, **fields}
    values, pieces = dict[str, Any](), dict[str, dict[str, Any]]()
    for key, text in by_full_key(options.items()).items():
        readers, found, name, what = keys, values, key, f"{base} setting"
        if key.startswith("pieces."):
            _, letter, name = key.split(".", 2)
            if not re.fullmatch("[A-Z]", letter):
                raise InputError(f"{quoted(key)}: a piece is named by one letter from A to Z")
            readers, found, what = fields, pieces.setdefault(letter, {}), f"key of pieces.{letter}"
        if name not in readers:
            raise unknown(what, name, readers)
        try:
            found[name] = readers[name](unquote(text))
        except ValueError as error:
            raise InputError(f"{base} setting {key}={quoted(unquote(text))}: {error}") from None
    values.pop("base", None)
    return values, pieces


def check_kinds(base_letters: str, pieces: Mapping[str, Mapping[str, Any]]) -> str:
    """The letters of a game's kinds: the base's, and then the new ones."""
    added = sorted(pieces.keys() - set(base_letters))
    for letter in added:
        if "moves" not in pieces[letter]:
            raise InputError(f"pieces.{letter}.moves is missing: a new piece needs its moves")
    if (count := len(base_letters) + len(added)) > MAX_KINDS:
        raise InputError(
            f"pieces: a game has at most {MAX_KINDS} kinds, and this has {count} with the base's "
            f"{base_letters}. Give one of those letters other moves instead of adding a piece."
        )
    return base_letters + "".join(added)


def letters(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{0,64}", text):
        raise ValueError("expected the letters of pieces")
    return text.upper()


def between(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not low <= integer(text) <= high:
            raise ValueError(f"expected a number from {low} to {high}")
        return integer(text)

    return read


def one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"expected one of {', '.join(map(repr, choices))}")
        return text.lower()

    return read


def escaped(value: object) -> str:
    """A value as an option's text."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return _RESERVED.sub(lambda reserved: quote(reserved[0]), text)


def write_spec(base: str, options: Mapping[str, object]) -> str:
    written = ",".join(f"{key}={escaped(value)}" for key, value in options.items())
    return f"{base}:{written}" if written else base


def changed_fields(letter: str, piece: Any, usual: Any) -> dict[str, object]:
    """The options for all in which one piece's named tuple differs from another's."""
    return {
        letter if field == "moves" else f"{letter}.{field}": value
        for field, value in piece._asdict().items()
        if value != getattr(usual, field)
    }


def _name(text: str) -> str:
    if not (text.strip() and text.isprintable() and len(text) <= MAX_NAME_LENGTH):
        raise ValueError(f"a name is 1 to {MAX_NAME_LENGTH} characters on one line")
    if {"{", "}"} & set(text):
        raise ValueError("a name cannot hold braces")
    return " ".join(text.split())


def _extent(text: str) -> int:
    if not SMALLEST_BOARD <= integer(text) <= 8:
        raise ValueError(f"a board is from {SMALLEST_BOARD} to 8 squares each way")
    return integer(text)


def _moves(text: str) -> str:
    if read_betza(text.strip(), initial=True) or "e" in text:
        raise ValueError("this base has no first moves (i) and no capture en passant (e)")
    return text.strip()
