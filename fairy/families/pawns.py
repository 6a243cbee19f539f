"""The pawns of chess, moved all at once wherever nothing about their moves is unusual."""

from typing import Any

from fairy.kernels.board import occupied
from fairy.kernels.geometry import forward
from fairy.linking import linked
from fairy.variant import Variant
from search.compiler.jit import Array, Bitboard, Record
from search.kernel.bits import rotate
from search.kernel.lists import emit_steps
from search.kernel.parts import part
from search.pieces.regions import NOWHERE


def _double_steps(variant: Variant, side: int) -> int:
    return variant.squares(variant.double_step_zone(side) if variant.double_step else NOWHERE)


def _plain_squares(variant: Variant, side: int) -> int:
    """Where a pawn cannot promote, leave its region or the board, or step three times."""
    if not variant.chess_pawn:
        return 0
    piece, way = variant.by_letter[variant.chess_pawn], 1 - 2 * side
    calm = piece.region(side) - variant.promotion_zone(side) - variant.rank(side, variant.ranks)
    doubles, plain = variant.double_step_zone(side), set()
    for file, rank in variant.places.values():
        ends = {(f, rank + way) for f in range(max(file - 1, 0), min(file + 2, variant.files))}
        ends |= {(file, rank + 2 * way)} if (file, rank) in doubles else set()
        plain |= {(file, rank)} if {(file, rank), *ends} <= calm else set()
    return variant.squares(frozenset(plain) - variant.sides[side].triple_step_zone)


def is_used(variant: Variant) -> bool:
    return bool(variant.chess_pawn)


def data(variant: Variant) -> dict[str, Any]:
    return {
        "plain_pawns": variant.boards([_plain_squares(variant, side) for side in (0, 1)]),
        "double_steps": variant.boards([_double_steps(variant, side) for side in (0, 1)]),
    }


@part("pawns")
@linked
def plain_moves(
    table: Record, state: Record, out: Array, n: int, pawns: Bitboard, ends: Bitboard
) -> int:
    """List the moves of some of the mover's pawns, which stand on its `plain_pawns`."""
    side, empty = state.side & 1, ~occupied(state)
    step, prey = forward(table, side), state.colour[side ^ 1] & ends
    single = rotate(pawns, step) & empty
    double = rotate(single & rotate(table.double_steps[side], step), step) & empty
    n = emit_steps(out, n, single & ends, step)
    n = emit_steps(out, n, double & ends, 2 * step)
    left = rotate(pawns & ~table.first_file, step - 1) & prey
    right = rotate(pawns & ~table.last_file, step + 1) & prey
    if left | right:
        n = emit_steps(out, n, left, step - 1)
        n = emit_steps(out, n, right, step + 1)
    return n
