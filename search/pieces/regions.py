"""A region of the board as a game file writes it, such as `*8` or `d4 e4 d5 e5`."""

import re
from itertools import product
from string import ascii_lowercase

from search.game.board import LARGEST, Size

ANY = "*"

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


def is_lopsided(region: Places, size: Size) -> bool:
    """Whether its part on the board changes when the files are reversed."""
    return any((size.files - 1 - file, rank) not in region for file, rank in region & places(size))


def flipped(region: Places, size: Size) -> Places:
    """White's region as it is for Black."""
    if region == EVERYWHERE:
        return region
    return frozenset((file, size.ranks - 1 - rank) for file, rank in region if rank < size.ranks)
