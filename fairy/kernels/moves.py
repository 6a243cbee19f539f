"""The legal moves. Most need no trial, since they touch no path that leads to the king."""

from eeex.kernels import settings
from eeex.record import KING, PAWN
from fairy.families import (
    castling,
    drops,
    explosions,
    extinction,
    gating,
    kings,
    passant,
    pawns,
    promotion,
)
from fairy.kernels.attacks import reach_from
from fairy.kernels.board import emit_to, kind_on, leaving, occupied
from fairy.kernels.changes import apply
from fairy.record import ACTION, GATES, PASSES, PROMOTES
from fairy.table import table_of
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game import rules
from search.game.codes import FLAG
from search.kernel.bits import has, lowest, rest, wide
from search.kernel.grid import as_bitboard, everywhere, only, origin_on, target_on
from search.kernel.lists import wide_mover
from search.kernel.memory import clone
from search.kernel.parts import LEGALITY, part
from search.pieces.lookup import reach


@helper
def _unusual_moves(
    table: Record, state: Record, out: Array, n: int, square: int, ends: Bitboard
) -> int:
    side = state.side
    ends &= reach_from(table, state, side, square, occupied(state), state.colour[side ^ 1])
    if table.promotes:
        n, ends = promotion.promotions(table, state, out, n, square, ends)
    move = leaving(kind_on(state, square), square)
    n = emit_to(out, n, move, ends)
    return gating.entries(table, state, out, n, move, ends) if has(state.gates, square) else n


@part("pieces")
@helper
def piece_moves(
    table: Record, state: Record, out: Array, n: int, movers: Bitboard, ends: Bitboard
) -> int:
    """List the moves of some pieces to some squares, whatever they mean for the king."""
    side, blockers, gates = wide(state.side) & 1, occupied(state), state.gates
    prey = state.colour[side ^ 1]
    plain = movers & state.kind[PAWN] & table.plain_pawns[side]
    if plain:
        n, movers = pawns.plain_moves(table, state, out, n, plain, ends), movers ^ plain
    while movers:
        square = lowest(movers)
        kind = kind_on(state, square)
        reached = reach(table, side, kind, square, blockers, prey) & ends
        if (reached | only(state, square)) & table.unusual[side, kind] | gates & only(
            state, square
        ):
            n = _unusual_moves(table, state, out, n, square, ends)
        else:
            n = emit_to(out, n, leaving(kind, square), reached)
        movers = rest(movers)
    return n


@inline
def special_moves(table: Record, state: Record, out: Array, n: int) -> int:
    """List castling and the other quiet moves that no piece's routes have, legal or not."""
    if castling.has_room(state):
        n = castling.castlings(table, state, out, n)
    if table.promote_in_place:
        n = promotion.promotions_in_place(table, state, out, n)
    return gating.leaps(table, state, out, n) if table.gates_leap else n


@inline
def _may_not_check(table: Record, move: int) -> bool:
    if move & ACTION == PROMOTES and table.promote_in_place and wide_mover(move) == PAWN:
        return True
    return not table.may_check or (not table.drop_checks and drops.is_drop(move))


@helper
def _is_legal(table: Record, state: Record, move: int) -> bool:
    side, start, end = state.side, origin_on(state, move), target_on(state, move)
    if start != end and settings.forbids(state, start, end):
        return False
    if table.truce and explosions.breaks_truce(table, state, move):
        return False
    if not table.king_flees and kings.must_stay(table, state, start, end):
        return False
    castles = move & FLAG != 0 and not passant.is_passant(state, move)
    if castles and not castling.is_unhindered(
        table, state, castling.partner_of(table, state, move)
    ):
        return False
    after = clone(state)
    apply(table, after, move)
    if table.vital_are_royal and not extinction.spares_royals(table, state, after, move):
        return False
    if _may_not_check(table, move) and kings.is_checked(table, after):
        return False
    if not settings.orthodox(state):
        for loser in (side ^ 1, wide(side)):  # a mutator may remove a king
            if kings.king_of(table, state, loser) and not kings.king_of(table, after, loser):
                return loser != side
    # A piece that enters on a gate does not shield the king from what the move uncovers.
    entered = only(state, start) if move & ACTION == GATES else 0
    return not kings.can_take_king(table, after, occupied(after) & ~entered)


@part(LEGALITY)
@helper
def legal_among(table: Record, state: Record, out: Array, n: int, end: int) -> int:
    """Keep those of `out[n:end]` that stand a trial."""
    frozen = as_bitboard(state, settings.frozen(state))
    for index in range(n, end):
        move = out[index]
        if not (has(frozen, origin_on(state, move)) and move & ACTION != PASSES):
            out[n] = move
            n += _is_legal(table, state, move)
    return n


@helper
def _moves_to(table: Record, state: Record, out: Array, n: int, ends: Bitboard, hand: int) -> int:
    """List the legal moves to `ends`, and the legal drops of the kinds in `hand`.

    The special moves are listed only if `ends` is every square.
    """
    own, king = state.colour[state.side], kings.king_of(table, state, state.side)
    origins = targets = steps = as_bitboard(state, 0)
    answers = everywhere(state)
    if table.by_trial or not settings.orthodox(state) or has(hand & table.royal, KING):
        origins = targets = everywhere(state)
    elif king:
        origins, targets, answers, steps = kings.survey(table, state, lowest(king), ends)
    calm = own & ~(origins | king)

    n = piece_moves(table, state, out, n, calm, ends & answers & ~targets)
    if steps and (steps | king) & table.unusual[state.side & 1, KING] | state.gates & king:
        n = _unusual_moves(table, state, out, n, lowest(king), steps)
    elif steps:
        n = emit_to(out, n, leaving(KING, lowest(king)), steps)
    if hand:
        n = drops.drops(table, state, out, n, hand, answers & ~targets)

    sure = n
    if own & origins:
        n = piece_moves(table, state, out, n, own & origins, ends & answers)
    if targets:
        n = piece_moves(table, state, out, n, calm, ends & answers & targets)
        n = drops.drops(table, state, out, n, hand, answers & targets)
    if state.passant and ends:
        n = passant.captures(table, state, out, n)
    if ends == everywhere(state):
        n = special_moves(table, state, out, n)
    return legal_among(table, state, out, sure, n) if n > sure else n


@inline
def passes(table: Record, state: Record, out: Array, n: int) -> int:
    """A pass is written as a move of the king to its own square, or else of the first piece."""
    passers = kings.king_of(table, state, state.side) or state.colour[state.side]
    if not passers:
        return n
    square = lowest(passers)
    end = emit_to(out, n, leaving(kind_on(state, square), square) | PASSES, only(state, square))
    return legal_among(table, state, out, n, end)


@helper
def all_moves(state: Record, out: Array, n: int) -> int:
    table = table_of(state)
    if state.end:
        return n
    hand = drops.held(table, state, state.side) if table.drops else 0
    if table.must_capture:
        end = _moves_to(table, state, out, n, state.colour[state.side ^ 1] | state.passant, 0)
        end = _captures_among(state, out, n, end)
        if end > n:
            return end
    if hand & table.must_drop:
        end, hand = (
            _moves_to(table, state, out, n, as_bitboard(state, 0), hand & table.must_drop),
            0,
        )
        if end > n:
            return end
    end = _moves_to(table, state, out, n, everywhere(state), hand)
    if table.passes[state.side & 1] or (end == n and table.passes_if_stuck[state.side & 1]):
        return passes(table, state, out, end)
    return end


@inline
def _captures_among(state: Record, out: Array, n: int, end: int) -> int:
    for index in range(n, end):
        out[n] = out[index]
        n += has(state.colour[state.side ^ 1], target_on(state, out[n])) or out[n] & FLAG != 0
    return n


@helper
def noisy_moves(state: Record, out: Array, n: int) -> int:
    table, side = table_of(state), state.side & 1
    if state.end or table.must_capture or table.must_drop:
        end = all_moves(state, out, n)
    else:
        ends = state.colour[side ^ 1] | table.gainful[side] | state.passant
        end = _moves_to(table, state, out, n, ends, 0)
    for index in range(n, end):
        out[n] = out[index]
        n += rules.gain(state, out[n]) != 0
    return n
