"""The move generator. Every legal move is safe, since there is no check."""

import numpy as np

from jurassic.kernels.attacks import kind_on, landings, occupied, table_of, vacant
from jurassic.kernels.chains import chains, count_chains
from jurassic.record import PLACES, TILE_SLOT
from search.compiler.jit import Array, Record, helper, inline
from search.game.codes import DETAIL_SHIFT, PIECE_SHIFT
from search.kernel.bits import lowest, popcount, rest
from search.kernel.lists import FROM_AND_TO_TARGET, TO_TARGET, emit
from search.pieces.lookup import of_kinds, reach

NAMING = 6  # stands for the kind that moves, so that a search keeps its history apart


@helper
def _placings(state: Record, out: Array, n: int) -> int:
    side, holds_pieces = state.side, False
    free = table_of(state).homes[side] & ~occupied(state)
    for kind in range(len(state.kind)):
        if state.hand[side, kind + 1]:
            holds_pieces = True
            base = PLACES | kind + 1 << DETAIL_SHIFT | kind << PIECE_SHIFT
            n = emit(out, n, free, base, FROM_AND_TO_TARGET)
    if holds_pieces:
        return n
    base = PLACES | TILE_SLOT << DETAIL_SHIFT | NAMING << PIECE_SHIFT
    return emit(out, n, state.colour[side], base, FROM_AND_TO_TARGET)


@inline
def _battle(state: Record, out: Array, n: int, noisy: bool) -> int:
    """Kind by kind, with those that chain last. Seeded games depend on this order."""
    table, side, blockers = table_of(state), state.side, occupied(state)
    own, prey = state.colour[side], state.colour[side ^ 1]
    targets, chaining = prey if noisy else -1, of_kinds(state, table.chaining) & own
    for kind in range(len(state.kind)):
        pieces = state.kind[np.uint64(kind)] & own & ~chaining
        while pieces:
            square = lowest(pieces)
            ends = reach(table, side, kind, square, blockers, prey) & targets
            n = emit(out, n, ends, square | kind << PIECE_SHIFT, TO_TARGET)
            pieces = rest(pieces)
    while chaining:
        square = lowest(chaining)
        kind = kind_on(state, square)
        ends = reach(table, side, kind, square, blockers, prey) & targets
        n = emit(out, n, ends, square | kind << PIECE_SHIFT, TO_TARGET)
        if landings(square, blockers, vacant(state)):
            n = chains(state, out, n, kind, square, noisy)
        chaining = rest(chaining)
    return n


@helper
def _count_battle(state: Record) -> int:
    table, side, blockers = table_of(state), state.side, occupied(state)
    pieces, prey, total = state.colour[side], state.colour[side ^ 1], 0
    chaining = of_kinds(state, table.chaining) & pieces
    while pieces:
        square = lowest(pieces)
        total += popcount(reach(table, side, kind_on(state, square), square, blockers, prey))
        pieces = rest(pieces)
    while chaining:
        square = lowest(chaining)
        total += count_chains(state, kind_on(state, square), square)
        chaining = rest(chaining)
    return total


@helper
def moves(state: Record, out: Array, n: int) -> int:
    if state.in_hands:
        return _placings(state, out, n)
    return n if state.end else _battle(state, out, n, False)


@inline
def count(state: Record) -> int:
    if state.in_hands:
        return _placings(state, None, 0)
    return 0 if state.end else _count_battle(state)


@helper
def noisy_moves(state: Record, out: Array, n: int) -> int:
    return n if state.end or state.in_hands else _battle(state, out, n, True)
