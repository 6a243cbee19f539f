"""The squares that pieces attack. Each table is read in one place, so it is embedded once."""

import numpy as np

from eeex.geometry import RIDES, attack_rays, ride
from eeex.record import BISHOP, CHESS, KING, KNIGHT, PAWN, QUEEN, ROOK
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import bitboard, rotate, shr, signed

FILE_A = bitboard(range(0, 64, 8))
FILE_B = bitboard(range(1, 64, 8))
FILE_H = bitboard(range(7, 64, 8))
BACK_RANKS = bitboard([*range(8), *range(56, 64)])
DARK_SQUARES = bitboard(s for s in range(64) if (s // 8 + s) % 2 == 0)
RANK, FILE, DIAGONAL, ANTIDIAGONAL = range(4)
_LINE_OFFSETS = (1, 9, 10, 8)
_FILE_GATHER = 0x0080402010080400  # multiplying by this brings a2-a7 to the top six bits


def _steps(kind: int, side: int = 0, dialect: int = CHESS) -> list[int]:
    rays = (attack_rays(kind, square, side, dialect) for square in range(64))
    return [bitboard(step for ray in square_rays for step in ray) for square_rays in rays]


def _slides(square: int, offset: int, occupied: int) -> int:
    reached = []
    for ray in (ride(square, offset), ride(square, -offset)):
        for step in ray:
            reached.append(step)
            if occupied >> step & 1:
                break
    return bitboard(reached)


def _slider_tables() -> tuple[np.ndarray, np.ndarray]:
    """Kindergarten tables: a line's six inner squares, gathered by a multiplication, index them."""
    across, along = np.zeros((2, 8, 64), np.int64)
    for place in range(8):
        for inner in range(64):
            across[place, inner] = signed(_slides(place, 1, inner << 1) * FILE_A)
            on_file = sum(1 << 8 * (rank + 1) for rank in range(6) if inner >> rank & 1)
            along[place, on_file * _FILE_GATHER % 2**64 >> 58] = _slides(8 * place, 9, on_file)
    return across, along


def _between_table() -> np.ndarray:
    table = np.zeros((64, 64), np.int64)
    for square in range(64):
        for offset in RIDES[QUEEN]:
            ray = ride(square, offset)
            for index, reached in enumerate(ray):
                table[square, reached] = bitboard(ray[:index])
    return table


_KING = np.array(_steps(KING))
_PAWN = np.array([_steps(PAWN, side) for side in (0, 1)])
_KNIGHT = np.array([_steps(KNIGHT, dialect=dialect) for dialect in range(3)])
_LINES = np.array([[_slides(s, offset, 0) for offset in _LINE_OFFSETS] for s in range(64)])
_ACROSS, _ALONG = _slider_tables()
_BETWEEN = _between_table()


@inline
def king_attacks(square: int) -> Bitboard:
    return _KING[square & 63]


@inline
def knight_attacks(state: Record, square: int) -> Bitboard:
    return _KNIGHT[state.dialect, square & 63]


@inline
def pawn_attacks(side: int, square: int) -> Bitboard:
    return _PAWN[side & 1, square & 63]


@inline
def line(square: int, direction: int) -> Bitboard:
    """The other squares of a square's rank, file, diagonal or antidiagonal."""
    return _LINES[square & 63, direction & 3]


@inline
def between(first: int, second: int) -> Bitboard:
    """The squares strictly between two that share a line."""
    return _BETWEEN[first & 63, second & 63]


@inline
def _across(square: int, occupied: Bitboard, direction: int) -> Bitboard:
    squares = line(square, direction)
    return _ACROSS[square & 7, shr((occupied & squares) * FILE_B, 58)] & squares


@inline
def bishop_attacks(square: int, occupied: Bitboard) -> Bitboard:
    return _across(square, occupied, DIAGONAL) | _across(square, occupied, ANTIDIAGONAL)


@inline
def rook_attacks(square: int, occupied: Bitboard) -> Bitboard:
    file = square & 7
    inner = shr((shr(occupied, file) & FILE_A) * _FILE_GATHER, 58)
    return _across(square, occupied, RANK) | _ALONG[square >> 3 & 7, inner] << file


@inline
def forward(side: int) -> int:
    """The offset in squares of a pawn's step."""
    return 8 - 16 * side


@inline
def pawn_spread(side: int, pawns: Bitboard) -> Bitboard:
    """All squares that some of these pawns attack."""
    step = forward(side)
    return rotate(pawns & ~FILE_A, step - 1) | rotate(pawns & ~FILE_H, step + 1)


@inline
def around(squares: Bitboard) -> Bitboard:
    """These squares and their neighbours."""
    row = squares | (squares & ~FILE_H) << 1 | shr(squares & ~FILE_A, 1)
    return row | row << 8 | shr(row, 8)


@inline
def attackers(state: Record, side: int, square: int, occupied: Bitboard) -> Bitboard:
    """The pieces of a side that attack a square."""
    kind = state.kind
    found = (
        pawn_attacks(side ^ 1, square) & kind[PAWN]
        | knight_attacks(state, square) & kind[KNIGHT]
        | king_attacks(square) & kind[KING]
        | bishop_attacks(square, occupied) & (kind[BISHOP] | kind[QUEEN])
        | rook_attacks(square, occupied) & (kind[ROOK] | kind[QUEEN])
    )
    return found & state.colour[side & 1]
