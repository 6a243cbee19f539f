"""Pieces that change sides, as in Reversi and Ataxx, and drops that depend on their neighbours."""

from typing import Any

from fairy.kernels.board import lift, occupied, put
from fairy.kernels.geometry import around, between, neighbours, straight
from fairy.linking import linked
from fairy.variant import Variant
from search.compiler.jit import Bitboard, Record, helper
from search.kernel.bits import lowest, rest
from search.kernel.grid import as_bitboard, only_if, rank_step, within

_ENCLOSED, _NEIGHBOURS, _SUPPORTED = range(1, 4)
_ENCLOSING, _BESIDE_OWN, _APART, _STACKED = range(1, 5)


def is_used(variant: Variant) -> bool:
    return variant.flips != "none" or variant.drop_rule != "anywhere"


def data(variant: Variant) -> dict[str, Any]:
    drop_rules = ("anywhere", "enclosing", "beside own", "apart", "stacked")
    return {
        "flips": ("none", "enclosed", "neighbours", "supported").index(variant.flips),
        "drop_rule": drop_rules.index(variant.drop_rule),
        "first_drops": variant.board(variant.first_drops),
        "first_rank": variant.board(variant.rank(0, 1)),
    }


@helper
def _enclosed(table: Record, state: Record, square: int, theirs: Bitboard) -> Bitboard:
    """Those of `theirs` that lie in unbroken lines between a square and the mover's pieces."""
    found = as_bitboard(state, 0)
    ends = straight(table, square) | table.slanted[within(state, square)]
    ends &= state.colour[state.side] & around(table, theirs)
    while ends:
        line, ends = between(table, square, lowest(ends)), rest(ends)
        found |= 0 if line & ~theirs else line
    return found


@linked
def open_to_drops(table: Record, state: Record) -> Bitboard:
    theirs, found = state.colour[state.side ^ 1], as_bitboard(state, 0)
    if table.first_drops & ~occupied(state):
        return table.first_drops
    if table.drop_rule == _BESIDE_OWN:
        return around(table, state.colour[state.side])
    if table.drop_rule == _STACKED:
        return occupied(state) << rank_step(state) | table.first_rank
    if table.drop_rule == _APART:
        while theirs:
            found |= neighbours(table, lowest(theirs)) & straight(table, lowest(theirs))
            theirs = rest(theirs)
        return ~found
    left = around(table, theirs) & ~occupied(state) & table.board
    while left:
        # Fairy-Stockfish lets a line cross a wall here, though such a line flips nothing.
        lines = _enclosed(table, state, lowest(left), theirs | state.walls)
        found |= only_if(state, lowest(left), lines != 0)
        left = rest(left)
    return found


@linked
def flip(table: Record, state: Record, square: int, dropped: bool) -> Bitboard:
    """Turn over what a piece wins that is about to arrive on a square. Returns those squares."""
    side, near = state.side, neighbours(table, square)
    flipped = near & state.colour[side ^ 1]
    if table.flips == _ENCLOSED:
        flipped = _enclosed(table, state, square, state.colour[side ^ 1])
    elif table.flips == _SUPPORTED and dropped and not near & state.colour[side]:
        flipped = 0
    left = flipped
    while left:
        put(state, side, lift(state, side ^ 1, lowest(left)) & 15, lowest(left))
        left = rest(left)
    return flipped
