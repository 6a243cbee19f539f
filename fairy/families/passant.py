"""Capturing en passant a piece that has just made a first move, such as a pawn's double step."""

from typing import Any

import numpy as np

from eeex.record import PAWN
from fairy.kernels.attacks import attackers, steps_from
from fairy.kernels.board import emit_to, kind_on, leaving, occupied, pieces
from fairy.kernels.geometry import between, file_of, pawn_spread
from fairy.linking import linked
from fairy.variant import Variant
from fairy.ways import first_moves, free_routes, moves_of, quiet_ends
from search.compiler.jit import Array, Bitboard, Record, inline
from search.game.codes import FLAG
from search.kernel.bits import has, lowest, rest
from search.kernel.grid import only, target_on
from search.pieces.lookup import of_kinds
from search.pieces.table import SLOTS


def takers(variant: Variant, side: int) -> set[str]:
    marked = (piece.letter for piece in variant.pieces if "e" in piece.moves)
    return {*variant.sides[side].en_passant_by, *variant.chess_pawn, *marked}


def is_used(variant: Variant) -> bool:
    """A pawn has first moves by default, but perhaps no square to make them from."""
    firsts = ((x, first_moves(variant, side, x)) for side in (0, 1) for x in variant.letters)
    return any(starts or x != variant.chess_pawn for x, each in firsts for _, starts in each)


def data(variant: Variant) -> dict[str, Any]:
    firsts = np.zeros((2, SLOTS, variant.size.cells), object)
    for side, (kind, letter) in ((s, pair) for s in (0, 1) for pair in enumerate(variant.letters)):
        usual = quiet_ends(free_routes(variant, side, moves_of(variant, letter)))
        for routes, _ in first_moves(variant, side, letter):
            firsts[side, kind] |= quiet_ends(routes) & ~usual
    return {
        "first_moves": variant.boards(
            firsts
        ),  # by side, kind and square: what only a first move reaches
        "passant_zone": variant.board(*(side.en_passant_zone for side in variant.sides)),
        "passant_by": [variant.mask(takers(variant, side)) for side in (0, 1)],
        "passant_if_legal": variant.conventions == "chess",
    }


@linked
def leave_open(table: Record, state: Record, kind: int, start: int, end: int) -> None:
    """Mark what a first move has crossed. Any piece but the pawn marks its own square too."""
    enemy, squares = state.side ^ 1, between(table, start, end)
    if kind != table.pawn:
        squares |= only(state, end)
    elif table.passant_by[enemy] == 1 << PAWN:
        squares &= pawn_spread(table, enemy, pieces(state, enemy, PAWN))
    state.passant, state.passer = squares & table.passant_zone[enemy], end


@inline
def is_passant(state: Record, move: int) -> bool:
    return move & FLAG != 0 and has(state.passant, target_on(state, move))


@linked
def captures(table: Record, state: Record, out: Array, n: int) -> int:
    """List them, legal or not. A piece that can simply move to the square does not capture."""
    side, blockers = state.side, occupied(state)
    squares = state.passant & ~blockers if has(state.colour[side ^ 1], state.passer) else 0
    while squares:
        end = lowest(squares)
        left = attackers(table, state, side, end, blockers)
        left &= of_kinds(state, table.passant_by[side])
        while left:
            start = lowest(left)
            if not has(steps_from(table, state, start), end):
                n = emit_to(out, n, leaving(kind_on(state, start), start) | FLAG, only(state, end))
            left = rest(left)
        squares = rest(squares)
    return n


@inline
def keyed_squares(table: Record, state: Record) -> Bitboard:
    """Those that tell positions apart. In Fairy-Stockfish two on one file cancel out."""
    files, left = 0, state.passant
    while left:
        files, left = files ^ file_of(table, lowest(left)), rest(left)
    return state.passant if files else 0
