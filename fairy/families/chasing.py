"""Xiangqi's chase: a side loses if it threatens one piece with every move of a repetition.

What counts as a threat follows the rules of the Asian Xiangqi Federation, as Fairy-Stockfish
applies them. In the functions below the chaser has just moved, and the side to move is its prey.
"""

from typing import Any

from eeex.record import KING
from fairy.families.kings import checkers, king_of
from fairy.kernels.attacks import attackers, path_to, suspects
from fairy.kernels.board import kind_on, occupied
from fairy.kernels.geometry import between, file_of, neighbours, straight
from fairy.linking import linked
from fairy.record import reason
from fairy.variant import Variant
from fairy.ways import free_routes, moves_of
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import bits_of, has, lowest, popcount, rest, wide
from search.kernel.grid import as_bitboard, only, only_if, origin_on, target_on, within
from search.pieces.betza import read_betza
from search.pieces.lookup import attacks, of_kinds
from search.pieces.table import SLOTS

_ROLES = {
    "chariots": "R", "horses": "nN", "cannons": "mRcpR", "elephants": "nA", "advisors": "F",
    "soldiers": "fsW",
}  # fmt: skip
CHASE = reason("perpetual chase")
FREE_CHECKS = 10  # a side's further checks do not count towards the move limit
_LONGEST_SERIES = 255


def is_used(variant: Variant) -> bool:
    return variant.chase


def data(variant: Variant) -> dict[str, Any]:
    size, letters = variant.size, variant.letters
    found: dict[str, Any] = {
        role: variant.mask(
            x for x in variant.by_letter if moves_of(variant, x) == read_betza(moves)
        )
        for role, moves in _ROLES.items()
    }
    aims, unseasoned = [[[0] * size.cells] * SLOTS for _ in range(2)], [0, 0]
    for side, (kind, letter) in (
        (s, k) for s in (0, 1) for k in enumerate(letters * variant.chase)
    ):
        routes = free_routes(variant, side, moves_of(variant, letter))
        aims[side][kind] = [bits_of(route.end for route in leaving) for leaving in routes]
        if found["soldiers"] >> kind & 1:
            unseasoned[side] = variant.squares(variant.before_sidesteps(side, letter))
    return found | {
        "chase": variant.chase,
        "free_aims": variant.boards(aims),  # by side, kind and square, if it could go anywhere
        "unseasoned": variant.boards(unseasoned),  # by side: a soldier here may be chased
    }


@helper
def _aims(table: Record, state: Record, side: int, square: int, blockers: Bitboard) -> Bitboard:
    """What a piece attacks, as if neither the palace nor the river held it back."""
    kind = kind_on(state, square)
    if not has(table.elephants | table.advisors | table.soldiers, kind):
        return attacks(table, side, kind, square, blockers)
    found = left = table.free_aims[side & 1, kind, within(state, square)]
    while left:
        found ^= only_if(state, lowest(left), between(table, square, lowest(left)) & blockers != 0)
        left = rest(left)
    return found


@linked
def shields(table: Record, state: Record, side: int) -> Bitboard:
    """The pieces of either side whose leaving would put a side's king in check."""
    king, found = king_of(table, state, side), as_bitboard(state, 0)
    left = suspects(table, state, side ^ 1, lowest(king)) if king else found
    while left:
        start = lowest(left)
        met = path_to(table, state, side ^ 1, start, lowest(king)) & occupied(state)
        if popcount(met) == 1 + has(table.intricate, kind_on(state, start)):
            found |= met
        left = rest(left)
    return found


@inline
def _fair_game(table: Record, state: Record) -> Bitboard:
    """The prey's pieces that it is a chase to threaten."""
    recruits = of_kinds(state, table.soldiers) & table.unseasoned[state.side & 1]
    return state.colour[state.side & 1] & ~state.kind[KING] & ~recruits


@helper
def _threats(
    table: Record, state: Record, start: int, targets: Bitboard, pinned: Bitboard
) -> Bitboard:
    """Those of the pieces that one has begun to attack which it chases."""
    prey, kind, blockers = state.side, kind_on(state, start), occupied(state)
    targets &= _fair_game(table, state)
    dearer = table.chariots if has(table.horses | table.cannons, kind) else 0
    if has(table.elephants | table.advisors, kind):
        dearer = table.chariots | table.horses | table.cannons
    found = targets & of_kinds(state, dearer)
    may_be_hobbled = has(table.horses, kind) and (
        neighbours(table, start) & ~straight(table, start) & blockers != 0
    )
    rival = king_of(table, state, prey ^ 1)
    while targets:
        square, targets = lowest(targets), rest(targets)
        if kind_on(state, square) == kind:  # a piece that could strike first is offered a trade
            if may_be_hobbled:
                if has(attacks(table, prey, kind, square, blockers), start):
                    continue
            elif not has(pinned, square):
                continue
        after = blockers ^ only(state, start)
        guards = attackers(table, state, prey, square, after) & ~pinned
        if guards and guards == king_of(table, state, prey) and table.flying_kings and rival:
            exposed = has(straight(table, lowest(rival)), square)
            found |= only_if(
                state, square, exposed and not between(table, lowest(rival), square) & after
            )
        else:
            found |= only_if(state, square, not guards)
    return found


@inline
def _pinned(table: Record, state: Record, shielding: Bitboard) -> Bitboard:
    """With the one piece of the prey that shares the file of both kings."""
    king, rival = king_of(table, state, state.side), king_of(table, state, state.side ^ 1)
    if table.flying_kings and rival and file_of(table, lowest(rival)) & king:
        others = file_of(table, lowest(rival)) & state.colour[state.side & 1] & ~king
        return shielding if rest(others) else shielding | others
    return shielding


@helper
def _by_attacks(
    table: Record, state: Record, move: int, before: Bitboard, pinned: Bitboard
) -> Bitboard:
    """What the piece that moved chases, and those whose attacks it has changed."""
    chaser, start, end = state.side ^ 1, origin_on(state, move), target_on(state, move)
    kind, blockers, found = kind_on(state, end), occupied(state), as_bitboard(state, 0)
    if kind != KING and not has(table.soldiers, kind):
        targets = attacks(table, chaser, kind, end, blockers)
        if has(table.chariots | table.cannons, kind):  # along its way it attacked them already
            targets &= ~(straight(table, start) & straight(table, end))
        found = _threats(table, state, end, targets, pinned)
    beside, lines = neighbours(table, start), straight(table, start)
    left = of_kinds(state, table.horses) & beside & lines
    left |= of_kinds(state, table.elephants) & beside & ~lines
    left |= of_kinds(state, table.chariots | table.cannons) & lines
    left = (left | of_kinds(state, table.cannons) & straight(table, end)) & state.colour[chaser & 1]
    while left:
        square, left = lowest(left), rest(left)
        targets = _aims(table, state, chaser, square, blockers) & state.colour[state.side & 1]
        if targets:
            targets &= ~_aims(table, state, chaser, square, before)
            found |= _threats(table, state, square, targets, pinned)
    return found


@helper
def _by_pins(table: Record, state: Record, new_shields: Bitboard) -> Bitboard:
    """What has lost its guard to a pin, or could be taken with a discovered check."""
    prey, blockers, found = state.side & 1, occupied(state), as_bitboard(state, 0)
    king = lowest(king_of(table, state, prey))
    while new_shields:
        start, new_shields = lowest(new_shields), rest(new_shields)
        is_guard = has(state.colour[prey], start)
        if is_guard:
            left = _aims(table, state, prey, start, blockers) & _fair_game(table, state)
        else:
            left = attacks(table, prey ^ 1, kind_on(state, start), start, blockers)
            left &= state.colour[prey]
        while left:
            square, left = lowest(left), rest(left)
            if is_guard:
                takers = attackers(table, state, prey ^ 1, square, blockers)
                chased = takers & ~shields(table, state, prey ^ 1) != 0
            elif has(attacks(table, prey, KING, king, blockers), square):
                after = blockers ^ only(state, start) ^ only(state, king)
                chased = attackers(table, state, prey ^ 1, square, after) & ~only(state, start) != 0
            else:
                chased = True
            found |= only_if(state, square, chased)
    return found


@inline
def _count_check(table: Record, state: Record, restart: bool) -> None:
    checks = checkers(table, state) != 0
    if restart:
        state.checks_made[0] = state.checks_made[1] = 0
        state.began_with_check, state.first_side = checks, state.side
    else:
        state.checks_made[state.side ^ 1] += checks


@linked
def note_move(
    table: Record, state: Record, move: int, before: Bitboard, shielded: Bitboard
) -> None:
    """Carry on each piece's series. `before` was occupied, and `shielded` the prey's shields."""
    start, end = origin_on(state, move), target_on(state, move)
    if has(state.chased, start):
        state.chased = state.chased & ~only(state, start) | only(state, end)
        state.chased_for[end] = state.chased_for[start]
    else:
        state.chased &= ~only(state, end)
    shielding = shields(table, state, state.side)
    found = _by_attacks(table, state, move, before, _pinned(table, state, shielding))
    if shielding & ~shielded:
        found |= _by_pins(table, state, shielding & ~shielded)
    left, longest = found, 0
    while left:
        square, left = within(state, lowest(left)), rest(left)
        series = wide(state.chased_for[square]) if has(state.chased, square) else 0
        state.chased_for[square] = min(series + 1, _LONGEST_SERIES)
        longest = max(longest, wide(state.chased_for[square]))
    state.chased = state.chased & state.colour[state.side ^ 1] | found
    state.chases_in_a_row[state.side ^ 1] = longest
    _count_check(table, state, state.clock == 0)


@linked
def note_start(table: Record, state: Record) -> None:
    """No move led to a game's first position, so a chase from the next one on is unbroken."""
    state.chased = left = state.colour[state.side & 1]
    while left:
        state.chased_for[within(state, lowest(left))], left = 1, rest(left)
    _count_check(table, state, True)


@inline
def extra_plies(state: Record) -> int:
    """What checks have added to the move limit."""
    ours, theirs = wide(state.checks_made[state.side & 1]), wide(state.checks_made[state.side ^ 1])
    ours += wide(state.began_with_check) & (state.side ^ state.first_side)
    return 2 * max(max(ours, theirs) - FREE_CHECKS, 0)
