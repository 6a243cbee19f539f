"""What else a capture does: it explodes, or turns the capturer to stone."""

from typing import Any

from eeex.kernels.attacks import king_attacks
from eeex.record import PAWN
from fairy.families.drops import pocket
from fairy.kernels.board import has, kind_on, lift, men, side_on
from fairy.variant import Variant
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import lowest, rest
from search.kernel.lists import origin, target, wide_mover
from search.pieces.lookup import of_kinds


def data(variant: Variant) -> dict[str, Any]:
    return {
        "explosions": variant.explosions,
        "blast_proof": variant.mask(variant.blast_proof),
        "petrified": variant.mask(variant.petrified),
        "blast_petrifies": variant.blast_petrifies,
        "truce": variant.mask(variant.truce),
    }


@inline
def breaks_truce(table: Record, state: Record, move: int) -> bool:
    kind, end = wide_mover(move), target(move)
    takes = origin(move) != end and has(state.colour[state.side ^ 1], end)
    return takes and has(table.truce, kind) and kind_on(state, end) == kind


@helper
def after_capture(table: Record, state: Record, move: int) -> Bitboard:
    """Returns the squares whose pieces are gone."""
    centre = target(move)
    gone = has(table.petrified, wide_mover(move)) << centre
    if table.explosions:
        spared = state.kind[PAWN] if table.pawn == PAWN else 0
        gone = king_attacks(centre) & men(state) & ~spared | 1 << centre
        gone &= ~of_kinds(state, table.blast_proof)
    left = gone
    while left:
        square = lowest(left)
        owner = side_on(state, square)
        token = lift(state, owner, square)
        if table.captures_go_to_hand:
            pocket(table, state, owner, token)
        if has(table.petrified, token & 15) if square == centre else table.blast_petrifies != 0:
            state.walls |= 1 << square
        left = rest(left)
    return gone
