"""Pieces that change sides, as in Reversi and Ataxx, and drops that depend on their neighbours."""

from typing import Any

from eeex.kernels.attacks import around, between, bishop_attacks, king_attacks, rook_attacks
from fairy.kernels.board import lift, occupied, put
from fairy.variant import Variant
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import lowest, rest

_ENCLOSED, _NEIGHBOURS, _SUPPORTED = range(1, 4)
_ENCLOSING, _BESIDE_OWN, _APART, _STACKED = range(1, 5)


def data(variant: Variant) -> dict[str, Any]:
    drop_rules = ("anywhere", "enclosing", "beside own", "apart", "stacked")
    return {
        "flips": ("none", "enclosed", "neighbours", "supported").index(variant.flips),
        "drop_rule": drop_rules.index(variant.drop_rule),
        "first_drops": variant.squares(variant.first_drops),
        "first_rank": variant.squares(variant.rank(0, 1)),
    }


@helper
def _enclosed(state: Record, square: int) -> Bitboard:
    """The opposing pieces in unbroken lines between a square and the mover's pieces."""
    stops, found = ~state.colour[state.side ^ 1], 0
    ends = (rook_attacks(square, stops) | bishop_attacks(square, stops)) & state.colour[state.side]
    while ends:
        found, ends = found | between(square, lowest(ends)), rest(ends)
    return found


@helper
def open_to_drops(table: Record, state: Record) -> Bitboard:
    theirs, found = state.colour[state.side ^ 1], 0
    if table.first_drops & ~occupied(state):
        return table.first_drops
    if table.drop_rule == _BESIDE_OWN:
        return around(state.colour[state.side])
    if table.drop_rule == _STACKED:
        return occupied(state) << table.rank_step | table.first_rank
    if table.drop_rule == _APART:
        while theirs:
            found, theirs = found | rook_attacks(lowest(theirs), -1), rest(theirs)
        return ~found
    left = around(theirs) & ~occupied(state) & table.board
    while left:
        found |= (_enclosed(state, lowest(left)) != 0) << lowest(left)
        left = rest(left)
    return found


@inline
def flip(table: Record, state: Record, square: int, dropped: bool) -> Bitboard:
    """Turn over what a piece wins that is about to arrive on a square. Returns those squares."""
    side, near = state.side, king_attacks(square)
    flipped = near & state.colour[side ^ 1]
    if table.flips == _ENCLOSED:
        flipped = _enclosed(state, square)
    elif table.flips == _SUPPORTED and dropped and not near & state.colour[side]:
        flipped = 0
    left = flipped
    while left:
        put(state, side, lift(state, side ^ 1, lowest(left)) & 15, lowest(left))
        left = rest(left)
    return flipped
