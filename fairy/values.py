"""The types of a key's value. Each is annotated with its reader, which raises ValueError."""

import re
from collections.abc import Callable
from itertools import product
from string import ascii_lowercase
from typing import Annotated, Literal

from search.game.board import LARGEST, Size
from search.inputs.settings import integer
from search.pieces.betza import read_betza

ANY = "*"
SHUFFLES = 960

Places = frozenset[tuple[int, int]]
"""Files and ranks, counted from 0. Those that lie off a game's board count for nothing."""


def places(size: Size) -> Places:
    return frozenset(product(range(size.files), range(size.ranks)))


EVERYWHERE, NOWHERE = places(LARGEST), Places()


def read_region(text: str) -> Places:
    found = set[tuple[int, int]]()
    for word in text.lower().split():
        part = re.fullmatch(r"([a-l*])(10|[1-9*])", ANY * 2 if word == ANY else word)
        if part:
            found |= {
                (file, rank)
                for file, rank in EVERYWHERE
                if part[1] in (ANY, ascii_lowercase[file]) and part[2] in (ANY, str(rank + 1))
            }
        elif word != "-":
            raise ValueError("expected squares such as d4, ranks such as *8 or files such as a*")
    return frozenset(found)


def write_region(region: Places, size: Size) -> str:
    """The shortest common spelling of the part that is on the board."""
    if region >= places(size):
        return ANY
    words = []
    for rank in range(size.ranks):
        files = [ascii_lowercase[file] for file in range(size.files) if (file, rank) in region]
        words += [f"{file}{rank + 1}" for file in (ANY if len(files) == size.files else files)]
    return " ".join(words)


def flipped(region: Places, size: Size) -> Places:
    """White's region as it is for Black."""
    if region == EVERYWHERE:
        return region
    return frozenset((file, size.ranks - 1 - rank) for file, rank in region if rank < size.ranks)


def read_letters(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z*]{0,27}", text) or len(set(text.upper())) < len(text):
        raise ValueError("expected the letters of pieces, each at most once")
    return text.upper()


def read_letter(text: str) -> str:
    if len(text) > 1:
        raise ValueError("expected the letter of one piece")
    return read_letters(text)


def read_moves(text: str) -> str:
    read_betza(text.strip())
    return text.strip()


def read_start(text: str) -> str:
    text = " ".join(text.split())
    if numbered := re.fullmatch(rf"{SHUFFLES}/(.*)", text):
        if not (re.fullmatch("[0-9]{1,3}", numbered[1]) and int(numbered[1]) < SHUFFLES):
            raise ValueError(f"Chess960's positions are numbered from 0 to {SHUFFLES - 1}")
        return f"{SHUFFLES}/{int(numbered[1])}"
    return text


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


Region = Annotated[Places, read_region]
Zone = Annotated[Places | None, read_region]
"""None is the usual rank, wherever the board's size puts it."""
Letters = Annotated[str, read_letters]
Letter = Annotated[str, read_letter]
Betza = Annotated[str, read_moves]
Start = Annotated[str, read_start]
File = Annotated[int, between(1, LARGEST.files)]
Rank = Annotated[int, between(1, LARGEST.ranks)]
Count = Annotated[int, between(0, 1000)]
Result = Literal["wins", "loses", "draws"]
