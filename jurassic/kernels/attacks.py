"""Jumps, and who can break whose armour. All other moves are looked up in the game's table."""

import numpy as np

from jurassic.geometry import JUMPS_FROM, TABLE
from search.compiler.jit import Bitboard, Record, inline
from search.game.board import DIAGONAL, ORTHOGONAL, ray
from search.kernel.bits import bitboard, shr
from search.kernel.kinds import kind_at
from search.kernel.memory import record_at
from search.pieces.lookup import of_kinds


def _steps(directions: tuple[tuple[int, int], ...]) -> np.ndarray:
    return np.array([bitboard(e for d in directions for e in ray(s, *d, 1)) for s in range(64)])


_BESIDE, _AROUND = _steps(ORTHOGONAL), _steps(ORTHOGONAL + DIAGONAL)
_LANDINGS = np.array([bitboard(landing for _, landing in paths) for paths in JUMPS_FROM])
_table_at = record_at(TABLE)


@inline
def table_of(state: Record) -> Record:
    return _table_at(state.table)


@inline
def beside(square: int) -> Bitboard:
    """The neighbours along the rank and the file."""
    return _BESIDE[square & 63]


@inline
def around(square: int) -> Bitboard:
    return _AROUND[square & 63]


@inline
def occupied(state: Record) -> Bitboard:
    return state.colour[0] | state.colour[1]


@inline
def vacant(state: Record) -> Bitboard:
    return table_of(state).board & ~occupied(state)


@inline
def landings(square: int, jumpable: Bitboard, empty: Bitboard) -> Bitboard:
    """Where one jump from a square can land."""
    bit = 1 << square
    up = (bit << 1 & jumpable) << 1 | (bit << 8 & jumpable) << 8
    down = shr(shr(bit, 1) & jumpable, 1) | shr(shr(bit, 8) & jumpable, 8)
    return _LANDINGS[square & 63] & empty & (up | down)


@inline
def kind_on(state: Record, square: int) -> int:
    """The kind on an occupied square."""
    return kind_at(state.kind, square)


@inline
def is_chaining(state: Record, kind: int) -> int:
    return table_of(state).chaining >> kind & 1


@inline
def armoured_against(state: Record, side: int, kind: int, square: int) -> Bitboard:
    """The opposing pieces that a side's piece on a square would only wound."""
    table = table_of(state)
    if table.breaking & 1 << kind or (state.breaker == side and state.generals & 1 << square):
        return 0
    return of_kinds(state, table.armoured) & state.colour[side ^ 1]
