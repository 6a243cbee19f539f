"""A royal king: check, pins, and kings that may not face each other."""

from typing import Any

from eeex.kernels import settings
from eeex.record import KING
from fairy.kernels.attacks import attackers, path_to, reach_from, suspects
from fairy.kernels.board import kind_on, occupied, pieces
from fairy.kernels.geometry import between, straight
from fairy.linking import linked
from fairy.variant import Variant
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import has, lowest, rest
from search.kernel.grid import everywhere, only, only_if
from search.kernel.memory import clone
from search.kernel.parts import LEGALITY, part


def is_used(variant: Variant) -> bool:
    return bool(variant.king)


def data(variant: Variant) -> dict[str, Any]:
    return {
        "royal": -bool(variant.king),
        "may_check": variant.may_check,
        "flying_kings": variant.flying_kings,
        "king_flees": variant.king_flees,
    }


@inline
def king_of(table: Record, state: Record, side: int) -> Bitboard:
    """Empty if the side has none on the board."""
    return pieces(state, side, KING) & table.royal


@inline
def checkers(table: Record, state: Record) -> Bitboard:
    king = king_of(table, state, state.side)
    return attackers(table, state, state.side ^ 1, lowest(king), occupied(state)) if king else 0


@inline
def faces_king(table: Record, state: Record, side: int, square: int, blockers: Bitboard) -> bool:
    """Whether a side's king on this square would look at the other where that is forbidden."""
    if not table.flying_kings:
        return False
    rival = king_of(table, state, side ^ 1) & straight(table, square)
    return rival != 0 and not between(table, square, lowest(rival)) & blockers


@inline
def is_exposed(table: Record, state: Record, square: int, blockers: Bitboard) -> bool:
    """Whether the mover's king could not stand on a square."""
    if attackers(table, state, state.side ^ 1, square, blockers):
        return True
    return faces_king(table, state, state.side, square, blockers)


@linked
def can_take_king(table: Record, state: Record, blockers: Bitboard) -> bool:
    """Whether the side to move could capture the other king, under its mutators too."""
    king = king_of(table, state, state.side ^ 1)
    if not king:
        return False
    square = lowest(king)
    found = attackers(table, state, state.side, square, blockers)
    if found:
        found &= ~settings.frozen(state)
    while found:
        if not settings.forbids(state, lowest(found), square):
            return True
        found = rest(found)
    return faces_king(table, state, state.side ^ 1, square, blockers)


@inline
def is_checked(table: Record, state: Record) -> bool:
    if settings.orthodox(state):
        return checkers(table, state) != 0
    passed = clone(state)
    passed.side ^= 1
    passed.passant = 0
    return can_take_king(table, passed, occupied(passed))


@part(LEGALITY)
@inline
def _doubts(table: Record, state: Record, king: int) -> tuple[Bitboard, Bitboard, Bitboard]:
    """The squares from which, and those to which, a move must be tried to see if it is legal.

    Third are the squares on which a move can answer every check.
    """
    enemy, blockers, anywhere = state.side ^ 1, occupied(state), everywhere(state)
    origins, targets, answers = ~anywhere, ~anywhere, anywhere
    left = suspects(table, state, enemy, king)
    while left:
        start = lowest(left)
        path = path_to(table, state, enemy, start, king)
        if has(table.intricate, kind_on(state, start)):
            if has(reach_from(table, state, enemy, start, blockers, only(state, king)), king):
                return anywhere, anywhere, anywhere
            origins, targets = origins | path, targets | path  # a move may also give a hurdle
        elif not path & blockers:
            answers &= path | only(state, start)
        elif not rest(path & blockers):
            origins |= path
        left = rest(left)
    if table.flying_kings and king_of(table, state, enemy):
        origins |= between(table, king, lowest(king_of(table, state, enemy)))
    if answers != -1 and not table.king_flees:
        return anywhere, anywhere, anywhere
    return origins, targets, answers


@part(LEGALITY)
@inline
def _safe_steps(table: Record, state: Record, king: int, ends: Bitboard) -> Bitboard:
    """Those of some squares that the king can reach and is safe on."""
    side, blockers = state.side, occupied(state)
    ends &= reach_from(table, state, side, king, blockers, state.colour[side ^ 1])
    left = ends
    while left:
        exposed = is_exposed(table, state, lowest(left), blockers ^ only(state, king))
        ends ^= only_if(state, lowest(left), exposed)
        left = rest(left)
    return ends


@linked
def survey(
    table: Record, state: Record, king: int, ends: Bitboard
) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    """The `_doubts`, and the king's `_safe_steps` unless its own moves are in doubt."""
    origins, targets, answers = _doubts(table, state, king)
    steps = 0 if has(origins, king) else _safe_steps(table, state, king, ends)
    return origins, targets, answers, steps


@linked
def must_stay(table: Record, state: Record, start: int, end: int) -> bool:
    """Makpong's rule: a king in check moves only to take the one piece that checks it."""
    if not has(king_of(table, state, state.side), start):
        return False
    found = checkers(table, state)
    return found != 0 and found != only(state, end)
