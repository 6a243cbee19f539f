"""Where a piece can go on a board, and what must stand between for it to get there."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from search.evaluation.linear import CROWDING
from search.game.board import Size
from search.pieces.betza import GRASSHOPS, HOPS, LAME, Leg, Moves, Step

CLEAR, ANY_ONE = 0, -1
# A piece's worth lies mostly in its captures. Quiet moves serve to bring those to bear, so they
# count for still less where a piece has more of them than it has captures.
QUIET_SHARE, SPARE_QUIET_SHARE = 1 / 3, 1 / 6


class Route(NamedTuple):
    """One way between a square and `end`. `path` is the squares between, as unsigned bits."""

    end: int
    path: int
    hurdle: int
    """What must stand on the path: nothing, ANY_ONE piece, or a piece on just these squares."""
    moves: bool
    captures: bool

    def is_open(self, occupied: int) -> bool:
        met = occupied & self.path
        return met.bit_count() == 1 if self.hurdle == ANY_ONE else met == self.hurdle

    @property
    def chance(self) -> float:
        """How often it is open on a typical board."""
        length = self.path.bit_count()
        if self.hurdle == CLEAR:
            return (1 - CROWDING) ** length
        return CROWDING * (1 - CROWDING) ** (length - 1) * (length if self.hurdle == ANY_ONE else 1)


Routes = tuple[frozenset[Route], ...]
"""For each bit of a bitboard."""


@cache
def routes_from(moves: Moves, size: Size, side: int = 0, line: bool = False) -> Routes:
    """With `line`, leaps are measured along EEEX's line, where one Fire follows each rank."""
    return _routes_from(frozenset(map(Leg.turned, moves)) if side else moves, size, line)


@cache
def routes_to(routes: Routes) -> Routes:
    """The same routes by the square that they reach. `end` is then where each begins."""
    arriving: list[list[Route]] = [[] for _ in routes]
    for start, leaving in enumerate(routes):
        for route in leaving:
            arriving[route.end].append(Route(start, *route[1:]))
    return tuple(map(frozenset, arriving))


@cache
def expected_reach(moves: Moves, size: Size) -> tuple[np.ndarray, np.ndarray]:
    """How many squares a piece can expect to have a way to move to, and a way to capture on.

    Both are by the square that it stands on, on a typical board, and NaN off the board.
    """
    expected = np.full((2, size.cells), np.nan)
    for square in size.squares:
        routes = sorted(routes_from(moves, size)[square], key=lambda route: route.chance)
        quiet = {route.end: route.chance for route in routes if route.moves}
        captures = {route.end: route.chance for route in routes if route.captures}
        expected[:, square] = sum(quiet.values()), sum(captures.values())
    return expected[0], expected[1]


def expected_moves(moves: Moves, size: Size) -> np.ndarray:
    """A piece's worth on each square, in the moves of one that moves as it captures."""
    quiet, captures = expected_reach(moves, size)
    share = np.where(quiet > captures, SPARE_QUIET_SHARE, QUIET_SHARE)
    return (1 - CROWDING / 2) * (captures + share * (quiet - captures))


@cache
def _routes_from(moves: Moves, size: Size, line: bool) -> Routes:
    return tuple(
        frozenset(route for leg in moves for route in _along(leg, square, size, line))
        if square in size.squares
        else frozenset()
        for square in range(size.cells)
    )


def _along(leg: Leg, start: int, size: Size, line: bool) -> Iterator[Route]:
    square, path, last = start, 0, 0
    for _ in range(leg.range):
        if (end := _after(square, leg.step, size, line)) is None:
            return
        if leg.manner == LAME:
            passed = (_after(start, step, size, line, passing=True) for step in _passed(leg.step))
            path = sum({1 << other for other in passed if other is not None})
        hurdle = {HOPS: ANY_ONE, GRASSHOPS: last}.get(leg.manner, CLEAR)
        if last or leg.manner not in (HOPS, GRASSHOPS):
            yield Route(end, path, hurdle, leg.moves, leg.captures)
        square, last = end, 1 << end
        path |= last


def _after(square: int, step: Step, size: Size, line: bool, passing: bool = False) -> int | None:
    """The square that a step leads to. On the line, one that changes rank must pass Fire."""
    start = size.place(square)
    file, rank = start[0] + step[0], start[1] + step[1]
    if line:
        rank, file = divmod(file + (size.files + 1) * rank, size.files + 1)
        if (step[1] and rank == start[1] and not passing) or (file, rank) == start:
            return None
    return size.square(file, rank) if size.holds(file, rank) else None


def _passed(step: Step) -> Iterator[Step]:
    """The steps to what a lame leap passes: straight ahead first, and then diagonally."""
    length = max(map(abs, step))
    for left in range(length - 1, 0, -1):
        files, ranks = (part - max(-left, min(left, part)) for part in step)
        yield files, ranks
