"""The counting of Makruk and its kin: a limit on the moves left to mate in."""

from typing import Any

from eeex.record import PAWN
from fairy.linking import linked
from fairy.record import reason
from fairy.variant import Variant
from search.compiler.jit import Record, helper, inline
from search.game.codes import DRAW, ONGOING
from search.kernel.bits import popcount
from search.pieces.betza import read_betza
from search.pieces.lookup import of_kinds

COUNTED_OUT = DRAW | reason("counting")
_NONE, _MAKRUK, _CAMBODIAN, _ASEAN = range(4)
_MOST_MOVES = 64


def is_used(variant: Variant) -> bool:
    return variant.counting != "none"


def data(variant: Variant) -> dict[str, Any]:
    def moving_as(moves: str) -> int:
        like = (p.letter for p in variant.pieces if read_betza(p.moves) == read_betza(moves))
        return variant.mask(set(like) - {variant.king})

    return {
        "counting": ("none", "makruk", "cambodian", "asean").index(variant.counting),
        "counted_kinds": [moving_as(moves) for moves in ("R", "FfW", "N")],
    }


@helper
def _limit(table: Record, state: Record, side: int) -> int:
    """The moves that a side may count to if it begins now, or 0 if it cannot."""
    own, other = popcount(state.colour[side]), state.colour[side ^ 1]
    rooks = popcount(of_kinds(state, table.counted_kinds[0]) & other)
    khons = popcount(of_kinds(state, table.counted_kinds[1]) & other)
    knights = popcount(of_kinds(state, table.counted_kinds[2]) & other)
    pawns = state.kind[PAWN] if table.pawn == PAWN else 0
    if table.counting == _ASEAN:
        if pawns or own > 1:
            return 0
        return 16 if rooks else 44 if khons else _MOST_MOVES if knights else 0
    cambodian = table.counting == _CAMBODIAN
    if popcount(other) == 1 or (cambodian and own > 3) or (pawns and not (cambodian and own > 1)):
        return 0
    moves = _MOST_MOVES
    if own <= 1:  # a bare king counts by the strongest pieces that hunt it
        moves = 22 if khons > 1 else 32 if knights > 1 else 44 if khons else moves
        moves = 8 if rooks > 1 else 16 if rooks else moves
    return moves - cambodian


@linked
def count_move(table: Record, state: Record, victim: int, promoted: bool) -> None:
    """After a move. `victim` is the kind that it took, or -1."""
    side, everyone = state.side, popcount(state.colour[0] | state.colour[1])
    if state.count_limit:
        state.count_ply += 1
    took_pawn = victim == PAWN and table.pawn == PAWN
    if took_pawn and table.counting != _ASEAN and popcount(state.colour[side ^ 1]) == 1:
        moves = _limit(table, state, side ^ 1)
        if moves:  # a bare king has taken the last pawn, and counts from its own move
            state.count_limit, state.count_ply = 2 * moves, 2 * everyone - 1
    own = popcount(state.colour[side])
    if not state.count_limit or (own == 1 and (victim >= 0 or promoted)):
        moves = _limit(table, state, side)
        if moves:
            state.count_limit = 2 * moves
            state.count_ply = 0 if table.counting == _ASEAN or own > 1 else 2 * everyone


@inline
def ruling(state: Record) -> int:
    return COUNTED_OUT if state.count_limit and state.count_ply > state.count_limit else ONGOING
