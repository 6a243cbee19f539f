"""Pieces in hand: how they get there, and where they may be dropped."""

from typing import Any

from fairy.families import flipping
from fairy.families.promotion import turned_token
from fairy.kernels.board import add_to_hand, leaving, named, naming, occupied, owned, pieces, put
from fairy.kernels.geometry import file_of
from fairy.linking import linked
from fairy.record import ACTION, DROPS, DROPS_TURNED, MARK_SHIFT
from fairy.variant import Variant
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.kernel.bits import lowest, popcount, rest
from search.kernel.grid import everywhere, target_on
from search.kernel.lists import FROM_AND_TO_TARGET, emit
from search.kernel.parts import part
from search.pieces.table import SLOTS


def is_used(variant: Variant) -> bool:
    return variant.drops or variant.captures_go_to_hand or variant.gates == "entry"


def data(variant: Variant) -> dict[str, Any]:
    zones, per_file = [[0] * SLOTS for _ in variant.sides], [-1] * SLOTS
    for letter, piece in variant.by_letter.items():
        per_file[variant.kind(letter)] = piece.per_file
        for number, side in enumerate(variant.sides):
            zone, home = side.drop_zone & piece.region(number), variant.rank(number, 1)
            if letter == variant.chess_pawn and not variant.pawn_drops_at_home:
                zone -= home
            if letter == variant.chess_pawn and not variant.pawn_drops_in_zone:
                zone -= variant.promotion_zone(number)
            zone &= home if piece.drops_at_home else zone
            zones[number][variant.kind(letter)] = variant.squares(zone)
    return {
        "drops": variant.drops,
        "drop_zones": variant.boards(zones),  # by side and kind
        "per_file": per_file,
        "captures_go_to_hand": variant.captures_go_to_hand,
        "keep_promotions": variant.keep_promotions,
        "promoted_from": [variant.kind(side.promoting[-1:]) for side in variant.sides],
        "endless_hand": variant.mask(variant.by_letter) * variant.endless_hand,
        "must_drop": variant.mask(variant.must_drop) * variant.has_hands,
        "drop_checks": variant.drop_checks,
        "drop_promoted": variant.drop_promoted,
        "opposite_colours": variant.kind(variant.opposite_colours),
    }


@inline
def held(table: Record, state: Record, side: int) -> int:
    """A bit for each kind that a side has in hand."""
    kinds = table.endless_hand
    for kind in range(table.kinds):
        kinds |= (state.hand[side & 1, kind & 15] != 0) << kind
    return kinds


@linked
def pocket(table: Record, state: Record, owner: int, token: int) -> None:
    """A piece that `owner` has lost goes to the other hand, as it was before any promotion."""
    kind, before = token & 15, (token >> MARK_SHIFT) - 1
    if before == kind:
        before = table.promoted_from[owner & 1]
    if not table.endless_hand:
        add_to_hand(state, owner ^ 1, kind if before < 0 or table.keep_promotions else before, 1)


@inline
def take_from_hand(table: Record, state: Record, kind: int) -> None:
    if not table.endless_hand:
        add_to_hand(state, state.side, kind, -1)


@helper
def zone_for(table: Record, state: Record, kind: int) -> Bitboard:
    """Where the mover may bring in a kind, if the square is empty."""
    zone, most = table.drop_zones[state.side, kind & 15], table.per_file[kind & 15]
    if most <= 0:
        return zone if most else 0
    own = left = pieces(state, state.side, kind)
    while left:
        file = file_of(table, lowest(left))
        zone &= ~file if popcount(own & file) >= most else -1
        left = rest(left)
    return zone


@helper
def _keeping_colours(table: Record, state: Record, kind: int) -> Bitboard:
    """Where a drop still lets the bishops end up evenly on both colours."""
    bishop, allowed = table.opposite_colours, everywhere(state)
    placed, total = pieces(state, state.side, bishop), owned(state, state.side, bishop)
    free = zone_for(table, state, bishop) & ~occupied(state)
    for colour in (table.dark, ~table.dark):
        spare = popcount(colour & (placed | free)) - (total >> 1)
        if kind == bishop:
            allowed &= ~colour if popcount(colour & placed) >= total + 1 >> 1 else -1
        elif spare <= 0:
            allowed &= 0 if spare else ~(colour & free)
    return allowed


@inline
def _emit_drops(
    table: Record, state: Record, out: Array, n: int, move: int, kind: int, ends: Bitboard
) -> int:
    ends &= ~table.stranded[state.side, kind & 15]
    if table.opposite_colours >= 0:
        ends &= _keeping_colours(table, state, kind)
    return emit(out, n, ends, move | leaving(kind, 0), FROM_AND_TO_TARGET)


@part("drops")
@linked
def drops(table: Record, state: Record, out: Array, n: int, kinds: int, ends: Bitboard) -> int:
    """List the drops of some kinds, whatever they mean for the king."""
    ends &= ~occupied(state)
    if table.drop_rule:
        ends &= flipping.open_to_drops(table, state)
    while kinds:
        kind = lowest(kinds)
        zone, turned = zone_for(table, state, kind) & ends, table.turned[kind & 15]
        n = _emit_drops(table, state, out, n, naming(DROPS, kind), kind, zone)
        if table.drop_promoted and turned >= 0:
            n = _emit_drops(table, state, out, n, naming(DROPS_TURNED, kind), turned, zone)
        kinds = rest(kinds)
    return n


@inline
def is_drop(move: int) -> bool:
    return move & ACTION == DROPS or move & ACTION == DROPS_TURNED


@linked
def drop(table: Record, state: Record, move: int) -> None:
    kind = named(move)
    take_from_hand(table, state, kind)
    token = kind if move & ACTION == DROPS else turned_token(table, kind)
    put(state, state.side, token, target_on(state, move))
