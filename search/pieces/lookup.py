"""How kernels read a table of pieces."""

import numpy as np

from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import lowest, magic_product, rest, shr, wide
from search.kernel.grid import as_bitboard, cells
from search.pieces.table import FROM, SLOTS, TO


@inline
def first_entry(table: Record, way: int, side: int, kind: int, square: int) -> int:
    return ((2 * way + (side & table.sided)) * SLOTS + kind) * cells(table) + square


@inline
def answer(table: Record, entry: Record, occupied: Bitboard) -> tuple[Bitboard, Bitboard]:
    at = entry.answers + 2 * shr(magic_product(occupied & entry.mask, entry.magic), entry.shift)
    return table.answers[np.uint64(at)], table.answers[np.uint64(at + 1)]


@inline
def _look_up(table: Record, slot: int, occupied: Bitboard) -> tuple[Bitboard, Bitboard]:
    entry = table.entries[np.uint64(slot)]
    moves, captures = answer(table, entry, occupied)
    while entry.next:
        entry = table.entries[entry.next]
        more = answer(table, entry, occupied)
        moves, captures = moves | more[0], captures | more[1]
    return moves, captures


@inline
def reach(
    table: Record, side: int, kind: int, square: int, occupied: Bitboard, prey: Bitboard
) -> Bitboard:
    """The empty squares that a piece can move to, and the `prey` that it can capture."""
    slot = first_entry(table, FROM, side, kind, square)
    entry = table.entries[np.uint64(slot)]
    # A piece that nothing can block has one entry, which holds its answer.
    moves, captures = _look_up(table, slot, occupied) if entry.mask else (entry.magic, entry.span)
    return moves & ~occupied | captures & prey


@inline
def attacks(table: Record, side: int, kind: int, square: int, occupied: Bitboard) -> Bitboard:
    """The squares on which a piece could capture."""
    return _look_up(table, first_entry(table, FROM, side, kind, square), occupied)[1]


@inline
def attacked_from(table: Record, side: int, kind: int, square: int, occupied: Bitboard) -> Bitboard:
    """The squares from which a side's piece of some kind could capture on a square."""
    return _look_up(table, first_entry(table, TO, side, kind, square), occupied)[1]


@inline
def exposure(
    table: Record, side: int, kind: int, square: int, occupied: Bitboard, pieces: Bitboard
) -> tuple[Bitboard, Bitboard]:
    """Which of some pieces of one kind attack a square, and the squares that could change that."""
    slot, attacking, decisive = first_entry(table, TO, side, kind, square) if pieces else 0, 0, 0
    while slot:
        entry = table.entries[np.uint64(slot)]
        if entry.span & pieces:
            attacking |= answer(table, entry, occupied)[1] & pieces
            decisive |= entry.mask
        slot = wide(entry.next)
    return attacking, decisive


@inline
def of_kinds(state: Record, kinds: int) -> Bitboard:
    """The pieces of some kinds, which are given as a bit each."""
    found = as_bitboard(state, 0)
    while kinds:
        found |= state.kind[np.uint64(lowest(kinds))]
        kinds = rest(kinds)
    return found


@inline
def spread(table: Record, squares: Bitboard) -> Bitboard:
    """Squares of a smaller board as an evaluation sees them."""
    squares = squares & table.near_files | (squares & ~table.near_files) << wide(table.file_gap)
    return squares & table.near_ranks | (squares & ~table.near_ranks) << wide(table.rank_gap)


@helper
def spread_out(table: Record, copied: Record) -> None:
    """Spread the `colour` and `kind` of a copy of a position."""
    for side in range(2):
        copied.colour[side] = spread(table, copied.colour[side])
    for kind in range(len(copied.kind)):
        copied.kind[kind] = spread(table, copied.kind[kind])
