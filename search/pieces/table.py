"""A game's pieces as a table that kernels read as they run, so that new values compile nothing.

A piece's routes from a square are split into groups that depend on few squares. Each
group is one entry, and its answers for every way to occupy those squares are found by a
multiplication, as in magic bitboards. So riders, hoppers and lame leapers share their code.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from search.game.board import FULL, WIDE_FIELD, Size
from search.inputs.errors import InputError
from search.kernel.bits import bits_of, squares_of
from search.kernel.memory import allocate
from search.pieces.betza import Moves, is_symmetric
from search.pieces.routes import ANY_ONE, Route, Routes, routes_from, routes_to

MAX_KINDS = 12  # of a game that a mutator's hooks or Jurassic's kernels play
SLOTS = 16  # the kinds that a table has room for
FROM, TO = 0, 1  # whether a look-up is of the moves that leave a square, or that reach it
_MAX_ENTRIES, _MAX_ANSWERS = 1 << 16, 1 << 22  # pages that are never written take no memory
_GROUP_SQUARES = 6

_TABLES: list[np.ndarray] = []
"""A position holds only its table's address, so no table is ever freed."""


class _Group(NamedTuple):
    mask: int
    magic: int
    span: int
    shift: int
    answers: np.ndarray


def _entry_type(size: Size) -> np.dtype:
    return np.dtype(
        [
            ("mask", size.bitboard),  # the squares that matter
            ("magic", size.bitboard),  # or, where no square matters, those that it can move to
            ("span", size.bitboard),  # every square that it can capture on
            ("answers", "u4"),  # where its pairs begin: the squares to move to, and to capture on
            ("next", "u2"),  # the next entry of this piece and square, or 0
            ("shift", "u1"),
        ],
        align=True,
    )


def table_type(fields: list[Any], size: Size = FULL) -> np.dtype:
    """The record of a table, with a game's own fields. It serves every board on this one's grid."""
    common = [
        ("entries", _entry_type(size), (_MAX_ENTRIES,)),
        ("answers", size.bitboard, (_MAX_ANSWERS,)),
        ("values", "i8", (SLOTS,)),  # by kind, for ordering moves
        ("board", size.bitboard),
        ("sided", "i8"),  # 0 if Black's pieces move as White's do, and so share their entries
        ("mirror_on", size.bitboard, (2,)),  # by side: where its king makes it see a mirrored board
        # A board under 8×8 is pulled apart in the middle, so that its edges lie on those of 8×8 and
        # Black's view is a flip of White's. These squares stay, and the rest go by the gaps.
        ("near_files", size.bitboard),
        ("near_ranks", size.bitboard),
        ("file_gap", "u1"),
        ("rank_gap", "u1"),
        ("spread", "u1", (size.cells,)),  # from `Size.spread`
    ]
    return np.dtype([*common, *fields, *[WIDE_FIELD] * size.is_wide], align=True)


def new_table(
    dtype: np.dtype, pieces: Sequence[Moves], size: Size, routes: Sequence[Sequence[Routes]] = ()
) -> np.ndarray:
    """An array of one record, with all but `values` and the game's own fields filled.

    `routes`, by side and kind, are for a game in which they do not follow from the moves alone.
    """
    routes = routes or [[routes_from(moves, size, side) for moves in pieces] for side in (0, 1)]
    table = allocate(1, dtype, "the table of moves")
    _TABLES.append(table)
    table["sided"] = routes[0] != routes[1]
    _fill_entries(table, routes, size)
    near = [
        bits_of(s for s in range(size.cells) if size.place(s)[axis] < extent / 2)
        for axis, extent in enumerate(size)
    ]
    board = bits_of(size.squares)
    table["board"], table["spread"] = size.bitboards(board), size.spread()
    table["near_files"], table["near_ranks"] = size.bitboards(near)
    if not size.is_wide:
        table["file_gap"] = FULL.files - size.files
        table["rank_gap"] = FULL.step * (FULL.ranks - size.ranks)
    # Black's pieces are White's turned half round, which is a flip only if they are symmetric.
    is_flip = all(map(is_symmetric, pieces))
    table["mirror_on"] = size.bitboards([board & ~near[0]] * 2 if is_flip else [0, -1])
    return table


def _fill_entries(table: np.ndarray, by_side: Sequence[Sequence[Routes]], size: Size) -> None:
    entries: dict[int, tuple[int, ...]] = {}
    answers, places, used = table["answers"][0], dict[int, int](), 0
    spare = 2 * 2 * SLOTS * size.cells  # the first are one for each way, side, kind and square
    for way, side, kind in np.ndindex(2, 1 + table["sided"].item(), len(by_side[0])):
        leaving = by_side[side][kind]
        for square, routes in enumerate(leaving if way == FROM else routes_to(leaving)):
            slot = ((2 * way + side) * SLOTS + kind) * size.cells + square
            for group in (groups := _groups(routes, size.grid)):
                if spare >= _MAX_ENTRIES or used + len(group.answers) > _MAX_ANSWERS:
                    raise InputError("pieces: they have too many ways to ride and hop in all")
                if id(group) not in places:
                    places[id(group)], used = used, used + len(group.answers)
                    answers[places[id(group)] : used] = group.answers
                following = 0 if group is groups[-1] else spare
                entries[slot] = (*group[:3], places[id(group)], following, group.shift)
                slot, spare = following, spare + bool(following)
    columns = list(zip(*entries.values(), strict=True))
    columns[:3] = size.bitboards(columns[:3])
    for name, column in zip(_entry_type(size).names or (), columns, strict=True):
        table["entries"][name][0, list(entries)] = column


@cache
def _groups(routes: frozenset[Route], grid: Size) -> list[_Group]:
    masks, members = [0], [list[Route]()]
    for route in sorted(routes, key=lambda route: (-route.path.bit_count(), route)):
        fitting = [n for n, mask in enumerate(masks) if _fits(mask, route.path)]
        if not fitting:
            fitting, masks, members = [len(masks)], [*masks, 0], [*members, []]
        best = min(fitting, key=lambda n: (route.path & ~masks[n]).bit_count())
        masks[best] |= route.path
        members[best].append(route)
    return [_group(mask, found, grid) for mask, found in zip(masks, members, strict=True)]


def _fits(mask: int, path: int) -> bool:
    """A longer path has a group to itself, with the paths that are part of it."""
    return not mask or (mask | path).bit_count() <= max(_GROUP_SQUARES, mask.bit_count())


def _group(mask: int, routes: list[Route], grid: Size) -> _Group:
    magic, shift, places = _hash(mask, grid)
    squares, occupations = squares_of(mask), np.arange(len(places))
    answers = np.zeros((len(places), 2, grid.cells // 64), "<u8")

    def gathered(bits: int) -> int:
        return sum((bits >> square & 1) << digit for digit, square in enumerate(squares))

    for route in routes:
        met = occupations & gathered(route.path)
        is_open = (
            np.bitwise_count(met) == 1 if route.hurdle == ANY_ONE else met == gathered(route.hurdle)
        )
        word, bit = divmod(route.end, 64)
        answers[is_open, :, word] |= np.array([route.moves << bit, route.captures << bit], "<u8")
    hashed = np.zeros((places.max() + 1, *answers.shape[1:]), "<u8")
    hashed[places] = answers
    span = bits_of(route.end for route in routes if route.captures)
    if not mask:
        magic = bits_of(route.end for route in routes if route.moves)
    return _Group(mask, magic, span, shift, hashed.ravel().view(grid.bitboard))


@cache
def _hash(mask: int, grid: Size) -> tuple[int, int, np.ndarray]:
    """A multiplier and a shift that tell all occupations of a mask apart, and where each lands.

    The occupations are numbered with a binary digit for each square of the mask.
    """
    words, count = grid.cells // 64, mask.bit_count()
    source, bits = np.random.PCG64(0), max(count, 1)
    while True:
        magics = np.bitwise_and.reduce(source.random_raw((3, words, 200)))  # sparse ones do best
        products = np.zeros((200, 1), np.uint64)
        for square in squares_of(mask):
            added = magics[square // 64, :, None] << np.uint64(square % 64)
            products = np.hstack([products, products + added])
        places = (products >> np.uint64(64 - bits)).astype(np.uint16)
        apart = np.diff(np.sort(places)).all(axis=1)
        if apart.any():
            magic = sum(int(word) << 64 * n for n, word in enumerate(magics[:, apart.argmax()]))
            return magic, 64 - bits, places[apart.argmax()]
        bits = min(bits + 1, count + 3)
