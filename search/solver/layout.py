"""Where a table keeps each placement of its pieces.

A placement has six bits for each piece's square, and the side to move above them. A table's
entries are far fewer: they count only the squares of the real board, and of the last piece, the
anchor, only those that its symmetries keep.
"""

from collections.abc import Sequence

import numpy as np

from search.compiler.jit import Array, Record, inline, kernel
from search.game.board import Size
from search.kernel.bits import bitboard, wide
from search.solver import symmetry
from search.solver.symmetry import Symmetry

MAX_PIECES = 8

LAYOUT = np.dtype(
    [
        ("pieces", "i8"),  # how many
        ("anchor", "i8"),  # its slot
        ("entries", "i8"),
        ("board", "i8"),
        ("starts", "i8", (2, 64)),  # [side, the anchor's square] The first of those entries
        ("strides", "i8", (MAX_PIECES,)),  # [slot] 0 for the anchor
        ("cells", "u1", (64, 64)),  # [the anchor's square, square] Folded, and numbered from 0
        # The way back from an entry, for a table's own order of pieces.
        ("square_count", "i8"),
        ("kept_count", "i8"),
        ("squares", "u1", (64,)),  # [cell]
        ("kept", "u1", (64,)),
        ("orbits", "i8", (64,)),  # [kept square] The anchor's squares that are folded onto it
        ("unfolds", "u1", (64, 64)),  # [the anchor's square, folded square]
    ],
    align=True,
)


def new_layout(pieces: int, size: Size, symmetries: Sequence[Symmetry]) -> np.ndarray:
    """An array of one record. A table without a piece has an entry for each side."""
    folds, squares = symmetry.folds(symmetries), size.squares if pieces else (0,)
    kept = [square for square in squares if folds[square, square] == square]
    cell_of, place_of = np.zeros((2, 64), np.int64)
    cell_of[list(squares)], place_of[kept] = range(len(squares)), range(len(kept))
    others = max(pieces - 1, 0)
    block = len(squares) ** others

    layouts = np.zeros(1, LAYOUT)
    layout = layouts[0]
    layout["pieces"], layout["anchor"] = pieces, others if pieces else MAX_PIECES
    layout["entries"], layout["board"] = 2 * len(kept) * block, bitboard(squares)
    layout["starts"] = (place_of[folds.diagonal()] + [[0], [len(kept)]]) * block
    layout["strides"][:others] = len(squares) ** np.arange(others)
    layout["cells"], layout["unfolds"] = cell_of[folds], np.argsort(folds)
    layout["square_count"], layout["kept_count"] = len(squares), len(kept)
    layout["squares"][: len(squares)], layout["kept"][: len(kept)] = squares, kept
    layout["orbits"][kept] = [bitboard(s for s in squares if folds[s, s] == at) for at in kept]
    return layouts


def rearranged(own: np.ndarray, slots: Sequence[int], turn: Symmetry | None) -> np.ndarray:
    """The layout by which another material reads a table, whose nth piece it has in `slots[n]`.

    With `turn`, that material has the colours swapped and the board turned so.
    """
    layouts = own.copy()
    layout = layouts[0]
    if slots:
        layout["strides"][list(slots)] = own[0]["strides"][: len(slots)]
        layout["anchor"] = slots[-1]
    if turn:
        squares = list(turn if slots else symmetry.IDENTITY)
        layout["starts"] = own[0]["starts"][::-1, squares]
        layout["cells"] = own[0]["cells"][np.ix_(squares, squares)]
    return layouts


@inline
def square_of(placement: int, slot: int) -> int:
    return placement >> 6 * slot & 63


@inline
def entry_of(layout: Record, placement: int) -> int:
    anchor = square_of(placement, layout.anchor)
    entry = layout.starts[placement >> 6 * layout.pieces & 1, anchor]
    for slot in range(layout.pieces):
        entry += layout.cells[anchor, square_of(placement, slot)] * layout.strides[slot]
    return entry


@inline
def placement_of(layout: Record, entry: int) -> int:
    left, placement = np.uint64(entry), 0
    for slot in range(layout.pieces - 1):
        placement |= wide(layout.squares[left % np.uint64(layout.square_count)]) << 6 * slot
        left //= np.uint64(layout.square_count)
    side = wide(wide(left) >= layout.kept_count)
    anchor = wide(layout.kept[wide(left) - side * layout.kept_count])
    return placement | anchor << 6 * layout.anchor | side << 6 * layout.pieces


@kernel
def find_entries(layouts: Array, placements: Array, out: Array) -> None:
    """The entry of each placement, or -1 if it has a piece beyond the board."""
    layout = layouts[0]
    for number, placement in enumerate(placements):
        squares = 0
        for slot in range(layout.pieces):
            squares |= 1 << square_of(placement, slot)
        out[number] = -1 if squares & ~layout.board else entry_of(layout, placement)


@kernel
def stored_placement(layouts: Array, entry: int) -> int:
    return placement_of(layouts[0], entry)
