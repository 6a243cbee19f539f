"""Gates, the squares of pieces that have not moved.

In Seirawan chess a piece from the hand may enter on one as it is left. In Cambodian chess the king
and the met have a leap from one.
"""

from typing import Any

from eeex.record import KING, ROOK
from fairy.families.drops import held, take_from_hand, zone_for
from fairy.families.kings import checkers, king_of
from fairy.kernels.attacks import steps_from
from fairy.kernels.board import emit_to, kind_on, leaving, named, naming, occupied, put
from fairy.kernels.geometry import straight
from fairy.linking import linked
from fairy.record import ACTION, GATES
from fairy.variant import Variant
from fairy.ways import free_routes, moves_of, quiet_ends
from search.compiler.jit import Array, Bitboard, Record
from search.kernel.bits import has, lowest, rest
from search.kernel.grid import origin_on, target_on, within
from search.kernel.lists import wide_mover
from search.pieces.betza import read_betza
from search.pieces.lookup import of_kinds

KING_LEAP, MET_LEAP = read_betza("fsmN"), read_betza("fmD")


def is_used(variant: Variant) -> bool:
    return variant.gates != "none"


def data(variant: Variant) -> dict[str, Any]:
    mets = (letter for letter in variant.by_letter if moves_of(variant, letter) == read_betza("F"))
    ends = [[quiet_ends(free_routes(variant, s, x)) for x in (MET_LEAP, KING_LEAP)] for s in (0, 1)]
    return {
        "gates_admit": variant.gates == "entry",
        "gates_leap": variant.gates == "leaps",
        "mets": variant.mask(mets),
        "gate_leaps": variant.boards(ends),  # by side, then the met's and the king's
    }


@linked
def entries(table: Record, state: Record, out: Array, n: int, move: int, ends: Bitboard) -> int:
    """List a move once more for each piece that may enter on the square that it leaves."""
    is_gate = table.gates_admit and has(state.gates, origin_on(state, move))
    kinds = held(table, state, state.side) if is_gate else 0
    while kinds:
        if has(zone_for(table, state, lowest(kinds)), origin_on(state, move)):
            n = emit_to(out, n, move | naming(GATES, lowest(kinds)), ends)
        kinds = rest(kinds)
    return n


@linked
def leaps(table: Record, state: Record, out: Array, n: int) -> int:
    side = state.side
    king = 0 if checkers(table, state) else king_of(table, state, side)
    left = state.gates & (of_kinds(state, table.mets) & state.colour[side] | king)
    while left:
        start = lowest(left)
        kind = kind_on(state, start)
        ends = table.gate_leaps[side, 1 if kind == KING else 0, within(state, start)] & ~occupied(
            state
        )
        n = emit_to(out, n, leaving(kind, start), ends & ~steps_from(table, state, start))
        left = rest(left)
    return n


@linked
def after_move(table: Record, state: Record, move: int, touched: Bitboard) -> None:
    """Let a piece enter, and close the gates that the move has `touched`."""
    side = state.side
    if move & ACTION == GATES:
        take_from_hand(table, state, named(move))
        put(state, side, named(move), origin_on(state, move))
    state.gates &= ~touched
    if table.gates_admit and not (table.captures_go_to_hand or held(table, state, side)):
        state.gates &= ~table.home_rank[side]
    if table.gates_leap and wide_mover(move) == ROOK:  # a rook that aims at the king ends its leap
        state.gates &= ~(straight(table, target_on(state, move)) & king_of(table, state, side ^ 1))
