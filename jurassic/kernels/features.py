"""The features that the evaluation counts. The tuner prices them."""

from jurassic.kernels.attacks import kind_on, near, occupied
from jurassic.kernels.tactics import attacked_from
from jurassic.record import ARMY_SIZE, TILE, TREX, WOUNDED
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.evaluation.terms import Terms, folded, term
from search.game.codes import FULL_PHASE
from search.kernel.bits import lowest, popcount, rest
from search.kernel.geometry import distance

KINDS = WOUNDED + 1
TERMS = Terms()
MATERIAL = TERMS.add("material", KINDS)  # a wounded T-rex is a kind, so this prices wounds
SQUARES = TERMS.add("squares", KINDS, 8, 4, smooth=2)
MOBILITY = TERMS.add("mobility", KINDS)
APPROACH = TERMS.add("distance_to_opposing_general", KINDS, 8, smooth=1)
ARMY = TERMS.add("army_size", ARMY_SIZE + 1)
GENERAL = TERMS.add("kind_of_general", KINDS)
GENERAL_SQUARES = TERMS.add("square_of_general", 8, 4, smooth=2)
BREAKER = TERMS.add("armour_break", 1)
GUARDS = TERMS.add("pieces_beside_general", 1)
PRESSURE = TERMS.add("squares_attacked_near_general", 1)
DEFENDED = TERMS.add("defended_piece", 1)
THREAT = TERMS.add("threat_on_defended_and_undefended", 2)
TEMPO = TERMS.add("tempo", 1)


@inline
def phase(state: Record) -> int:
    """The smallest battle has two pieces a side."""
    pieces = 2 * ARMY_SIZE if state.in_hands else popcount(occupied(state))
    return max(pieces - 4, 0) * FULL_PHASE // (2 * ARMY_SIZE - 4)


@inline
def _army_terms(state: Record, sink: Array, side: int) -> tuple[int, Bitboard]:
    sign, own = 1 - 2 * side, state.colour[side]
    general, rival = state.generals & own, state.generals & ~own
    total = attacked = 0
    size, pieces = popcount(own), own
    while pieces:
        square = lowest(pieces)
        kind = kind_on(state, square)
        attacks = attacked_from(state, kind, square)
        attacked |= attacks
        total += term(sink, MATERIAL + kind, sign)
        total += term(sink, SQUARES + 32 * kind + folded(side, square), sign)
        total += term(sink, MOBILITY + kind, sign * popcount(attacks & ~own))
        if rival:
            total += term(sink, APPROACH + 8 * kind + distance(square, lowest(rival)), sign)
        pieces = rest(pieces)
    if state.in_hands:
        for kind in range(TILE):
            total += term(sink, MATERIAL + kind, sign * state.hand[side, kind])
            size += state.hand[side, kind]
    total += term(sink, ARMY + size, sign) + term(sink, BREAKER, sign * (state.breaker == side))
    total += term(sink, DEFENDED, sign * popcount(attacked & own & ~general))
    if general:
        square = lowest(general)
        total += term(sink, GENERAL + kind_on(state, square), sign)
        total += term(sink, GENERAL_SQUARES + folded(side, square), sign)
        total += term(sink, GUARDS, sign * popcount(near(TREX, square) & own))
    if rival:
        total += term(sink, PRESSURE, sign * popcount(near(TREX, lowest(rival)) & attacked))
    return total, attacked


@inline
def _threats(sink: Array, sign: int, attacked: Bitboard, guarded: Bitboard) -> int:
    total = term(sink, THREAT, sign * popcount(attacked & guarded))
    return total + term(sink, THREAT + 1, sign * popcount(attacked & ~guarded))


@helper
def terms(state: Record, sink: Array) -> int:
    white, by_white = _army_terms(state, sink, 0)
    black, by_black = _army_terms(state, sink, 1)
    white += _threats(sink, 1, by_white & state.colour[1], by_black)
    black += _threats(sink, -1, by_black & state.colour[0], by_white)
    return white + black + term(sink, TEMPO, 1 - 2 * state.side)
