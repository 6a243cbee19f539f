"""What the searches and the evaluations ask about pieces that the table defines."""

from copy import deepcopy
from functools import cache

import numpy as np

from eeex.custom.table import table_of
from eeex.kernels import settings
from eeex.kernels.attacks import king_attacks, pawn_spread
from eeex.kernels.board import basic_kind, occupied
from eeex.kernels.features import TERMS, terms_as_seen
from eeex.kernels.planes import PLANES
from eeex.kernels.planes import planes as usual_planes
from eeex.record import KING, PAWN, USUAL_KINDS
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.evaluation.terms import PLANE_TERMS, Terms, folded, term
from search.kernel.bits import lowest, popcount, rest, shr, wide
from search.kernel.kinds import each_kind
from search.kernel.memory import clone
from search.pieces.lookup import attacked_from, attacks, of_kinds, spread, spread_out

_FIRST = TERMS.size
# Each kind that is priced by its moves has these terms, one after another.
MATERIAL, MOBILITY, PRESSURE, ATTACKED_BY_PAWN, _EACH = range(5)


@cache
def terms_for(kinds: int) -> Terms:
    terms = deepcopy(TERMS)
    terms.add("other_piece_material_mobility_pressure_and_pawn_threat", kinds, _EACH)
    terms.add("other_piece_squares", kinds, 8, 4, smooth=2)
    return terms


def plane_names(kinds: int) -> tuple[str, ...]:
    return (*PLANES, *(f"added kind {number + 1}" for number in range(kinds - USUAL_KINDS)))


@inline
def value(state: Record, kind: int) -> int:
    return table_of(state).values[kind & 15]


@inline
def cheapest_kind(state: Record, pieces: Bitboard) -> int:
    order, place = table_of(state).by_value, 0
    while not pieces & state.kind[order[place & 15]]:
        place += 1
    return wide(order[place & 15])


@inline
def weight(state: Record, pieces: Bitboard) -> int:
    total = 0
    for kind in range(len(state.kind)):
        total += table_of(state).weights[kind & 15] * popcount(state.kind[kind & 15] & pieces)
    return total


@helper
def checking_squares(state: Record, out: Array) -> None:
    kings = state.kind[KING] & state.colour[state.side ^ 1]
    for kind in range(len(state.kind) if kings and settings.royal(state) else 0):
        found = attacked_from(table_of(state), state.side, kind, lowest(kings), occupied(state))
        out[kind & 7] |= 0 if kind == KING else found


@inline
def planes(state: Record, side: int) -> tuple[Bitboard, ...]:
    seen, table = state, table_of(state)
    if table.board != -1:
        seen = clone(state)
        seen.rights = spread(table, state.rights)
        spread_out(table, seen)
    added = each_kind(seen.kind, seen.colour[side])[USUAL_KINDS:]
    return usual_planes(seen, side) + added


@inline
def mirrored(state: Record, side: int) -> bool:
    return state.colour[side] & state.kind[KING] & table_of(state).mirror_on[side] != 0


@helper
def terms(state: Record, sink: Array) -> int:
    table = table_of(state)
    seen, kinds = clone(state), table.priced_by_moves
    if table.board != -1:
        spread_out(table, seen)
    pieces = of_kinds(state, kinds)
    while kinds:
        seen.kind[np.uint64(lowest(kinds))], kinds = 0, rest(kinds)
    total = terms_as_seen(state, seen, sink)
    while pieces:
        square = lowest(pieces)
        side, kind = shr(state.colour[1], square) & 1, basic_kind(state, square)
        sign, first, other = 1 - 2 * side, _FIRST + _EACH * kind, state.colour[side ^ 1]
        guarded = pawn_spread(side ^ 1, state.kind[PAWN] & other)
        reached = attacks(table, side, kind, square, occupied(state))
        zone = king_attacks(lowest(state.kind[KING] & other | 1 << 63))
        place = PLANE_TERMS * kind + folded(side, table.spread[np.uint64(square)])
        total += term(sink, first + MATERIAL, sign)
        total += term(sink, first + MOBILITY, sign * popcount(reached & ~guarded))
        total += term(sink, first + PRESSURE, sign * popcount(reached & zone))
        total += term(sink, first + ATTACKED_BY_PAWN, sign * (shr(guarded, square) & 1))
        total += term(sink, _FIRST + _EACH * len(state.kind) + place, sign)
        pieces = rest(pieces)
    return total
