"""What else a capture does: it explodes, or turns the capturer to stone."""

from typing import Any

from eeex.record import PAWN
from fairy.families.drops import pocket
from fairy.kernels.board import kind_on, lift, men, side_on
from fairy.kernels.geometry import neighbours
from fairy.linking import linked
from fairy.variant import Variant
from search.compiler.jit import Bitboard, Record
from search.kernel.bits import has, lowest, rest
from search.kernel.grid import only, only_if, origin_on, target_on
from search.kernel.lists import wide_mover
from search.pieces.lookup import of_kinds


def is_used(variant: Variant) -> bool:
    return bool(variant.explosions or variant.petrified or variant.truce)


def data(variant: Variant) -> dict[str, Any]:
    return {
        "explosions": variant.explosions,
        "blast_proof": variant.mask(variant.blast_proof),
        "petrified": variant.mask(variant.petrified),
        "blast_petrifies": variant.blast_petrifies,
        "truce": variant.mask(variant.truce),
    }


@linked
def breaks_truce(table: Record, state: Record, move: int) -> bool:
    kind, end = wide_mover(move), target_on(state, move)
    takes = origin_on(state, move) != end and has(state.colour[state.side ^ 1], end)
    return takes and has(table.truce, kind) and kind_on(state, end) == kind


@linked
def after_capture(table: Record, state: Record, move: int) -> Bitboard:
    """Returns the squares whose pieces are gone."""
    centre = target_on(state, move)
    gone = only_if(state, centre, has(table.petrified, wide_mover(move)))
    if table.explosions:
        spared = state.kind[PAWN] if table.pawn == PAWN else 0
        gone = neighbours(table, centre) & men(state) & ~spared | only(state, centre)
        gone &= ~of_kinds(state, table.blast_proof)
    left = gone
    while left:
        square = lowest(left)
        owner = side_on(state, square)
        token = lift(state, owner, square)
        if table.captures_go_to_hand:
            pocket(table, state, owner, token)
        if has(table.petrified, token & 15) if square == centre else table.blast_petrifies != 0:
            state.walls |= only(state, square)
        left = rest(left)
    return gone
