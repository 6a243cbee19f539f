"""Vital kinds: a side that runs out of one ends the game, or must guard the last like a king."""

from typing import Any

from fairy.families import castling
from fairy.families.drops import is_drop
from fairy.kernels.attacks import attackers
from fairy.kernels.board import for_mover, men, named, occupied, owned, pieces
from fairy.kernels.geometry import between, neighbours
from fairy.linking import linked
from fairy.record import ACTION, CASTLED, PROMOTES, VERDICTS, reason
from fairy.variant import Variant
from search.compiler.jit import Bitboard, Record, helper, inline
from search.game.codes import ONGOING
from search.kernel.bits import has, lowest, popcount, rest, wide
from search.kernel.grid import as_bitboard, only, only_if, origin_on, target_on
from search.kernel.lists import wide_mover
from search.pieces.lookup import of_kinds
from search.pieces.regions import ANY

EXTINCTION = reason("extinction")


def is_used(variant: Variant) -> bool:
    return bool(variant.vital)


def data(variant: Variant) -> dict[str, Any]:
    can_die_out = variant.explosions or not variant.vital_are_royal
    return {
        "vital": variant.mask(variant.vital.replace(ANY, "")),
        "army_is_vital": ANY in variant.vital,
        "extinct": VERDICTS[variant.extinct] if can_die_out else ONGOING,
        "vital_count": variant.vital_count,
        "rival_count": variant.rival_count,
        "extinction_reply": variant.extinction_reply,
        "vital_are_royal": variant.vital_are_royal,
        "duple_check": variant.duple_check,
    }


@inline
def _army(table: Record, state: Record, side: int) -> int:
    count = popcount(state.colour[side & 1])
    for kind in range(table.kinds if table.has_hands else 0):
        count += wide(state.hand[side & 1, kind & 15])
    return count


@linked
def ending(table: Record, state: Record) -> int:
    for side in (state.side ^ 1, wide(state.side)):
        # With a reply, the side to move may yet bring the other down to the same.
        most, rivals = table.vital_count, table.rival_count
        rivals += table.extinction_reply and side == state.side
        gone = table.army_is_vital != 0 and _army(table, state, side) <= most
        gone = gone and _army(table, state, side ^ 1) >= rivals
        kinds = table.vital
        while kinds and not gone:
            kind, kinds = lowest(kinds), rest(kinds)
            gone = owned(state, side, kind) <= most and owned(state, side ^ 1, kind) >= rivals
        if gone:
            return for_mover(state, side, table.extinct) | EXTINCTION
    return ONGOING


@linked
def last_of_kind(table: Record, state: Record, side: int) -> Bitboard:
    """A side's pieces that it cannot lose without running out of a vital kind."""
    found, kinds = as_bitboard(state, 0), table.vital
    while kinds:
        own = pieces(state, side, lowest(kinds))
        found |= own if popcount(own) <= table.vital_count + 1 else 0
        kinds = rest(kinds)
    return found


@helper
def _attacked(
    table: Record, state: Record, side: int, squares: Bitboard, blockers: Bitboard,
    rivals: Bitboard, harmless: Bitboard,
) -> Bitboard:  # fmt: skip
    """Those of a side's squares that are attacked. No one sets off a blast beside own `rivals`."""
    found = as_bitboard(state, 0)
    while squares:
        square = lowest(squares)
        if not (table.explosions and neighbours(table, square) & rivals):
            harmful = attackers(table, state, side ^ 1, square, blockers) & ~harmless
            found |= only_if(state, square, harmful != 0)
        squares = rest(squares)
    return found


@linked
def is_checked(table: Record, state: Record) -> bool:
    """Whether the mover's last piece of a vital kind is attacked, or under duple check all are."""
    side, royals = state.side, last_of_kind(table, state, state.side)
    everyone = of_kinds(state, table.vital) & state.colour[side] if table.duple_check else 0
    rivals = last_of_kind(table, state, side ^ 1)
    found = _attacked(table, state, side, royals | everyone, occupied(state), rivals, 0)
    return found & royals != 0 or (everyone != 0 and not everyone & ~found)


@inline
def _carried(state: Record, squares: Bitboard, start: int, end: int) -> Bitboard:
    return squares ^ only(state, start) ^ only(state, end) if has(squares, start) else squares


@linked
def spares_royals(table: Record, state: Record, after: Record, move: int) -> bool:
    """Whether a move leaves the mover out of check. What is royal is settled before the move."""
    side, start, end = state.side, origin_on(state, move), target_on(state, move)
    royals, rivals = last_of_kind(table, state, side), last_of_kind(table, state, side ^ 1)
    if after.last >= CASTLED:
        start = wide(state.king_homes[side])
        end = castling.ends_with(table, state, castling.partner_of(table, state, move))[0]
        way = between(table, start, end) | only(state, start) if has(royals, start) else 0
        blockers = occupied(state) ^ only(state, start)
        if _attacked(table, state, side, way, blockers, rivals, 0):
            return False
    royals = _carried(state, royals, start, end)
    everyone = _carried(state, of_kinds(state, table.vital) & state.colour[side], start, end)
    if is_drop(move) and has(table.vital, wide_mover(move)):
        royals |= only(state, end)
    if move & ACTION == PROMOTES and has(table.vital, named(move)):
        kin, everyone = pieces(state, side, named(move)), everyone | only(state, end)
        royals = royals & ~kin if popcount(kin) > table.vital_count else royals | only(state, end)
    if royals & ~after.colour[side]:
        return False
    blockers = men(after) | (state.walls if table.explosions else after.walls)
    if rivals & ~blockers:  # blowing up a royal piece wins, whatever it exposes
        royals = 0
    everyone &= -table.duple_check
    harmless = of_kinds(after, table.vital & table.petrified)  # they would turn to stone
    found = _attacked(table, after, side, royals | everyone, blockers, rivals, harmless)
    return not found & royals and (not everyone or everyone & ~found != 0)
