"""What a search needs to order and prune moves."""

from numba import types

from eeex.kernels import settings
from eeex.kernels.attacks import (
    attackers,
    bishop_attacks,
    knight_attacks,
    pawn_attacks,
    rook_attacks,
)
from eeex.kernels.board import basic_kind, capturable, occupied, royals
from eeex.kernels.threats import can_take
from eeex.record import BISHOP, KING, KNIGHT, PASS, PAWN, PLASTIC, QUEEN, ROOK
from eeex.values import VALUES
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game import rules
from search.game.codes import (
    CHECKS_GAIN,
    EXCHANGE,
    EXTENSIONS,
    FUTILITY,
    NULL_MOVE,
    REDUCTIONS,
    ROYAL_GAIN,
    STAND_PAT,
)
from search.kernel.bits import lowest, wide
from search.kernel.lists import detail, mover, origin, target
from search.kernel.memory import stack_array

CHECKS_WORTH_ANY_PIECE = 2  # with no more checks than this left to give, none counts as a loss

_checking = stack_array(types.int64, 8)
_balances = stack_array(types.int64, 65)


@inline
def value(state: Record, kind: int) -> int:
    return VALUES[KNIGHT if kind == PLASTIC else kind]


@inline
def cheapest_kind(state: Record, pieces: Bitboard) -> int:
    """The king comes last."""
    kind = PAWN
    while not pieces & state.kind[kind]:
        kind += 1
    return kind


@inline
def gain(state: Record, move: int) -> int:
    bit = 1 << target(move)
    if not (detail(move) or capturable(state, True) & bit):
        return 0
    if settings.may_pass(state) and move & PASS:
        return 0
    total = value(state, detail(move)) - value(state, PAWN)
    if royals(state, state.side ^ 1) & bit:
        return ROYAL_GAIN
    if occupied(state) & bit:
        total += value(state, basic_kind(state, target(move)))
    elif state.orange & bit and mover(move) == PAWN:
        total += value(state, PAWN)
    return total


@inline
def exchange(state: Record, move: int, enough: int) -> int:
    won = gain(state, move)
    if won == ROYAL_GAIN or move & PASS:
        return won
    worst = won - value(state, detail(move) or mover(move))
    if worst >= enough:
        return worst
    if settings.mutated(state) and 0 < state.counter[state.side] <= CHECKS_WORTH_ANY_PIECE:
        squares = _checking()
        squares[mover(move) & 7] = 0
        rules.checking_squares(state, squares)
        if squares[mover(move) & 7] & 1 << target(move):
            return won
    return _traded(state, move, won)


@helper
def _traded(state: Record, move: int, won: int) -> int:
    """Both sides capture on the square with their cheapest piece, and stop when it suits them."""
    balances = _balances()
    balances[0] = won
    square, side, depth = target(move), wide(state.side), 0
    standing = detail(move) or mover(move)
    blockers = occupied(state) ^ 1 << origin(move)
    while True:
        side ^= 1
        ready = attackers(state, side, square, blockers) & blockers
        if not ready:
            break
        depth += 1
        taken = ROYAL_GAIN if standing == KING else value(state, standing)
        balances[depth] = taken - balances[depth - 1]
        if standing == KING:
            break
        standing = cheapest_kind(state, ready)
        blockers ^= 1 << lowest(ready & state.kind[standing])
    for index in range(depth, 0, -1):
        balances[index - 1] = min(balances[index - 1], -balances[index])
    return balances[0]


@helper
def checking_squares(state: Record, out: Array) -> None:
    """Direct checks only."""
    kings = state.kind[KING] & state.colour[state.side ^ 1]
    if kings and settings.royal(state):
        king = lowest(kings)
        out[PAWN], out[KNIGHT] = pawn_attacks(state.side ^ 1, king), knight_attacks(state, king)
        out[BISHOP] = bishop_attacks(king, occupied(state))
        out[ROOK] = rook_attacks(king, occupied(state))
        out[QUEEN] = out[BISHOP] | out[ROOK]


@inline
def permits(state: Record) -> int:
    if settings.must_capture(state):
        forced = can_take(state, state.colour[state.side ^ 1])  # en passant aside
        return REDUCTIONS if forced else REDUCTIONS | FUTILITY
    if state.claim:  # the choice between the tie and playing on is not one of material
        return STAND_PAT
    allowed = STAND_PAT | REDUCTIONS | EXTENSIONS
    if not settings.quiet_moves_have_effects(state):
        allowed |= FUTILITY
    if settings.orthodox(state):
        allowed |= EXCHANGE
    if settings.mutated(state):
        allowed |= CHECKS_GAIN if state.counter[state.side] else 0
        near = settings.distance_to_goal(state, state.side) <= 1 and state.counter[state.side] != 1
        if near or settings.has_unmeasured_goal(state):  # any move may win, a sacrifice too
            allowed &= ~(FUTILITY | EXCHANGE)
    # With only pawns, having to move is too often a burden.
    if state.colour[state.side] & ~(state.kind[PAWN] | state.kind[KING]):
        allowed |= NULL_MOVE
    return allowed
