"""Castling, on any files and with any pieces.

The move is as it is written: the king goes to its new square, or to its partner's where that would
be ambiguous. If a piece enters on the partner's gate, the partner goes to the king's.
"""

from typing import Any

from eeex.kernels import settings
from fairy.families import gating
from fairy.families.kings import is_checked, is_exposed, king_of
from fairy.kernels.attacks import steps_from
from fairy.kernels.board import emit_to, for_mover, kind_on, leaving, lift, occupied, pieces, put
from fairy.kernels.geometry import between
from fairy.linking import linked
from fairy.record import CASTLED, reason
from fairy.variant import Variant
from search.compiler.jit import Array, Bitboard, Record, inline
from search.game.codes import FLAG, LOSS, ONGOING
from search.kernel.bits import bits_of, has, lowest, rest, shr, wide
from search.kernel.grid import everywhere, only, origin_on, target_on
from search.kernel.memory import clone
from search.pieces.lookup import of_kinds
from search.pieces.regions import ANY

CASTLING = reason("castling")


def partners(variant: Variant, side: int) -> set[str]:
    """The letters of the kinds that a side may castle with."""
    own = variant.sides[side]
    if ANY in own.castling_partners:
        return variant.by_letter.keys() - {own.castler, variant.pawn}
    return set(own.castling_partners)


def home_squares(variant: Variant, side: int) -> list[int]:
    """Those of the rank that a side castles on, from the a-file."""
    rank = variant.squares(variant.rank(side, variant.castling_rank))
    return [square for square in variant.size.squares if rank >> square & 1]


def is_used(variant: Variant) -> bool:
    return variant.castling or any(side.castling_wins != "never" for side in variant.sides)


def data(variant: Variant) -> dict[str, Any]:
    homes = [home_squares(variant, side) or [0] for side in (0, 1)]
    files = [(s.queenside_file, variant.kingside_file, variant.king_file) for s in variant.sides]
    wings = ("never", "queenside", "kingside", "either")
    return {
        "home_rank": variant.boards([bits_of(home) for home in homes]),
        "corners": variant.boards([bits_of([home[0], home[-1]]) for home in homes]),
        # By side: where the king ends on the queenside and the kingside, and where it begins.
        "king_squares": [[homes[side][0] + file - 1 for file in files[side]] for side in (0, 1)],
        "castler": [variant.kind(side.castler) for side in variant.sides],
        "partners": [variant.mask(partners(variant, side)) for side in (0, 1)],
        "castles_as_960": variant.castles_as_960,
        "castling_after_drops": variant.castling and variant.castling_after_drops,
        "opposite_castling": variant.opposite_castling,
        "castling_wins": [wings.index(side.castling_wins) for side in variant.sides],
    }


@inline
def rights_on(table: Record, state: Record, side: int, kingside: int) -> Bitboard:
    before = ~(everywhere(state) << state.king_homes[side & 1])
    return state.rights & table.home_rank[side & 1] & (~before if kingside else before)


@inline
def ends_with(table: Record, state: Record, partner: int) -> tuple[int, int]:
    """Where castling with a partner leaves the king, and the partner."""
    kingside = wide(partner > state.king_homes[state.side])
    end = table.king_squares[state.side, kingside]
    return end, end + 1 - 2 * kingside


@inline
def partner_of(table: Record, state: Record, move: int) -> int:
    named = (
        only(state, origin_on(state, move)) | only(state, target_on(state, move))
    ) & state.rights
    kingside = target_on(state, move) == table.king_squares[state.side, 1]
    return lowest(named or rights_on(table, state, state.side, kingside))


@inline
def has_room(state: Record) -> bool:
    """Whether the mover has a right, and the king is beside an empty square or a partner."""
    king = only(state, state.king_homes[state.side & 1])
    rights = state.rights & state.colour[state.side & 1]
    return rights != 0 and (king << 1 | shr(king, 1)) & (rights | ~occupied(state)) != 0


@linked
def castlings(table: Record, state: Record, out: Array, n: int) -> int:
    """List those for which the way is clear, legal or not."""
    king, left = wide(state.king_homes[state.side]), state.rights & table.home_rank[state.side]
    while left:
        partner = lowest(left)
        king_end, partner_end = ends_with(table, state, partner)
        ends = only(state, king_end) | only(state, partner_end)
        way = between(table, king, king_end) | between(table, partner, partner_end) | ends
        if not way & (occupied(state) ^ only(state, king) ^ only(state, partner)):
            kind, ambiguous = (
                kind_on(state, king),
                steps_from(table, state, king) | only(state, king),
            )
            end = partner if table.castles_as_960 or has(ambiguous, king_end) else king_end
            n = emit_to(out, n, leaving(kind, king) | FLAG, only(state, end))
            for start, other in ((king, end), (partner, king)):
                if has(state.gates & ~ends, start):
                    move = leaving(kind, start) | FLAG
                    n = gating.entries(table, state, out, n, move, only(state, other))
        left = rest(left)
    return n


@linked
def is_unhindered(table: Record, state: Record, partner: int) -> bool:
    """Whether a royal king is safe where it stands and on its way."""
    side, king = state.side, wide(state.king_homes[state.side])
    if not has(king_of(table, state, side), king):
        return True
    end = ends_with(table, state, partner)[0]
    left = between(table, king, end) | only(state, king)
    if settings.orthodox(state):
        left |= only(state, end)
        if is_exposed(table, state, end, occupied(state) ^ only(state, partner)):
            return False
    while left:
        square = lowest(left)
        if settings.orthodox(state):
            if is_exposed(table, state, square, occupied(state)):
                return False
        elif _is_checked_on(table, state, king, square):
            return False
        left = rest(left)
    return True


@inline
def _is_checked_on(table: Record, state: Record, king: int, square: int) -> bool:
    """A mutator's hooks must see the king there."""
    crossing = clone(state)
    token = lift(crossing, state.side, king)
    if has(crossing.colour[state.side], square):  # in Chess960 the partner may stand there
        lift(crossing, state.side, square)
    put(crossing, state.side, token, square)
    return is_checked(table, crossing)


@linked
def castle(table: Record, state: Record, move: int) -> Bitboard:
    """Returns the two squares that were left."""
    side, king = state.side, wide(state.king_homes[state.side])
    partner = partner_of(table, state, move)
    king_end, partner_end = ends_with(table, state, partner)
    king_token, partner_token = lift(state, side, king), lift(state, side, partner)
    put(state, side, king_token, king_end)
    put(state, side, partner_token, partner_end)
    state.last = CASTLED + (partner > king)
    if table.opposite_castling:
        state.rights &= ~rights_on(table, state, side ^ 1, partner > king)
    return only(state, king) | only(state, partner)


@inline
def lose_rights(table: Record, state: Record, touched: Bitboard) -> None:
    state.rights &= ~touched
    for side in range(2):
        state.rights &= ~table.home_rank[side] if has(touched, state.king_homes[side]) else -1


@linked
def gain_rights(table: Record, state: Record, square: int) -> None:
    """After a drop: a king on its first square may castle with partners in the corners."""
    side, king = state.side, table.king_squares[state.side, 2]
    if has(pieces(state, side, table.castler[side]), king):
        ready = of_kinds(state, table.partners[side]) & state.colour[side] & table.corners[side]
        gained = ready & ~(only(state, king)) & (-1 if square == king else only(state, square))
        if gained:
            state.rights &= ~table.home_rank[side] if state.king_homes[side] != king else -1
            state.rights, state.king_homes[side] = state.rights | gained, king


@linked
def ending(table: Record, state: Record) -> int:
    """Where castling wins, a side that no longer can has lost."""
    if state.last >= CASTLED and has(table.castling_wins[state.side ^ 1], state.last - CASTLED):
        return LOSS | CASTLING
    for side in (state.side ^ 1, wide(state.side)):
        wings = table.castling_wins[side]
        if wings:
            queenside, kingside = rights_on(table, state, side, 0), rights_on(table, state, side, 1)
            if not wings & ((queenside != 0) | (kingside != 0) << 1):
                return for_mover(state, side, LOSS) | CASTLING
    return ONGOING
