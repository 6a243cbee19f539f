"""What a search needs to order and prune moves."""

from eeex.kernels import settings
from eeex.kernels.tactics import CHECKS_WORTH_ANY_PIECE
from eeex.record import KING
from fairy.families import extinction, goals, kings, passant
from fairy.kernels.attacks import attackers
from fairy.kernels.board import kind_on, named, occupied
from fairy.record import ACTION, PROMOTES, TURNS
from fairy.table import table_of
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import CHECKS_GAIN, EXCHANGE, FLAG, FUTILITY, LOSS, NULL_MOVE, ROYAL_GAIN
from search.kernel.bits import has, lowest, rest
from search.kernel.grid import only, origin_on, target_on
from search.kernel.lists import wide_mover
from search.pieces.lookup import attacked_from, attacks, of_kinds


@inline
def _kind_after(table: Record, move: int) -> int:
    if move & ACTION == TURNS:
        return table.turned[wide_mover(move)] & 15
    return named(move) if move & ACTION == PROMOTES else wide_mover(move)


@helper
def _gain(table: Record, state: Record, move: int) -> int:
    side, kind, end, total = state.side & 1, wide_mover(move), target_on(state, move), 0
    if has(state.colour[side ^ 1], end):
        total = table.values[kind_on(state, end)]
        ends_kind = table.extinct == LOSS and has(table.vital, kind_on(state, end))
        if ends_kind and has(extinction.last_of_kind(table, state, side ^ 1), end):
            return ROYAL_GAIN
    elif passant.is_passant(state, move):
        total = table.values[kind_on(state, state.passer)]
    if not has(table.gainful[side], end) or move & FLAG or origin_on(state, move) == end:
        return total
    if has(table.winning[side], end) and has(table.goal_kinds[side], kind):
        return ROYAL_GAIN
    if table.promotion_gains:
        total += max(table.values[_kind_after(table, move)] - table.values[kind], 0)
    return total


@inline
def gain(state: Record, move: int) -> int:
    table, side = table_of(state), state.side & 1
    if not has(
        state.colour[side ^ 1] | state.passant | table.gainful[side], target_on(state, move)
    ):
        return 0
    return _gain(table, state, move)


@inline
def _stake(table: Record, kind: int) -> int:
    return ROYAL_GAIN if kind == KING and table.royal else table.values[kind & 15]


@helper
def _recapture(
    table: Record, state: Record, side: int, square: int, blockers: Bitboard, prize: int
) -> int:
    """What a side wins by taking a `prize` with its cheapest piece, if that suits it."""
    ready = attackers(table, state, side, square, blockers) & blockers
    if not ready or prize == ROYAL_GAIN:
        return prize if ready else 0
    cheapest, price = 0, ROYAL_GAIN + 1
    while ready:
        stake = _stake(table, kind_on(state, lowest(ready)))
        if stake < price:
            cheapest, price = lowest(ready), stake
        ready = rest(ready)
    return max(
        prize - _recapture(table, state, side ^ 1, square, blockers ^ only(state, cheapest), price),
        0,
    )


@inline
def exchange(state: Record, move: int, enough: int) -> int:
    table, side, end, won = table_of(state), state.side, target_on(state, move), gain(state, move)
    kind = _kind_after(table, move)
    if won == ROYAL_GAIN or won - table.values[kind] >= enough:
        return won if won == ROYAL_GAIN else won - table.values[kind]
    blockers = occupied(state) & ~(only(state, origin_on(state, move)))
    king = kings.king_of(table, state, side ^ 1)
    few_checks_left = 0 < state.counter[side & 1] <= CHECKS_WORTH_ANY_PIECE
    if few_checks_left and attacks(table, side, kind, end, blockers) & king:
        return won
    return won - _recapture(table, state, side ^ 1, end, blockers, _stake(table, kind))


@helper
def checking_squares(state: Record, out: Array) -> None:
    table = table_of(state)
    king = kings.king_of(table, state, state.side ^ 1)
    for kind in range(table.kinds if king else 0):
        if kind != KING:
            out[kind & 7] |= attacked_from(table, state.side, kind, lowest(king), occupied(state))


@helper
def permits(state: Record) -> int:
    table, side = table_of(state), state.side & 1
    allowed = table.permits | (CHECKS_GAIN & table.checks_gain if state.counter[side] else 0)
    for runner in range(2):  # a step from a goal, any move may decide, a sacrifice too
        near = table.near_goal[runner] & state.colour[runner]
        if near and near & goals.runners(table, state, runner):
            allowed &= ~(FUTILITY | EXCHANGE | NULL_MOVE)
    if settings.mutated(state):
        close = settings.distance_to_goal(state, side) <= 1 and state.counter[side] != 1
        allowed &= ~(FUTILITY | EXCHANGE) if close or settings.has_unmeasured_goal(state) else -1
    # With only pawns, having to move is too often a burden.
    if not state.colour[side] & ~(of_kinds(state, table.promoting[side]) | state.kind[KING]):
        allowed &= ~NULL_MOVE
    return allowed
