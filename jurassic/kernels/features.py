"""The features that the evaluation counts. The tuner prices them."""

from functools import cache

import numpy as np

from jurassic.kernels.attacks import around, kind_on, occupied, table_of
from jurassic.kernels.tactics import strikes
from jurassic.record import ARMY_SIZE
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.evaluation.terms import Terms, folded, term
from search.game.codes import FULL_PHASE
from search.kernel.bits import lowest, popcount, rest
from search.kernel.geometry import distance
from search.pieces.table import MAX_KINDS


@cache
def terms_for(kinds: int) -> Terms:
    terms = Terms()
    terms.add("material", kinds)  # a wounded T-rex is a kind, so this prices wounds
    terms.add("squares", kinds, 8, 4, smooth=2)
    terms.add("mobility", kinds)
    terms.add("distance_to_opposing_general", kinds, 8, smooth=1)
    terms.add("army_size", ARMY_SIZE + 1)  # a larger army counts as one of the published size
    terms.add("kind_of_general", kinds)
    terms.add("square_of_general", 8, 4, smooth=2)
    terms.add("armour_break", 1)
    terms.add("pieces_beside_general", 1)
    terms.add("squares_attacked_near_general", 1)
    terms.add("defended_piece", 1)
    terms.add("threat_on_defended_and_undefended", 2)
    terms.add("tempo", 1)
    return terms


# The tables above, in their order, and where each begins for each number of kinds.
(
    MATERIAL, SQUARES, MOBILITY, APPROACH, ARMY, GENERAL, GENERAL_SQUARES, BREAKER, GUARDS,
    PRESSURE, DEFENDED, THREAT, TEMPO,
) = range(13)  # fmt: skip
_OFFSETS = np.array([list(terms_for(kinds).offsets.values()) for kinds in range(MAX_KINDS + 1)])


@inline
def _term(state: Record, sink: Array, table: int, index: int, count: int) -> int:
    return term(sink, _OFFSETS[len(state.kind), table] + index, count)


@inline
def phase(state: Record) -> int:
    """The smallest battle has two pieces a side."""
    pieces = 2 * ARMY_SIZE if state.in_hands else min(popcount(occupied(state)), 2 * ARMY_SIZE)
    return max(pieces - 4, 0) * FULL_PHASE // (2 * ARMY_SIZE - 4)


@inline
def _place(state: Record, side: int, square: int) -> int:
    return folded(side, table_of(state).spread[np.uint64(square)])


@inline
def _army_terms(state: Record, sink: Array, side: int) -> tuple[int, Bitboard]:
    sign, own = 1 - 2 * side, state.colour[side]
    general, rival = state.generals & own, state.generals & ~own
    total = attacked = 0
    size, pieces = popcount(own), own
    while pieces:
        square = lowest(pieces)
        kind = kind_on(state, square)
        attacks = strikes(state, side, kind, square)
        attacked |= attacks
        total += _term(state, sink, MATERIAL, kind, sign)
        total += _term(state, sink, SQUARES, 32 * kind + _place(state, side, square), sign)
        total += _term(state, sink, MOBILITY, kind, sign * popcount(attacks & ~own))
        if rival:
            total += _term(state, sink, APPROACH, 8 * kind + distance(square, lowest(rival)), sign)
        pieces = rest(pieces)
    if state.in_hands:
        for kind in range(len(state.kind)):
            total += _term(state, sink, MATERIAL, kind, sign * state.hand[side, kind + 1])
            size += state.hand[side, kind + 1]
    total += _term(state, sink, ARMY, min(size, ARMY_SIZE), sign)
    total += _term(state, sink, BREAKER, 0, sign * (state.breaker == side))
    total += _term(state, sink, DEFENDED, 0, sign * popcount(attacked & own & ~general))
    if general:
        square = lowest(general)
        total += _term(state, sink, GENERAL, kind_on(state, square), sign)
        total += _term(state, sink, GENERAL_SQUARES, _place(state, side, square), sign)
        total += _term(state, sink, GUARDS, 0, sign * popcount(around(square) & own))
    if rival:
        total += _term(state, sink, PRESSURE, 0, sign * popcount(around(lowest(rival)) & attacked))
    return total, attacked


@inline
def _threats(state: Record, sink: Array, sign: int, attacked: Bitboard, guarded: Bitboard) -> int:
    total = _term(state, sink, THREAT, 0, sign * popcount(attacked & guarded))
    return total + _term(state, sink, THREAT, 1, sign * popcount(attacked & ~guarded))


@helper
def terms(state: Record, sink: Array) -> int:
    white, by_white = _army_terms(state, sink, 0)
    black, by_black = _army_terms(state, sink, 1)
    white += _threats(state, sink, 1, by_white & state.colour[1], by_black)
    black += _threats(state, sink, -1, by_black & state.colour[0], by_white)
    return white + black + _term(state, sink, TEMPO, 0, 1 - 2 * state.side)
