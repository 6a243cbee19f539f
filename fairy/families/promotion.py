"""Promotion: a pawn chooses its new kind, and a piece turns over, as in shogi, or back again."""

from typing import Any

from eeex.kernels import settings
from eeex.record import PAWN
from fairy.kernels.board import emit_to, kind_on, leaving, mark_on, named, naming, occupied, pieces
from fairy.linking import linked
from fairy.record import ACTION, MARK_SHIFT, PROMOTES, TURNS, TURNS_BACK, reason
from fairy.variant import Variant
from fairy.ways import free_routes, moves_of, quiet_ends
from search.compiler.jit import Array, Bitboard, Record, inline
from search.game.codes import DRAW, ONGOING
from search.kernel.bits import bits_of, has, lowest, popcount, rest
from search.kernel.grid import only
from search.pieces.lookup import attacks
from search.pieces.table import SLOTS

STALEMATE = DRAW | reason("stalemate")


def promoting(variant: Variant, side: int) -> str:
    """The letters of the kinds that promote by choice."""
    return variant.chess_pawn + variant.sides[side].promoting.replace(variant.chess_pawn, "")


def is_used(variant: Variant) -> bool:
    turns = any(piece.promotes_to for piece in variant.pieces)
    return turns or variant.no_stranding or any(promoting(variant, side) for side in (0, 1))


def data(variant: Variant) -> dict[str, Any]:
    zones = [variant.squares(variant.promotion_zone(side)) for side in (0, 1)]
    stranded, changing = ([[0] * SLOTS for _ in zones] for _ in range(2))
    turned, limits = [-1] * SLOTS, [0] * SLOTS
    backs = {piece.promotes_to for piece in variant.pieces if variant.demotion}
    for letter, piece in variant.by_letter.items():
        kind = variant.kind(letter)
        turned[kind], limits[kind] = variant.kind(piece.promotes_to), piece.limit
        for side, zone in enumerate(zones):
            if piece.promotes_to or letter in (*backs, *promoting(variant, side)):
                changing[side][kind] = zone
            if variant.no_stranding:
                ends = quiet_ends(free_routes(variant, side, moves_of(variant, letter)))
                stranded[side][kind] = bits_of(s for s in variant.size.squares if not ends[s])
    return {
        "promotes": is_used(variant),
        "promotion_zone": variant.boards(zones),
        # By side and kind: a move from or to these squares may change it.
        "changing": variant.boards(changing),
        # And these are where it may not go, since it could never leave.
        "stranded": variant.boards(stranded),
        "promoting": [variant.mask(promoting(variant, side)) for side in (0, 1)],
        "promotions": [variant.mask(side.promotions) for side in variant.sides],
        "turned": turned,
        "limits": limits,
        "must_promote_pawns": variant.must_promote_pawns,
        "must_promote_pieces": variant.must_promote_pieces,
        "promote_by_capture": variant.promote_by_capture,
        "promote_in_place": variant.promote_in_place,
        "demotion": variant.demotion,
    }


@inline
def _has_room(table: Record, state: Record, kind: int) -> bool:
    limit = table.limits[kind & 15]
    return not limit or popcount(pieces(state, state.side, kind)) < limit


@linked
def promotions(
    table: Record, state: Record, out: Array, n: int, square: int, ends: Bitboard
) -> tuple[int, Bitboard]:
    """List a piece's moves to `ends` that change it. Also returns where it may go unchanged."""
    side, kind = state.side, kind_on(state, square)
    move, zone, is_pawn = leaving(kind, square), table.promotion_zone[side], kind == table.pawn
    plain = ends & ~table.stranded[side, kind]
    if not settings.capturer_moves(state):
        ends &= ~state.colour[side ^ 1]
    if is_pawn and table.promote_in_place:
        return n, plain

    if has(table.promoting[side], kind) and ends & zone:
        choices = table.promotions[side]
        while choices:
            if _has_room(table, state, lowest(choices)):
                n = emit_to(out, n, move | naming(PROMOTES, lowest(choices)), ends & zone)
            choices = rest(choices)
        if table.must_promote_pawns:
            plain &= ~(ends & zone)

    if is_pawn or not has(zone, square):
        ends &= zone
    if table.promote_by_capture:
        ends &= state.colour[side ^ 1]
    listed, turned = n, table.turned[kind]
    if turned >= 0 and (is_pawn or _has_room(table, state, turned)):
        n = emit_to(out, n, move | TURNS, ends)
    if table.demotion and mark_on(state, square) and not is_pawn:
        n = emit_to(out, n, move | TURNS_BACK, ends)
    if n > listed and table.must_promote_pieces and not is_pawn:
        plain &= ~ends
    return n, plain


@linked
def promotions_in_place(table: Record, state: Record, out: Array, n: int) -> int:
    """Sittuyin's: where it stands or a move of the new piece away, and attacking nothing."""
    side, blockers = state.side, occupied(state)
    pawns = pieces(state, side, PAWN)
    pawns &= table.promotion_zone[side] if rest(pawns) else -1
    while pawns:
        start, choices = lowest(pawns), table.promotions[side]
        while choices:
            kind = lowest(choices)
            ends = attacks(table, side, kind, start, blockers) & ~blockers | only(state, start)
            while ends and _has_room(table, state, kind):
                end = lowest(ends)
                if (
                    not attacks(table, side, kind, end, blockers ^ only(state, start))
                    & state.colour[side ^ 1]
                ):
                    n = emit_to(
                        out, n, leaving(PAWN, start) | naming(PROMOTES, kind), only(state, end)
                    )
                ends = rest(ends)
            choices = rest(choices)
        pawns = rest(pawns)
    return n


@inline
def turned_token(table: Record, kind: int) -> int:
    return table.turned[kind & 15] | kind + 1 << MARK_SHIFT


@inline
def token_after(table: Record, token: int, move: int) -> int:
    action = move & ACTION
    if action == PROMOTES:
        return named(move) | named(move) + 1 << MARK_SHIFT
    if action == TURNS:
        return turned_token(table, token & 15)
    return (token >> MARK_SHIFT) - 1 if action == TURNS_BACK else token


@linked
def ruling(table: Record, state: Record, moves: Array, count: int) -> int:
    """Where promotion in place is all that a king and pawn can do, it may be declined."""
    if popcount(pieces(state, state.side, PAWN)) != 1:
        return ONGOING
    for index in range(count):
        if moves[index] & ACTION != PROMOTES:
            return ONGOING
    return STALEMATE
