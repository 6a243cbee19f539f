"""A game's pieces as a table that kernels read as they run, so that new values compile nothing.

A piece's routes from a square are split into groups that depend on at most six squares. Each
group is one entry, and its answers for every way to occupy those squares are found by a
multiplication, as in magic bitboards. So riders, hoppers and lame leapers share their code.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from search.game.board import Size
from search.inputs.errors import InputError
from search.kernel.bits import bitboard, signed, squares_of
from search.kernel.geometry import RIGHT_HALF
from search.kernel.memory import allocate
from search.pieces.betza import Moves, is_symmetric
from search.pieces.routes import ANY_ONE, Route, Routes, routes_from, routes_to

MAX_KINDS = 12  # of a game that a mutator's hooks or Jurassic's kernels play
SLOTS = 16  # the kinds that a table has room for
FROM, TO = 0, 1  # whether a look-up is of the moves that leave a square, or that reach it
FIRST_ENTRIES = 2 * 2 * SLOTS * 64  # one for each way, side, kind and square
_MAX_ENTRIES, _MAX_ANSWERS = 1 << 16, 1 << 22  # pages that are never written take no memory
_GROUP_SQUARES = 6

_ENTRY = np.dtype(
    [
        ("mask", "i8"),  # the squares that matter
        ("magic", "i8"),  # or, where no square matters, the squares that it can move to
        ("span", "i8"),  # every square that it can capture on
        ("answers", "u4"),  # where its pairs begin: the squares to move to, and those to capture on
        ("next", "u2"),  # the next entry of this piece and square, or 0
        ("shift", "u1"),
    ],
    align=True,
)
_COMMON_FIELDS = [
    ("entries", _ENTRY, (_MAX_ENTRIES,)),
    ("answers", "i8", (_MAX_ANSWERS,)),
    ("values", "i8", (16,)),  # by kind, for ordering moves
    ("board", "i8"),
    ("sided", "i8"),  # 0 if Black's pieces move as White's do, and so share their entries
    ("mirror_on", "i8", (2,)),  # by side: where its king makes it see the board mirrored
    # A smaller board is pulled apart in the middle, so that its edges lie on those of 8×8 and
    # Black's view is a flip of White's. These are the squares that stay, and how far the rest go.
    ("near_files", "i8"),
    ("near_ranks", "i8"),
    ("file_gap", "u1"),
    ("rank_gap", "u1"),
    ("spread", "u1", (64,)),  # where each square then lies
]

_TABLES: list[np.ndarray] = []
"""A position holds only its table's address, so no table is ever freed."""


class _Group(NamedTuple):
    mask: int
    magic: int
    span: int
    shift: int
    answers: np.ndarray


def table_type(fields: list[Any]) -> np.dtype:
    """The record of a table, with a game's own fields."""
    return np.dtype([*_COMMON_FIELDS, *fields], align=True)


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
    _fill_entries(table, routes)
    spread = size.spread()
    table["board"], table["spread"] = bitboard(size.squares), spread
    table["near_files"] = bitboard(s for s in range(64) if s % 8 < size.files / 2)
    table["near_ranks"] = bitboard(s for s in range(64) if s // 8 < size.ranks / 2)
    table["file_gap"], table["rank_gap"] = 8 - size.files, 8 * (8 - size.ranks)
    right = bitboard(s for s in size.squares if RIGHT_HALF >> spread[s] & 1)
    # Black's pieces are White's turned half round, which is a flip only if they are symmetric.
    table["mirror_on"] = (right, right) if all(map(is_symmetric, pieces)) else (0, -1)
    return table


def _fill_entries(table: np.ndarray, by_side: Sequence[Sequence[Routes]]) -> None:
    entries: dict[int, tuple[int, ...]] = {}
    answers, places, used, spare = table["answers"][0], dict[int, int](), 0, FIRST_ENTRIES
    for way, side, kind in np.ndindex(2, 1 + table["sided"].item(), len(by_side[0])):
        leaving = by_side[side][kind]
        for square, routes in enumerate(leaving if way == FROM else routes_to(leaving)):
            slot, groups = ((2 * way + side) * SLOTS + kind) * 64 + square, _groups(routes)
            for group in groups:
                if spare >= _MAX_ENTRIES or used + len(group.answers) > _MAX_ANSWERS:
                    raise InputError("pieces: they have too many ways to ride and hop in all")
                if id(group) not in places:
                    places[id(group)], used = used, used + len(group.answers)
                    answers[places[id(group)] : used] = group.answers
                following = 0 if group is groups[-1] else spare
                entries[slot] = (*group[:3], places[id(group)], following, group.shift)
                slot, spare = following, spare + bool(following)
    table["entries"][0, list(entries)] = np.array(list(entries.values()), _ENTRY)


@cache
def _groups(routes: frozenset[Route]) -> list[_Group]:
    masks, members = [0], [list[Route]()]
    for route in sorted(routes, key=lambda route: (-route.path.bit_count(), route)):
        fitting = [n for n, mask in enumerate(masks) if _fits(mask | route.path)]
        if not fitting:
            fitting, masks, members = [len(masks)], [*masks, 0], [*members, []]
        best = min(fitting, key=lambda n: (route.path & ~masks[n]).bit_count())
        masks[best] |= route.path
        members[best].append(route)
    return list(map(_group, masks, members))


def _fits(mask: int) -> bool:
    return mask.bit_count() <= _GROUP_SQUARES


def _group(mask: int, routes: list[Route]) -> _Group:
    magic, shift, occupations, places = _hash(mask)
    answers = np.zeros((places.max() + 1, 2), np.uint64)
    for route in routes:
        met = occupations & np.uint64(route.path)
        is_open = np.bitwise_count(met) == 1 if route.hurdle == ANY_ONE else met == route.hurdle
        ends = np.array([route.moves << route.end, route.captures << route.end], np.uint64)
        answers[places[is_open] if route.path else places] |= ends
    span = bitboard(route.end for route in routes if route.captures)
    if not mask:
        magic = bitboard(route.end for route in routes if route.moves)
    return _Group(signed(mask), magic, span, shift, answers.ravel().view(np.int64))


@cache
def _hash(mask: int) -> tuple[int, int, np.ndarray, np.ndarray]:
    """A multiplier and a shift that tell all occupations of a mask apart, and where each lands."""
    occupations = np.zeros(1, np.uint64)
    for square in squares_of(mask):
        occupations = np.concatenate([occupations, occupations | np.uint64(1 << square)])
    source, bits = np.random.PCG64(0), max(mask.bit_count(), 1)
    while True:
        magics = np.bitwise_and.reduce(source.random_raw((3, 200)))  # sparse ones succeed oftenest
        places = magics[:, None] * occupations >> np.uint64(64 - bits)
        apart = np.diff(np.sort(places)).all(axis=1)
        if apart.any():
            found = apart.argmax()
            return signed(int(magics[found])), 64 - bits, occupations, places[found].astype(int)
        bits = min(bits + 1, mask.bit_count() + 3)
