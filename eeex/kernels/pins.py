"""Safe moves straight from pins and checks, for games whose captures are orthodox."""

from eeex.kernels.attacks import (
    ANTIDIAGONAL,
    DIAGONAL,
    FILE,
    RANK,
    attackers,
    between,
    forward,
    king_attacks,
    knight_attacks,
    line,
    pawn_attacks,
    pawn_spread,
)
from eeex.kernels.board import occupied, royals
from eeex.kernels.steps import (
    castling_targets,
    emit_en_passant,
    officer_moves,
    orange_capturers,
    pawn_moves,
    pinned_moves,
    unchecked_moves,
)
from eeex.kernels.writing import emit_king
from eeex.record import BISHOP, CHESS, KING, KNIGHT, PAWN, QUEEN, ROOK
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.kernel.bits import lowest, rest, rotate, shr
from search.kernel.parts import LEGALITY, part
from search.kernel.picking import PICKS
from search.kernel.rays import slider_attacks


@inline
def _snipers(state: Record, side: int, square: int) -> Bitboard:
    """A side's sliders that would attack a square on an empty board."""
    kind = state.kind
    straight = (line(square, RANK) | line(square, FILE)) & (kind[ROOK] | kind[QUEEN])
    slanted = (line(square, DIAGONAL) | line(square, ANTIDIAGONAL)) & (kind[BISHOP] | kind[QUEEN])
    return (straight | slanted) & state.colour[side & 1]


@part(LEGALITY)
@inline
def checks_and_pins(state: Record, side: int, king: int) -> tuple[Bitboard, Bitboard]:
    """The attackers of a side's king, and the pieces that alone stand in a slider's way."""
    kind = state.kind
    checkers = state.colour[side ^ 1] & (
        pawn_attacks(side, king) & kind[PAWN]
        | knight_attacks(state, king) & kind[KNIGHT]
        | king_attacks(king) & kind[KING]
    )
    pinned, snipers = 0, _snipers(state, side ^ 1, king)
    while snipers:
        sniper = lowest(snipers)
        shields = between(king, sniper) & occupied(state)
        checkers |= 0 if shields else 1 << sniper
        pinned |= 0 if rest(shields) else shields
        snipers = rest(snipers)
    return checkers, pinned & state.colour[side & 1]


@inline
def harmless_moves(state: Record, square: int) -> tuple[Bitboard, Bitboard]:
    """From where and to where a quiet move surely leaves the mover's piece here unattacked."""
    checkers, pinned = checks_and_pins(state, state.side, square)
    return 0 if checkers else ~pinned, -1


@part(LEGALITY)
@inline
def _attacked(state: Record, side: int, blockers: Bitboard) -> Bitboard:
    own, kind = state.colour[side & 1], state.kind
    squares = pawn_spread(side, kind[PAWN] & own) | king_attacks(lowest(kind[KING] & own))
    knights = kind[KNIGHT] & own
    bishops, rooks = (kind[BISHOP] | kind[QUEEN]) & own, (kind[ROOK] | kind[QUEEN]) & own
    while knights:
        squares |= knight_attacks(state, lowest(knights))
        knights = rest(knights)
    return squares | slider_attacks(rooks, bishops, blockers)


@part(LEGALITY)
@helper
def _safe_en_passant(state: Record, king: int, pawns: Bitboard) -> Bitboard:
    # Two pawns leave their squares at once, which a pin does not foresee.
    victim = rotate(state.orange, -forward(state.side))
    safe = 0
    while pawns:
        pawn = 1 << lowest(pawns)
        blockers = occupied(state) ^ pawn ^ victim | state.orange
        if not attackers(state, state.side ^ 1, king, blockers) & ~victim:
            safe |= pawn
        pawns = rest(pawns)
    return safe


@helper
def pin_moves(state: Record, out: Array, n: int, wanted: Bitboard, by_pawns: Bitboard) -> int:
    """The safe moves to `wanted` squares, and those of pawns to `by_pawns` or en passant."""
    side = state.side
    own = state.colour[side]
    king = lowest(state.kind[KING] & own)
    free = ~own
    if state.dialect != CHESS:
        # Taking a royal piece is safe whatever it leaves open.
        prizes = royals(state, side ^ 1)
        if state.water or checks_and_pins(state, side ^ 1, lowest(prizes))[0]:
            n = unchecked_moves(state, out, n, own, prizes)
            free &= ~prizes
    steps = king_attacks(king) & free & wanted
    # With AVX2 this answer is slow, and the place of every later move waits for it. So it is
    # begun first.
    danger = _attacked(state, side ^ 1, occupied(state) ^ 1 << king) if PICKS and steps else 0
    checkers, pinned = checks_and_pins(state, side, king)

    if steps:
        if not PICKS:
            danger = _attacked(state, side ^ 1, occupied(state) ^ 1 << king)
        steps &= ~danger
        if not checkers:
            steps |= castling_targets(state) & ~danger & (steps << 1 | shr(steps, 1)) & wanted
        n = emit_king(out, n, king, steps)
    if checkers:
        if rest(checkers):
            return n
        free &= checkers | between(king, lowest(checkers))

    n = pawn_moves(state, out, n, own, free & by_pawns, pinned)
    pawns = orange_capturers(state)
    if pawns:
        n = emit_en_passant(state, out, n, _safe_en_passant(state, king, pawns))
    n = officer_moves(state, out, n, own & ~pinned, free & wanted)
    sliders = pinned & ~(state.kind[PAWN] | state.kind[KNIGHT])
    if sliders:
        n = pinned_moves(state, out, n, sliders, free & wanted)
    return n
