"""Distances on the 8×8 board."""

from search.compiler.jit import inline
from search.kernel.bits import bitboard

RIGHT_HALF = bitboard(square for square in range(64) if square & 4)


@inline
def distance(first: int, second: int) -> int:
    """The king's moves between two squares."""
    return max(abs((first & 7) - (second & 7)), abs((first >> 3) - (second >> 3)))


@inline
def edge_distance(square: int) -> int:
    """Files plus ranks from the nearest corner: 0 there, and 6 in the centre."""
    file, rank = square & 7, square >> 3
    return min(file, 7 - file) + min(rank, 7 - rank)
