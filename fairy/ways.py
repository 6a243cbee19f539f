"""The routes that a variant's pieces have, once regions and first moves are taken into account."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fairy.variant import VACANT, Variant
from search.game.board import Size
from search.kernel.bits import bits_of
from search.pieces.betza import Moves, read_betza
from search.pieces.regions import NOWHERE
from search.pieces.routes import CLEAR, Routes, routes_from

_DOUBLE_STEP, _TRIPLE_STEP = read_betza("fmnD"), read_betza("fmnH")


class Paths(NamedTuple):
    """How one side's piece of one kind attacks, by the square attacked and then by its own."""

    sources: list[int]
    """The squares that it could ever attack from."""
    between: np.ndarray
    """The squares that decide whether it does."""
    intricate: bool
    """Whether there is more to ask than that those squares are empty."""


def moves_of(variant: Variant, letter: str) -> Moves:
    """Its first moves aside."""
    return read_betza("" if letter == VACANT else variant.by_letter[letter].moves)


def free_routes(variant: Variant, side: int, moves: Moves) -> Routes:
    """Those of a piece that may go anywhere."""
    return routes_from(moves, variant.size, side, variant.line)


def first_moves(variant: Variant, side: int, letter: str) -> list[tuple[Routes, int]]:
    """The routes that a piece has only from some squares, each with those squares."""
    if letter == VACANT:
        return []
    zone = variant.double_step_zone(side) if variant.double_step else NOWHERE
    steps = [(read_betza(variant.by_letter[letter].moves, initial=True), zone)]
    if letter == variant.chess_pawn:
        steps = [(_DOUBLE_STEP, zone), (_TRIPLE_STEP, variant.sides[side].triple_step_zone)]
    return [(free_routes(variant, side, m), variant.squares(starts)) for m, starts in steps if m]


def routes_of(variant: Variant, side: int, letter: str) -> Routes:
    usual = free_routes(variant, side, moves_of(variant, letter))
    if letter == VACANT:
        return usual
    region = variant.squares(variant.by_letter[letter].region(side))
    firsts = tuple(first_moves(variant, side, letter))
    routes = _confined(usual, firsts, region, letter == variant.chess_pawn)
    if straight := variant.squares(variant.before_sidesteps(side, letter)):
        return _along_files(routes, straight, variant.size.step)
    return routes


@cache
def _along_files(routes: Routes, squares: int, step: int) -> Routes:
    return tuple(
        frozenset(r for r in leaving if not (squares >> start & 1 and (r.end - start) % step))
        for start, leaving in enumerate(routes)
    )


@cache
def _confined(
    usual: Routes, firsts: tuple[tuple[Routes, int], ...], region: int, walks: bool
) -> Routes:
    """A piece that `walks` stays in its region all the way, and any other only ends there."""
    return tuple(
        frozenset(
            route
            for route in leaving.union(*(more[square] for more, at in firsts if at >> square & 1))
            if region >> route.end & 1 and not (walks and route.path & ~region)
        )
        for square, leaving in enumerate(usual)
    )


@cache
def quiet_ends(routes: Routes) -> np.ndarray:
    """By square, where a piece could ever move without capturing."""
    return np.array([bits_of(r.end for r in leaving if r.moves) for leaving in routes], object)


@cache
def paths_of(routes: Routes, size: Size) -> Paths:
    sources, between, intricate = [0] * size.cells, dict[tuple[int, int], int](), False
    for start, leaving in enumerate(routes):
        shortest: dict[int, int] = {}
        for route in sorted(leaving, key=lambda route: route.path.bit_count()):
            if route.captures:
                known = shortest.setdefault(route.end, route.path)
                if route.hurdle != CLEAR or known & ~route.path:
                    intricate, shortest[route.end] = True, known | route.path
        for end, path in shortest.items():
            sources[end] |= 1 << start
            between[end, start] = path
    paths = np.zeros((size.cells, size.cells), size.bitboard)
    paths[[end for end, _ in between], [start for _, start in between]] = size.bitboards(
        [*between.values()]
    )
    return Paths(sources, paths, intricate)
