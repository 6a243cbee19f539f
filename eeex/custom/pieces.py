"""How the pieces move and attack, and the board, as the table has them."""

import numpy as np

from eeex.custom.table import table_of
from eeex.kernels import settings
from eeex.kernels.attacks import between, king_attacks, pawn_attacks
from eeex.kernels.board import basic_kind, occupied, toggle
from eeex.kernels.steps import emit_from
from eeex.kernels.threats import pass_turn
from eeex.record import KING, PAWN
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.kernel.bits import flip, lowest, rest, shr, wide
from search.kernel.lists import origin, target, wide_mover
from search.pieces.lookup import attacked_from, attacks, of_kinds, reach

_C_FILE, _G_FILE = 2, 6


@inline
def board(state: Record) -> Bitboard:
    return table_of(state).board


@inline
def back_ranks(state: Record) -> Bitboard:
    return table_of(state).back_ranks


@inline
def centre(state: Record) -> Bitboard:
    return table_of(state).centre


@inline
def double_steps(state: Record, side: int) -> Bitboard:
    starts = settings.double_step_ranks(state) & table_of(state).double_steps
    return shr(flip(starts), table_of(state).rank_gap) if side else starts


@inline
def promotions(state: Record) -> int:
    return table_of(state).promotions


@inline
def king_home(state: Record, side: int) -> int:
    return wide(state.king_homes[side & 1])


@inline
def fairy_pieces(state: Record) -> Bitboard:
    return of_kinds(state, table_of(state).fairies)


@inline
def setup(state: Record, side: int, kind: int) -> Bitboard:
    return table_of(state).setup[side & 1, kind & 15]


@inline
def officers(state: Record) -> Bitboard:
    """The pieces of both sides that are neither pawns nor kings."""
    return occupied(state) & ~(state.kind[PAWN] | state.kind[KING])


@helper
def attacks_from(state: Record, square: int) -> Bitboard:
    side = shr(state.colour[1], square) & 1
    return attacks(table_of(state), side, basic_kind(state, square), square, occupied(state))


@helper
def attackers(state: Record, side: int, square: int, blockers: Bitboard) -> Bitboard:
    own, table = state.colour[side & 1], table_of(state)
    found = pawn_attacks(side ^ 1, square) & state.kind[PAWN]
    found |= king_attacks(square) & state.kind[KING]
    kinds = table.officers
    while kinds:
        pieces = state.kind[np.uint64(lowest(kinds))] & own
        if pieces:
            found |= attacked_from(table, side, lowest(kinds), square, blockers) & pieces
        kinds = rest(kinds)
    return found & own


@inline
def officer_moves(state: Record, out: Array, n: int, movers: Bitboard, targets: Bitboard) -> int:
    table, side, blockers = table_of(state), state.side, occupied(state)
    movers &= officers(state)
    while movers:
        square = lowest(movers)
        kind = basic_kind(state, square)
        ends = reach(table, side, kind, square, blockers, state.colour[side ^ 1])
        n = emit_from(out, n, kind, square, ends & targets)
        movers = rest(movers)
    return n


@inline
def castled_squares(king: int, partner: int) -> tuple[int, int]:
    """Where castling leaves the king, and the piece that it castles with."""
    rank = king & 56
    return (rank + _G_FILE, rank + _G_FILE - 1) if partner > king else (rank + _C_FILE, rank + 3)


@helper
def castling_targets(state: Record) -> Bitboard:
    """In Chess960 the king's move ends on its rook."""
    own, king, targets = state.colour[state.side], king_home(state, state.side), 0
    partners = state.rights & own if state.kind[KING] & own & 1 << king else 0
    while partners:
        partner = lowest(partners)
        king_end, partner_end = castled_squares(king, partner)
        paths = between(king, king_end) | between(partner, partner_end)
        paths |= 1 << king_end | 1 << partner_end
        if not paths & (occupied(state) ^ 1 << king ^ 1 << partner):
            targets |= 1 << (partner if table_of(state).is_960 else king_end)
        partners = rest(partners)
    return targets


@inline
def castling_partner(state: Record, king: int, end: int) -> int:
    """The square of the piece that a castling move to `end` moves too."""
    return end if table_of(state).is_960 else king + 3 if end > king else king - 4


@inline
def castling_king_reaches(state: Record, move: int) -> int:
    start, end = origin(move), target(move)
    castles = abs(end - start) == 2 or state.colour[state.side] & 1 << end
    return castled_squares(start, end)[0] if wide_mover(move) == KING and castles else -1


@helper
def castle(state: Record, move: int) -> None:
    side, king = state.side, origin(move)
    partner = castling_partner(state, king, target(move))
    kind, (king_end, partner_end) = basic_kind(state, partner), castled_squares(king, partner)
    toggle(state, side, KING, king)
    toggle(state, side, kind, partner)
    toggle(state, side, KING, king_end)
    toggle(state, side, kind, partner_end)
    state.rights &= ~(255 << (king & 56))
    pass_turn(state)
