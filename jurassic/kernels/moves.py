"""The move generator. Every legal move is safe, since there is no check."""

from typing import Any

import numpy as np

from jurassic.kernels.attacks import kind_on, landings, occupied, table_of, vacant
from jurassic.kernels.chains import chains, count_chains
from jurassic.kernels.planes import KIND_NAMES
from jurassic.record import PLACES, TILE_SLOT
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import DETAIL_SHIFT, PIECE_SHIFT
from search.kernel.bits import lowest, rest, wide
from search.kernel.kinds import fold_kinds
from search.kernel.lists import FROM_AND_TO_TARGET, TO_TARGET, emit
from search.kernel.parts import part
from search.kernel.picking import LANES, PICKS, extract, pick
from search.pieces.lookup import first_entry, of_kinds, reach
from search.pieces.table import FROM

NAMING = 6  # stands for the kind that moves, so that a search keeps its history apart


@part("placing")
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


@part(*KIND_NAMES)
@inline
def _steps(
    kind: int, n: int, out: Array, state: Record, movers: Bitboard, view: tuple[Any, ...]
) -> int:
    """The moves, other than chains, of those `movers` that are of one kind."""
    table, side, blockers, prey, targets = view
    pieces = state.kind[np.uint64(kind)] & movers
    while pieces:
        square = lowest(pieces)
        ends = reach(table, side, kind, square, blockers, prey) & targets
        slot = np.uint64(first_entry(table, FROM, side, kind, square))
        if out is not None and PICKS and table.reachable[slot]:
            chosen = extract(ends, table.reachable[slot])
            n = pick(out, n, chosen, table.possible, wide(slot) * LANES)
        else:
            n = emit(out, n, ends, square | kind << PIECE_SHIFT, TO_TARGET)
        pieces = rest(pieces)
    return n


@inline
def _battle(state: Record, out: Array, n: int, noisy: bool) -> int:
    """Kind by kind, with those that chain last. Seeded games depend on this order."""
    table, side, blockers = table_of(state), state.side, occupied(state)
    own, prey, empty = state.colour[side], state.colour[side ^ 1], vacant(state)
    view = table, side, blockers, prey, prey if noisy else -1
    chaining = of_kinds(state, table.chaining) & own
    if out is None:
        n = fold_kinds(_steps, state.kind, n, (out, state, own, view))
        while chaining:
            square = lowest(chaining)
            if landings(square, blockers, empty):
                n += count_chains(state, square)
            chaining = rest(chaining)
        return n
    n = fold_kinds(_steps, state.kind, n, (out, state, own & ~chaining, view))
    while chaining:
        square = lowest(chaining)
        kind = kind_on(state, square)
        n = _steps(kind, n, out, state, 1 << square, view)
        if landings(square, blockers, empty):
            n = chains(state, out, n, kind, square, noisy)
        chaining = rest(chaining)
    return n


@helper
def moves(state: Record, out: Array, n: int) -> int:
    if state.in_hands:
        return _placings(state, out, n)
    return n if state.end else _battle(state, out, n, False)


@inline
def count(state: Record) -> int:
    return moves(state, None, 0)


@helper
def noisy_moves(state: Record, out: Array, n: int) -> int:
    return n if state.end or state.in_hands else _battle(state, out, n, True)
