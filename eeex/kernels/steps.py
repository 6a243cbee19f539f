"""How the pieces move. Both generators are made of these, and `out` may be None to count."""

from eeex.kernels import layout, settings
from eeex.kernels.attacks import (
    ANTIDIAGONAL,
    BACK_RANKS,
    DIAGONAL,
    FILE,
    FILE_A,
    FILE_H,
    RANK,
    between,
    bishop_attacks,
    forward,
    king_attacks,
    line,
    pawn_attacks,
    rook_attacks,
)
from eeex.kernels.board import basic_kind, occupied, royals
from eeex.kernels.layout import KING_HOME
from eeex.kernels.writing import emit_from, emit_king, emit_knight, emit_pawns, emit_slider
from eeex.record import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import DETAIL_SHIFT, TARGET_SHIFT
from search.kernel.bits import lowest, rest, rotate, shr
from search.kernel.lists import FROM_AND_TO_TARGET, emit
from search.kernel.parts import LEGALITY, part
from search.kernel.rays import count_slides

EVERYWHERE = -1


@helper
def _emit_promotions(state: Record, out: Array, n: int, targets: Bitboard, offset: int) -> int:
    if not targets:
        return n
    if offset & 1 and not settings.capturer_moves(state):
        staying = targets & ~royals(state, state.side ^ 1)
        n = emit(out, n, staying, -offset, FROM_AND_TO_TARGET)
        targets ^= staying
    kinds = layout.promotions(state) | (0 if settings.royal(state) else 1 << KING)
    while kinds:
        n = emit(out, n, targets, (lowest(kinds) << DETAIL_SHIFT) - offset, FROM_AND_TO_TARGET)
        kinds = rest(kinds)
    return n


@part("pawns")
@inline
def pawn_moves(
    state: Record, out: Array, n: int, movers: Bitboard, targets: Bitboard, pinned: Bitboard
) -> int:
    """All pawn moves but those onto the Orange. A pinned pawn keeps to its line with the king."""
    side = state.side
    step = forward(side)
    pushers = left = right = state.kind[PAWN] & movers
    if pushers & pinned:
        king = lowest(state.kind[KING] & state.colour[side])
        pushers &= ~pinned | line(king, FILE)
        left &= ~pinned | line(king, DIAGONAL if side else ANTIDIAGONAL)
        right &= ~pinned | line(king, ANTIDIAGONAL if side else DIAGONAL)
    empty, last = ~(occupied(state) | state.water), BACK_RANKS
    prey = (state.colour[side ^ 1] | state.water) & targets
    single = rotate(pushers, step) & empty
    double = rotate(single & rotate(layout.double_steps(state, side), step), step) & empty
    left, right = rotate(left & ~FILE_A, step - 1) & prey, rotate(right & ~FILE_H, step + 1) & prey
    single, double = single & targets, double & targets
    if (left | right | single | double) & last:
        for ends, offset in (
            (left, step - 1),
            (right, step + 1),
            (single, step),
            (double, 2 * step),
        ):
            n = _emit_promotions(state, out, n, ends & last, offset)
        left, right = left & ~last, right & ~last
        single, double = single & ~last, double & ~last
    return emit_pawns(out, n, state.kind[PAWN] & movers, step, left, right, single, double)


@inline
def officer_moves(state: Record, out: Array, n: int, movers: Bitboard, targets: Bitboard) -> int:
    """The moves of knights, bishops, rooks and queens."""
    queens = state.kind[QUEEN]
    bishops = (state.kind[BISHOP] | queens) & movers
    rooks = (state.kind[ROOK] | queens) & movers
    blockers = occupied(state)
    n = _knight_moves(state, out, n, state.kind[KNIGHT] & movers, targets)
    if out is None:
        return n + _slider_count(rooks, bishops, blockers, targets)
    n = _diagonal_moves(out, n, bishops, queens, blockers, targets)
    return _straight_moves(out, n, rooks, queens, blockers, targets)


@part("knights")
@inline
def _knight_moves(state: Record, out: Array, n: int, knights: Bitboard, targets: Bitboard) -> int:
    while knights:
        square = lowest(knights)
        n = emit_knight(state, out, n, square, targets)
        knights = rest(knights)
    return n


@part("bishops, rooks and queens")
@inline
def _slider_count(rooks: Bitboard, bishops: Bitboard, blockers: Bitboard, targets: Bitboard) -> int:
    return count_slides(rooks, bishops, blockers, targets)


@part("bishops, and queens diagonally")
@inline
def _diagonal_moves(
    out: Array, n: int, pieces: Bitboard, queens: Bitboard, blockers: Bitboard, targets: Bitboard
) -> int:
    while pieces:
        square = lowest(pieces)
        n = emit_slider(out, n, BISHOP, shr(queens, square) & 1, square, blockers, targets)
        pieces = rest(pieces)
    return n


@part("rooks, and queens straight")
@inline
def _straight_moves(
    out: Array, n: int, pieces: Bitboard, queens: Bitboard, blockers: Bitboard, targets: Bitboard
) -> int:
    while pieces:
        square = lowest(pieces)
        n = emit_slider(out, n, ROOK, shr(queens, square) & 1, square, blockers, targets)
        pieces = rest(pieces)
    return n


@part(LEGALITY)
@helper
def pinned_moves(state: Record, out: Array, n: int, pinned: Bitboard, targets: Bitboard) -> int:
    """The moves of pinned sliders, along their pins."""
    king = lowest(state.kind[KING] & state.colour[state.side])
    blockers = occupied(state)
    while pinned:
        square = lowest(pinned)
        kind, reach = basic_kind(state, square), 0
        if (line(king, RANK) | line(king, FILE)) & 1 << square:
            if kind != BISHOP:
                reach = rook_attacks(square, blockers) & rook_attacks(king, blockers ^ 1 << square)
        elif kind != ROOK:
            reach = bishop_attacks(square, blockers) & bishop_attacks(king, blockers ^ 1 << square)
        n = emit_from(out, n, kind, square, reach & targets)
        pinned = rest(pinned)
    return n


@inline
def castling_targets(state: Record) -> Bitboard:
    """Where the king could castle to, whatever is attacked."""
    own = state.colour[state.side]
    rooks, home = state.rights & own, KING_HOME + 56 * state.side
    if not (settings.castling(state) and rooks and state.kind[KING] & own & 1 << home):
        return 0
    targets = 0
    if rooks & 8 << home and not occupied(state) & between(home, home + 3):
        targets |= 4 << home
    if rooks & 1 << home - 4 and not occupied(state) & between(home, home - 4):
        targets |= 1 << home - 2
    return targets


@inline
def orange_capturers(state: Record) -> Bitboard:
    """The pawns that stand ready to capture en passant."""
    if not state.orange:
        return 0
    pawns = state.kind[PAWN] & state.colour[state.side]
    return pawn_attacks(state.side ^ 1, lowest(state.orange)) & pawns


@part("pawns")
@inline
def emit_en_passant(state: Record, out: Array, n: int, pawns: Bitboard) -> int:
    return emit(out, n, pawns, lowest(state.orange) << TARGET_SHIFT, 1)


@helper
def unchecked_moves(state: Record, out: Array, n: int, movers: Bitboard, targets: Bitboard) -> int:
    """Every move of some of the mover's pieces to some squares, whatever it leaves attacked."""
    wanted, targets = targets, targets & ~state.colour[state.side]
    n = pawn_moves(state, out, n, movers, targets, 0)
    if state.orange & targets:
        n = emit_en_passant(state, out, n, orange_capturers(state) & movers)
    n = officer_moves(state, out, n, movers, targets)
    kings = state.kind[KING] & movers
    while kings:
        square = lowest(kings)
        reach = king_attacks(square) & targets
        if square == layout.king_home(state.side):
            reach |= castling_targets(state) & wanted
        n = emit_king(out, n, square, reach)
        kings = rest(kings)
    return n
