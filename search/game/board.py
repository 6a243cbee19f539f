"""The board that the games share: square names, FEN's ranks and the drawn diagram."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from search.inputs.errors import InputError, quoted

SQUARE_NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")
SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES)}
SIDE_NAMES = ("White", "Black")
ORTHOGONAL = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))
MAX_COUNTER = 1_000_000


class Size(NamedTuple):
    """A board of up to 8×8. A smaller one lies in a1's corner, with the same square numbers."""

    files: int = 8
    ranks: int = 8

    @property
    @cache  # noqa: B019
    def squares(self) -> tuple[int, ...]:
        return tuple(8 * rank + file for rank in range(self.ranks) for file in range(self.files))

    def spread(self) -> list[int]:
        """Where each square lies once the board is pulled apart in the middle to fill 8×8."""

        def moved(place: int, extent: int) -> int:
            return place if place < extent / 2 else min(place + 8 - extent, 7)

        return [8 * moved(s // 8, self.ranks) + moved(s % 8, self.files) for s in range(64)]


FULL = Size()


def ray(square: int, files: int, ranks: int, length: int = 7) -> list[int]:
    """The squares reached by repeating one step, until the edge."""
    steps = ((square % 8 + files * k, square // 8 + ranks * k) for k in range(1, length + 1))
    return [8 * rank + file for file, rank in steps if 0 <= file < 8 and 0 <= rank < 8]


def read_ranks(text: str, letters: str, mark: str = "", size: Size = FULL) -> dict[int, str]:
    """Read FEN's board field into a token for each occupied square: a letter, and its mark."""
    ranks = text.split("/")
    if len(ranks) != size.ranks:
        raise InputError(f"the board has {len(ranks)} ranks, not {size.ranks}")
    pattern = re.compile(f"[a-zA-Z]{re.escape(mark)}?|." if mark else ".")
    board = {}
    for rank, row in zip(range(size.ranks)[::-1], ranks, strict=True):
        file = 0
        for token in pattern.findall(row):
            if token in "12345678":
                file += int(token)
            elif token[0] in letters + letters.lower():
                board[8 * rank + file] = token
                file += 1
            else:
                raise InputError(
                    f"rank {rank + 1} has {token!r}, which is none of {letters} or 1-8"
                )
        if file != size.files:
            raise InputError(f"rank {rank + 1} has {file} squares, not {size.files}")
    return board


def write_ranks(board: Mapping[int, str], size: Size = FULL) -> str:
    files, ranks = map(range, size)
    rows = ("".join(board.get(8 * rank + file, "1") for file in files) for rank in ranks)
    return re.sub("1{2,}", lambda run: str(len(run[0])), "/".join(reversed(list(rows))))


def read_side(text: str) -> int:
    if text.lower() not in ("w", "b"):
        raise InputError(f"the side to move is {quoted(text)}, not w or b")
    return "wb".index(text.lower())


def read_counters(fields: Iterable[str]) -> tuple[int, int]:
    """Read the plies without progress and the move number. Either may be left out."""
    values = [0, 1]
    for index, text in enumerate(fields):
        if index > 1:
            raise InputError(f"there is a field too many, {quoted(text)}")
        if not (text.isascii() and text.isdigit() and int(text) <= MAX_COUNTER):
            name = ("count of plies without progress", "move number")[index]
            raise InputError(f"the {name} is {quoted(text)}, not from 0 to {MAX_COUNTER:,}")
        values[index] = int(text)
    return values[0], max(values[1], 1)


def diagram(board: Mapping[int, str], size: Size = FULL) -> str:
    """Draw tokens of one or two characters, with White at the bottom."""
    files, ranks = map(range, size)
    rows = [
        f"{rank + 1}  " + " ".join(f"{board.get(8 * rank + file, '.'):<2}" for file in files)
        for rank in reversed(ranks)
    ]
    return "\n".join([*map(str.rstrip, rows), "   " + "  ".join("abcdefgh"[: size.files])])
