"""The squares that the dinosaurs reach."""

import numpy as np

from jurassic.geometry import rays
from jurassic.record import (
    PTERODACTYL,
    SPINOSAUR,
    TREX,
    UTAHRAPTOR,
    VELOCIRAPTOR,
    WOUNDED,
)
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import bitboard, shr

# For each kind and square: the first squares of its rays, and the second.
_REACH = np.array(
    [
        [
            [
                bitboard(ray[step] for ray in rays(kind, square) if len(ray) > step)
                for step in (0, 1)
            ]
            for square in range(64)
        ]
        for kind in range(WOUNDED + 1)
    ]
)


@inline
def near(kind: int, square: int) -> Bitboard:
    return _REACH[kind & 7, square & 63, 0]


@inline
def far(kind: int, square: int) -> Bitboard:
    return _REACH[kind & 7, square & 63, 1]


@inline
def occupied(state: Record) -> Bitboard:
    return state.colour[0] | state.colour[1]


@inline
def _behind(square: int, neighbours: Bitboard, first: int, second: int) -> Bitboard:
    """One step further from a square's neighbours, which lie at ± two offsets. It may wrap."""
    bit = 1 << square
    up = (bit << first & neighbours) << first | (bit << second & neighbours) << second
    down = shr(shr(bit, first) & neighbours, first) | shr(shr(bit, second) & neighbours, second)
    return up | down


@inline
def reach(state: Record, kind: int, square: int) -> Bitboard:
    """The squares that a piece other than a Utahraptor attacks."""
    if kind != PTERODACTYL and kind != VELOCIRAPTOR:
        return near(kind, square)
    passable = -1 if state.leap else ~occupied(state)
    first, second = (7, 9) if kind == PTERODACTYL else (1, 8)
    return near(kind, square) | far(kind, square) & _behind(square, passable, first, second)


@inline
def landings(square: int, jumpable: Bitboard, empty: Bitboard) -> Bitboard:
    """Where one jump from a square can land."""
    return far(UTAHRAPTOR, square) & empty & _behind(square, jumpable, 1, 8)


@inline
def kind_on(state: Record, square: int) -> int:
    """The kind on an occupied square."""
    kind = state.kind
    ones = shr(kind[SPINOSAUR] | kind[UTAHRAPTOR] | kind[WOUNDED], square) & 1
    twos = shr(kind[TREX] | kind[UTAHRAPTOR], square) & 1
    fours = shr(kind[VELOCIRAPTOR] | kind[WOUNDED], square) & 1
    return ones | twos << 1 | fours << 2


@inline
def breakers(state: Record, side: int) -> Bitboard:
    """Squares that hold, among others, all of a side's pieces that break armour."""
    return state.kind[SPINOSAUR] | (state.generals if state.breaker == side else 0)


@inline
def armoured_against(state: Record, side: int, square: int) -> Bitboard:
    """The opposing pieces that the piece on a square would only wound."""
    return 0 if breakers(state, side) & 1 << square else state.kind[TREX] & state.colour[side ^ 1]
