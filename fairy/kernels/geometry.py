"""Lines, neighbours and edges, on a board of any size."""

from functools import cache
from typing import Any

from search.compiler.jit import Bitboard, Record, inline
from search.game.board import DIAGONAL, ORTHOGONAL, Size, ray
from search.kernel.bits import bits_of, rotate, shr
from search.kernel.grid import rank_step, within


@cache
def data(size: Size) -> dict[str, Any]:
    lines, diagonals, neighbours, files = ([0] * size.cells for _ in range(4))
    betweens = [[0] * size.cells for _ in range(size.cells)]
    columns = [bits_of(size.squares[file :: size.files]) for file in range(size.files)]
    for square in size.squares:
        files[square] = columns[size.place(square)[0]]
        for step in (*ORTHOGONAL, *DIAGONAL):
            reached = ray(square, *step, size=size)
            (lines if step in ORTHOGONAL else diagonals)[square] |= bits_of(reached)
            neighbours[square] |= bits_of(reached[:1])
            for index, end in enumerate(reached):
                betweens[square][end] = bits_of(reached[:index])
    found = {
        "between": betweens,
        "straight": lines,
        "slanted": diagonals,
        "neighbours": neighbours,
        "file_of": files,
        "first_file": columns[0],
        "last_file": columns[-1],
        "dark": bits_of(square for square in size.squares if sum(size.place(square)) % 2 == 0),
    }
    return {name: size.bitboards(bits) for name, bits in found.items()}


@inline
def between(table: Record, first: int, second: int) -> Bitboard:
    """The squares strictly between two that share a line."""
    return table.between[within(table, first), within(table, second)]


@inline
def straight(table: Record, square: int) -> Bitboard:
    """The other squares of a square's rank and file."""
    return table.straight[within(table, square)]


@inline
def neighbours(table: Record, square: int) -> Bitboard:
    return table.neighbours[within(table, square)]


@inline
def file_of(table: Record, square: int) -> Bitboard:
    return table.file_of[within(table, square)]


@inline
def forward(table: Record, side: int) -> int:
    """The offset in squares of a pawn's step."""
    return rank_step(table) - 2 * rank_step(table) * side


@inline
def pawn_spread(table: Record, side: int, pawns: Bitboard) -> Bitboard:
    """All squares that some of these pawns attack."""
    step = forward(table, side)
    return rotate(pawns & ~table.first_file, step - 1) | rotate(pawns & ~table.last_file, step + 1)


@inline
def around(table: Record, squares: Bitboard) -> Bitboard:
    """These squares and their neighbours."""
    row = squares | (squares & ~table.last_file) << 1 | shr(squares & ~table.first_file, 1)
    return row | row << rank_step(table) | shr(row, rank_step(table))
