"""What a search needs to order and prune moves."""

import numpy as np

from jurassic.kernels.attacks import (
    armoured_against,
    beside,
    is_chaining,
    kind_on,
    landings,
    occupied,
    table_of,
    vacant,
)
from jurassic.kernels.play import struck_by
from jurassic.record import PLACES
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import FUTILITY, NULL_MOVE, REDUCTIONS, ROYAL_GAIN, STAND_PAT
from search.kernel.bits import lowest, rest, shr
from search.kernel.lists import origin, wide_mover
from search.pieces.lookup import attacked_from, attacks


@inline
def vital(state: Record, side: int) -> Bitboard:
    """The pieces whose death loses the game: the general, and the last of the others."""
    own = state.colour[side]
    return own & state.generals if rest(rest(own)) else own


@inline
def strikes(state: Record, side: int, kind: int, square: int) -> Bitboard:
    """The squares that a piece attacks. Of a chain, only the first jump counts."""
    found = attacks(table_of(state), side, kind, square, occupied(state))
    if not is_chaining(state, kind):
        return found
    ends = landings(square, -1, vacant(state))
    return found | beside(square) & (ends << 1 | ends << 8 | shr(ends, 1) | shr(ends, 8))


@helper
def in_check(state: Record) -> bool:
    """This misses a threat from the later jumps of a chain. It only guides the search."""
    prizes, enemy = 0 if state.in_hands else vital(state, state.side), state.side ^ 1
    while prizes:
        prize = lowest(prizes)
        near = table_of(state).menace[enemy, np.uint64(prize)] & state.colour[enemy]
        while near:
            square = lowest(near)
            kind = kind_on(state, square)
            struck = strikes(state, enemy, kind, square) & 1 << prize
            if struck and not struck & armoured_against(state, enemy, kind, square):
                return True
            near = rest(near)
        prizes = rest(prizes)
    return False


@helper
def checking_squares(state: Record, out: Array) -> None:
    """From where each kind would attack the opposing general."""
    general = state.generals & state.colour[state.side ^ 1]
    if general:
        square = lowest(general)
        for kind in range(len(state.kind)):
            found = attacked_from(table_of(state), state.side, kind, square, occupied(state))
            out[kind & 7] |= found | (beside(square) if is_chaining(state, kind) else 0)


@inline
def gain(state: Record, move: int) -> int:
    struck = 0 if move & PLACES else struck_by(state, move)
    total = 0
    while struck:
        square = lowest(struck)
        value = table_of(state).values[np.uint64(kind_on(state, square))]
        if armoured_against(state, state.side, wide_mover(move), origin(move)) & 1 << square:
            total += value >> 1  # the first of two blows
        elif vital(state, state.side ^ 1) & 1 << square:
            return ROYAL_GAIN
        else:
            total += value
        struck = rest(struck)
    return total


@inline
def permits(state: Record) -> int:
    """Never EXCHANGE: a wound leaves the attacker at home, and a jump takes beside its landing.

    Nor EXTENSIONS, which lose matches here: a threat to the general leaves every move legal.
    """
    if state.in_hands:
        return STAND_PAT | REDUCTIONS
    # With two pieces, both vital, having to move is too often a burden.
    spare = NULL_MOVE if rest(rest(state.colour[state.side])) else 0
    return STAND_PAT | REDUCTIONS | FUTILITY | spare
