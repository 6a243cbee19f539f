"""The routes that a variant's pieces have, once regions and first moves are taken into account."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fairy.values import NOWHERE
from fairy.variant import VACANT, Variant
from search.kernel.bits import bitboard, signed
from search.pieces.betza import Moves, read_betza
from search.pieces.routes import CLEAR, Routes, routes_from

_DOUBLE_STEP, _TRIPLE_STEP = read_betza("fmnD"), read_betza("fmnH")


class Paths(NamedTuple):
    """How one side's piece of one kind attacks, by the square attacked and then by its own."""

    sources: np.ndarray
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
    return _confined(usual, firsts, region, letter == variant.chess_pawn)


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
    return np.array([bitboard(route.end for route in leaving if route.moves) for leaving in routes])


@cache
def paths_of(routes: Routes) -> Paths:
    sources, between, intricate = [0] * 64, np.zeros((64, 64), np.int64), False
    for start, leaving in enumerate(routes):
        shortest: dict[int, int] = {}
        for route in sorted(leaving, key=lambda route: route.path.bit_count()):
            if route.captures:
                known = shortest.setdefault(route.end, route.path)
                if route.hurdle != CLEAR or known & ~route.path:
                    intricate, shortest[route.end] = True, known | route.path
        for end, path in shortest.items():
            sources[end] |= 1 << start
            between[end, start] = signed(path)
    return Paths(np.array(list(map(signed, sources))), between, intricate)
