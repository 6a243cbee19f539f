"""Safe moves for any pieces. Most need no trial, since they touch no way that leads to the king."""

import numpy as np

from eeex.custom.pieces import (
    attackers,
    castled_squares,
    castling_partner,
    castling_targets,
    officer_moves,
    officers,
)
from eeex.custom.table import table_of
from eeex.kernels.attacks import between, forward, king_attacks, pawn_attacks, pawn_spread
from eeex.kernels.board import basic_kind, occupied
from eeex.kernels.steps import emit_from, orange_capturers, pawn_moves, unchecked_moves
from eeex.record import KING, PAWN
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.kernel.bits import lowest, rest, rotate
from search.kernel.lists import emit, move_buffer, origin, target, wide_mover
from search.pieces.lookup import attacks, exposure


@inline
def _threats(state: Record, square: int) -> tuple[Bitboard, Bitboard]:
    """The attackers of the mover's piece on a square, and the squares that could change them."""
    table, enemy = table_of(state), state.side ^ 1
    other, kinds, decisive = state.colour[enemy], table.officers, 0
    found = pawn_attacks(state.side, square) & state.kind[PAWN] & other
    found |= king_attacks(square) & state.kind[KING] & other
    while kinds:
        pieces = state.kind[np.uint64(lowest(kinds))] & other
        more = exposure(table, enemy, lowest(kinds), square, occupied(state), pieces)
        found, decisive, kinds = found | more[0], decisive | more[1], rest(kinds)
    return found, decisive


@helper
def harmless_moves(state: Record, square: int) -> tuple[Bitboard, Bitboard]:
    checkers, decisive = _threats(state, square)
    return 0 if checkers else ~decisive, ~(decisive & table_of(state).hoppers)


@inline
def _attacked(state: Record, side: int, blockers: Bitboard) -> Bitboard:
    own, table = state.colour[side & 1], table_of(state)
    squares = pawn_spread(side, state.kind[PAWN] & own)
    squares |= king_attacks(lowest(state.kind[KING] & own))
    pieces = officers(state) & own
    while pieces:
        square = lowest(pieces)
        squares |= attacks(table, side, basic_kind(state, square), square, blockers)
        pieces = rest(pieces)
    return squares


@helper
def _safe_castlings(state: Record, king: int, danger: Bitboard) -> Bitboard:
    ends, safe = castling_targets(state), 0
    while ends:
        partner = castling_partner(state, king, lowest(ends))
        king_end, partner_end = castled_squares(king, partner)
        after = occupied(state) ^ 1 << king ^ 1 << partner | 1 << partner_end
        if not (
            danger & between(king, king_end) or attackers(state, state.side ^ 1, king_end, after)
        ):
            safe |= 1 << lowest(ends)
        ends = rest(ends)
    return safe


@helper
def _tried(state: Record, out: Array, n: int, king: int, movers: Bitboard, ends: Bitboard) -> int:
    """The moves of pieces other than the king after which nothing attacks it."""
    moves = move_buffer()
    for index in range(unchecked_moves(state, moves, 0, movers, ends)):
        move = moves[index]
        taken = arrived = 1 << target(move)
        if arrived == state.orange and wide_mover(move) == PAWN:
            taken = rotate(arrived, -forward(state.side))
        blockers = occupied(state) & ~(1 << origin(move) | taken) | arrived
        if not attackers(state, state.side ^ 1, king, blockers) & ~taken:
            n = emit(out, n, 1, move, 0)
    return n


@helper
def safe_moves_to(state: Record, out: Array, n: int, wanted: Bitboard, by_pawns: Bitboard) -> int:
    side, table, blockers = state.side, table_of(state), occupied(state)
    own = state.colour[side]
    king = lowest(state.kind[KING] & own)
    checkers, decisive = _threats(state, king)

    steps = king_attacks(king) & table.board & ~own & wanted
    may_castle = state.rights & own and wanted & own and not checkers
    if steps or may_castle:
        danger = _attacked(state, side ^ 1, blockers ^ 1 << king)
        steps = steps & ~danger | (_safe_castlings(state, king, danger) if may_castle else 0)
        n = emit_from(out, n, KING, king, steps)

    pawns, others = state.kind[PAWN] & own, officers(state) & own
    # Where pieces hop, a move can also give or take away a hurdle.
    hurdles = decisive & table.hoppers
    if checkers:
        doubtful, answers = pawns | others, checkers | decisive | table.hoppers
    else:
        doubtful, answers, suspects = 0, -1, decisive & own
        while suspects:
            suspect = 1 << lowest(suspects)
            doubtful |= suspect if attackers(state, side ^ 1, king, blockers ^ suspect) else 0
            suspects = rest(suspects)
        n = pawn_moves(state, out, n, pawns & ~doubtful, by_pawns & ~hurdles, 0)
        n = officer_moves(state, out, n, others & ~doubtful, wanted & ~hurdles)
    if doubtful | hurdles:
        for movers, ends in ((pawns, by_pawns & ~state.orange), (others, wanted)):
            if movers & doubtful:
                n = _tried(state, out, n, king, movers & doubtful, ends & answers)
            if movers & ~doubtful and hurdles:
                n = _tried(state, out, n, king, movers & ~doubtful, ends & hurdles)
    if orange_capturers(state):
        n = _tried(state, out, n, king, orange_capturers(state), state.orange)
    return n
