"""The board that the games share: square names, FEN's ranks and the drawn diagram."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from search.game.codes import ORIGIN_HIGH, TARGET_HIGH, TARGET_SHIFT
from search.inputs.errors import InputError, quoted

FILE_LETTERS = "abcdefghijkl"
SQUARE_PATTERN = "[a-l](?:10|[1-9])"
SIDE_NAMES = ("White", "Black")
ORTHOGONAL = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))
MAX_COUNTER = 1_000_000
WIDE_FIELD = ("wide", "u1")
"""A record with this field is for a large board."""
SEAT_FLIP, SEAT_MIRROR, SEAT_STEP = 64, 32, 6  # see `Size.seats`


class Size(NamedTuple):
    """A board of up to 12×10, and how its squares are numbered.

    It lies in a1's corner of a grid: FULL if it fits on that, with bitboards of 64 bits, and else
    LARGEST, with 128. The grid's squares are numbered from a1 along each rank.
    """

    files: int = 8
    ranks: int = 8

    @property
    def is_wide(self) -> bool:
        return max(self) > FULL.files

    @property
    def grid(self) -> "Size":
        return LARGEST if self.is_wide else FULL

    @property
    @cache  # noqa: B019
    def step(self) -> int:
        """The squares from one rank to the next."""
        return self.grid.files

    @property
    def cells(self) -> int:
        """The bits of a bitboard."""
        return 128 if self.is_wide else 64

    @property
    def bitboard(self) -> np.dtype:
        """The type of a numpy field that holds one."""
        return np.dtype("V16" if self.is_wide else "i8")

    @property
    @cache  # noqa: B019
    def squares(self) -> tuple[int, ...]:
        files, ranks = map(range, self)
        return tuple(self.square(file, rank) for rank in ranks for file in files)

    @property
    @cache  # noqa: B019
    def names(self) -> tuple[str, ...]:
        """By square, for the whole grid."""
        return tuple(f"{FILE_LETTERS[f]}{r + 1}" for f, r in map(self.place, self.grid.squares))

    @property
    @cache  # noqa: B019
    def by_name(self) -> Mapping[str, int]:
        return {name: square for square, name in enumerate(self.names)}

    def square(self, file: int, rank: int) -> int:
        return self.step * rank + file

    def place(self, square: int) -> tuple[int, int]:
        """A square's file and rank, from 0."""
        return square % self.step, square // self.step

    def holds(self, file: int, rank: int) -> bool:
        return 0 <= file < self.files and 0 <= rank < self.ranks

    def move(self, origin: int, target: int) -> int:
        """The bits of a move that say its two squares."""
        low = origin & 63 | (target & 63) << TARGET_SHIFT
        return low | (origin >> 6) * ORIGIN_HIGH | (target >> 6) * TARGET_HIGH

    def ends(self, move: int) -> tuple[int, int]:
        """The square that a move leaves, and the one that it reaches."""
        origin, target = move & 63, move >> TARGET_SHIFT & 63
        if self.step == FULL.files:
            return origin, target
        return origin + 64 * bool(move & ORIGIN_HIGH), target + 64 * bool(move & TARGET_HIGH)

    def bitboards(self, bits: Any) -> np.ndarray:
        """Python integers, in lists of any depth, as an array for a record or for compiled code."""
        bits = np.array(bits, object)
        words = [bits >> shift & 2**64 - 1 for shift in range(0, self.cells, 64)]
        stacked = np.stack([np.array(word, "<u8") for word in words], axis=-1)
        return stacked.view(self.bitboard)[..., 0]

    def spread(self) -> list[int]:
        """Where each square lies on 8×8, for a linear evaluation, with the edges on its edges.

        A smaller board is pulled apart in the middle. A larger one is pushed together there.
        """

        def moved(place: int, extent: int) -> int:
            return min(place, 3) if place < extent / 2 else min(max(place + 8 - extent, 4), 7)

        places = map(self.place, range(self.cells))
        return [FULL.square(moved(f, self.files), moved(r, self.ranks)) for f, r in places]

    def seats(self) -> list[int]:
        """The number that a network knows each square of a large board by.

        It counts from the nearest corner, and adds SEAT_FLIP on Black's half and SEAT_MIRROR on the
        right one. So XOR turns the board, as it does with the squares of 8×8.
        """
        seats = [0] * self.cells
        for square in self.squares:
            file, rank = self.place(square)
            right, far = self.files - 1 - file, self.ranks - 1 - rank
            half = SEAT_FLIP * (far < rank) + SEAT_MIRROR * (right < file)
            seats[square] = half + SEAT_STEP * min(rank, far) + min(file, right)
        return seats


FULL, LARGEST = Size(), Size(12, 10)
SQUARE_NAMES, SQUARES = FULL.names, FULL.by_name
"""Those of any board of up to 8×8."""


def ray(square: int, files: int, ranks: int, length: int = 11, size: Size = FULL) -> list[int]:
    """The squares reached by repeating one step, until the edge."""
    file, rank = size.place(square)
    steps = ((file + files * k, rank + ranks * k) for k in range(1, length + 1))
    return [size.square(*place) for place in steps if size.holds(*place)]


def read_ranks(text: str, letters: str, mark: str = "", size: Size = FULL) -> dict[int, str]:
    """Read FEN's board field into a token for each occupied square: a letter, and its mark."""
    ranks = text.split("/")
    if len(ranks) != size.ranks:
        raise InputError(f"the board has {len(ranks)} ranks, not {size.ranks}")
    gaps = [str(count + 1) for count in range(size.step)]
    marked = f"[a-zA-Z]{re.escape(mark)}?|" if mark else ""
    pattern = re.compile(marked + "1[0-2]|" * (size.files > 9) + ".")
    board = {}
    for rank, row in zip(range(size.ranks)[::-1], ranks, strict=True):
        file = 0
        for token in pattern.findall(row):
            if token in gaps:
                file += int(token)
            elif token[0] in letters + letters.lower():
                board[size.square(file, rank)] = token
                file += 1
            else:
                raise InputError(
                    f"rank {rank + 1} has {token!r}, which is none of {letters} or 1-{size.step}"
                )
        if file != size.files:
            raise InputError(f"rank {rank + 1} has {file} squares, not {size.files}")
    return board


def write_ranks(board: Mapping[int, str], size: Size = FULL) -> str:
    files, step = range(size.files), size.step
    rows = ("".join(board.get(step * rank + f, "1") for f in files) for rank in range(size.ranks))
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
        f"{rank + 1:<3}" + " ".join(f"{board.get(size.square(f, rank), '.'):<2}" for f in files)
        for rank in reversed(ranks)
    ]
    return "\n".join([*map(str.rstrip, rows), "   " + "  ".join(FILE_LETTERS[: size.files])])
