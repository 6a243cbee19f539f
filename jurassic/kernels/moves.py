"""The move generator. Every legal move is safe, since there is no check."""

from jurassic.kernels.attacks import landings, near, occupied, reach
from jurassic.kernels.bulk_count import count_battle
from jurassic.kernels.chains import chains
from jurassic.record import (
    PLACES,
    PTERODACTYL,
    SPINOSAUR,
    TILE,
    TREX,
    UTAHRAPTOR,
    VELOCIRAPTOR,
    WOUNDED,
)
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import DETAIL_SHIFT, PIECE_SHIFT
from search.kernel.bits import lowest, rest
from search.kernel.lists import FROM_AND_TO_TARGET, TO_TARGET, emit

PLACING = 6  # stands for the kind that moves, so that a search keeps placings' history apart


@helper
def _placings(state: Record, out: Array, n: int) -> int:
    side, first = state.side, n
    free = 255 << 56 * side & ~occupied(state)
    holds_pieces = False
    for kind in range(TILE):
        if state.hand[side, kind]:
            holds_pieces = True
            base = PLACES | kind << DETAIL_SHIFT | kind << PIECE_SHIFT
            n = emit(out, n, free, base, FROM_AND_TO_TARGET)
    if holds_pieces:
        return n
    base = PLACES | TILE << DETAIL_SHIFT | PLACING << PIECE_SHIFT
    return emit(out, first, state.colour[side], base, FROM_AND_TO_TARGET)


@inline
def _attacks(state: Record, out: Array, n: int, kind: int, targets: Bitboard) -> int:
    pieces = state.kind[kind] & state.colour[state.side]
    while pieces:
        square = lowest(pieces)
        n = emit(
            out, n, reach(state, kind, square) & targets, square | kind << PIECE_SHIFT, TO_TARGET
        )
        pieces = rest(pieces)
    return n


@inline
def _battle(state: Record, out: Array, n: int, noisy: bool) -> int:
    own, blockers = state.colour[state.side], occupied(state)
    targets = blockers ^ own if noisy else ~own
    n = _attacks(state, out, n, PTERODACTYL, targets)
    n = _attacks(state, out, n, SPINOSAUR, targets)
    n = _attacks(state, out, n, TREX, targets)
    n = _attacks(state, out, n, VELOCIRAPTOR, targets)
    n = _attacks(state, out, n, WOUNDED, targets)
    raptors = state.kind[UTAHRAPTOR] & own
    while raptors:
        square = lowest(raptors)
        steps = near(UTAHRAPTOR, square) & targets & ~blockers
        n = emit(out, n, steps, square | UTAHRAPTOR << PIECE_SHIFT, TO_TARGET)
        if landings(square, blockers, ~blockers):
            n = chains(state, out, n, square, noisy)
        raptors = rest(raptors)
    return n


@helper
def moves(state: Record, out: Array, n: int) -> int:
    if state.in_hands:
        return _placings(state, out, n)
    return n if state.end else _battle(state, out, n, False)


@inline
def count(state: Record) -> int:
    if state.in_hands:
        return _placings(state, None, 0)
    return 0 if state.end else count_battle(state)


@helper
def noisy_moves(state: Record, out: Array, n: int) -> int:
    return n if state.end or state.in_hands else _battle(state, out, n, True)
