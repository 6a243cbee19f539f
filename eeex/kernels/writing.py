"""Writing each piece's moves to a list, in the way that is fastest on this CPU.

Every way gives the same list, so that seeded games are the same on every machine. With `out`
None, the moves are only counted.
"""

from itertools import chain, product

import numpy as np

from eeex.geometry import attack_rays
from eeex.kernels.attacks import bishop_attacks, knight_attacks, rook_attacks
from eeex.record import BISHOP, CHESS, DIALECTS, KING, KNIGHT, QUEEN, ROOK
from search.compiler.jit import Array, Bitboard, Record, inline
from search.game.codes import PIECE_SHIFT, TARGET_SHIFT
from search.kernel.bits import bitboard, popcount, rotate
from search.kernel.lists import FROM_AND_TO_TARGET, TO_TARGET, emit
from search.kernel.parts import part
from search.kernel.picking import (
    LANES,
    PICKS,
    extract,
    first_squares,
    pick,
    pick_sixteen,
    pick_squares,
    possible_moves,
)


def _reach(kind: int, dialect: int = CHESS) -> list[int]:
    rays = (attack_rays(kind, square, 0, dialect) for square in range(64))
    return [bitboard(end for ray in each for end in ray) for each in rays]


def _possible(kind: int, reach: list[int], vectors: int) -> np.ndarray:
    bases = (square | kind << PIECE_SHIFT for square in range(64))
    moves = [possible_moves(ends, base, vectors) for ends, base in zip(reach, bases, strict=True)]
    return np.array(moves, np.int32)


def _slide_tables() -> tuple[np.ndarray, np.ndarray]:
    """For a bishop on each square, then a rook: the squares that can block each of its two lines
    and all that it could reach, and for each way to block a line which of those it does reach."""
    masks, slides = np.zeros((128, 4), np.int64), np.zeros((128, 2, 64), np.uint16)
    for place, (way, square) in enumerate(product((BISHOP, ROOK), range(64))):
        rays = attack_rays(way, square, 0, CHESS)
        ends = sorted(chain(*rays))
        masks[place, 2] = bitboard(ends)
        for line, halves in enumerate((rays[:2], rays[2:])):
            inner = sorted(end for ray in halves for end in ray[:-1])
            masks[place, line] = bitboard(inner)
            for ray in halves:
                path = np.cumsum([0, *(1 << inner.index(end) for end in ray[:-1])])[: len(ray)]
                bits = np.array([1 << ends.index(end) for end in ray], np.uint16)
                slides[place, line] |= (np.arange(64)[:, None] & path == 0) @ bits
    return masks, slides


# A king that castles goes two files from its home, where it has only five other moves.
_KINGS_REACH = np.array(_reach(KING))
_KINGS_REACH[[4, 60]] |= [bitboard((home - 2, home + 2)) for home in (4, 60)]
_KINGS = _possible(KING, _KINGS_REACH.tolist(), 1)
_KNIGHTS = np.array([_possible(KNIGHT, _reach(KNIGHT, each), 1) for each in DIALECTS.values()])
_SLIDERS = np.array(
    [
        np.hstack([_possible(kind, _reach(way), 2) for kind in (way, QUEEN)])
        for way in (BISHOP, ROOK)
    ]
)
_MASKS, _SLIDES = _slide_tables()


@inline
def emit_from(out: Array, n: int, kind: int, square: int, targets: Bitboard) -> int:
    return emit(out, n, targets, square | kind << PIECE_SHIFT, TO_TARGET)


@part("kings")
@inline
def emit_king(out: Array, n: int, square: int, targets: Bitboard) -> int:
    if out is not None and PICKS:
        return pick(out, n, extract(targets, _KINGS_REACH[square & 63]), _KINGS, square * LANES)
    return emit_from(out, n, KING, square, targets)


@inline
def emit_knight(state: Record, out: Array, n: int, square: int, targets: Bitboard) -> int:
    """Those of a knight's moves that go to `targets`."""
    reach = knight_attacks(state, square)
    if out is not None and PICKS:
        start = (state.dialect * 64 + square) * LANES
        return pick(out, n, extract(targets, reach), _KNIGHTS, start)
    return emit_from(out, n, KNIGHT, square, reach & targets)


@inline
def emit_slider(
    out: Array, n: int, way: int, is_queen: int, square: int, blockers: Bitboard, targets: Bitboard
) -> int:
    """Those moves to `targets` that go the `way` of a BISHOP or of a ROOK."""
    if out is not None and PICKS:
        place = (way - BISHOP) << 6 | square & 63
        one, other = extract(blockers, _MASKS[place, 0]), extract(blockers, _MASKS[place, 1])
        chosen = _SLIDES[place, 0, np.uint64(one)] | _SLIDES[place, 1, np.uint64(other)]
        start = (2 * place + is_queen) * 2 * LANES
        return pick_sixteen(out, n, chosen & extract(targets, _MASKS[place, 2]), _SLIDERS, start)
    reach = bishop_attacks(square, blockers) if way == BISHOP else rook_attacks(square, blockers)
    return emit_from(out, n, QUEEN if is_queen else way, square, reach & targets)


@inline
def emit_pawns(
    out: Array,
    n: int,
    pawns: Bitboard,
    step: int,
    left: Bitboard,
    right: Bitboard,
    single: Bitboard,
    double: Bitboard,
) -> int:
    """The moves of some pawns, which are given by the squares that they reach."""
    if out is not None and PICKS and popcount(pawns) <= LANES:
        squares = first_squares(pawns)
        if left | right:
            n = _pick_pawns(out, n, pawns, squares, left, step - 1)
            n = _pick_pawns(out, n, pawns, squares, right, step + 1)
        n = _pick_pawns(out, n, pawns, squares, single, step)
        return _pick_pawns(out, n, pawns, squares, double, 2 * step)
    n = emit(out, n, left, 1 - step, FROM_AND_TO_TARGET)
    n = emit(out, n, right, -1 - step, FROM_AND_TO_TARGET)
    n = emit(out, n, single, -step, FROM_AND_TO_TARGET)
    return emit(out, n, double, -2 * step, FROM_AND_TO_TARGET)


@inline
def _pick_pawns(
    out: Array, n: int, pawns: Bitboard, squares: int, ends: Bitboard, offset: int
) -> int:
    chosen = extract(rotate(ends, -offset), pawns)
    return pick_squares(out, n, chosen, squares, offset << TARGET_SHIFT, FROM_AND_TO_TARGET)
