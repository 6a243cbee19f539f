"""Playing a move, and how the game ends."""

import numpy as np

from jurassic.kernels.attacks import armoured_against, kind_on, occupied, table_of
from jurassic.kernels.chains import victims
from jurassic.record import JUMPS, PLACES, REASONS, TILE_SLOT
from search.compiler.jit import Bitboard, Record, helper, inline
from search.game.codes import DRAW, LOSS, WIN, ending_code
from search.kernel.bits import lowest, random_keys, rest, shr
from search.kernel.lists import detail, origin, target, wide_mover
from search.kernel.rng import mix

GENERAL_KILLED = ending_code(0, REASONS, "general killed")
ARMY_DESTROYED = ending_code(0, REASONS, "army destroyed")
NO_MOVE_LEFT = ending_code(DRAW, REASONS, "no move")


def _keys() -> tuple[np.ndarray, ...]:
    """By side: for a kind on a square, for a slot's count, and for the turn and the armour break.

    A pickled state holds keys, so those of the published game must stay as they are.
    """
    published, pieces, hands = random_keys(6, 2, 8, 64), *random_keys(7, 2, 2, 16, 64)
    pieces[:, :6], hands[..., 0] = published[:, :6], 0
    hands[:, [1, 2, 3, 4, 5, TILE_SLOT], :8] = published[:, 6, :48].reshape(2, 6, 8)
    return pieces, hands[..., :16].copy(), published[:, 7, :4].copy()


_PIECE_KEYS, _HAND_KEYS, _TURN_KEYS = _keys()


@inline
def _key(side: int, kind: int, square: int) -> int:
    return _PIECE_KEYS[side & 1, kind & 15, square & 63]


@inline
def _hand_key(state: Record, side: int, slot: int) -> int:
    return _HAND_KEYS[side & 1, slot & 15, state.hand[side, slot]]


@inline
def _toggle(state: Record, side: int, kind: int, square: int) -> None:
    state.colour[side & 1] ^= 1 << square
    state.kind[kind & 15] ^= 1 << square
    state.key ^= _key(side, kind, square)


@inline
def _judge(state: Record, side: int, verdict: int) -> None:
    if not state.generals & state.colour[side]:
        state.end = GENERAL_KILLED | verdict
    elif not rest(state.colour[side]):
        state.end = ARMY_DESTROYED | verdict


@helper
def _place(state: Record, slot: int, square: int) -> None:
    side = state.side
    state.key ^= _hand_key(state, side, slot)
    state.hand[side, slot] -= 1
    state.key ^= _hand_key(state, side, slot)
    state.in_hands -= 1
    if slot == TILE_SLOT:
        state.generals |= 1 << square
    else:
        _toggle(state, side, slot - 1, square)
    if not state.in_hands:
        _judge(state, side, WIN)
        _judge(state, side ^ 1, LOSS)


@helper
def _strike(state: Record, struck: Bitboard, armoured: Bitboard) -> None:
    enemy = state.side ^ 1
    state.generals &= ~struck | armoured
    state.clock = 0
    while struck:
        square = lowest(struck)
        kind = kind_on(state, square)
        _toggle(state, enemy, kind, square)
        if armoured & 1 << square:
            _toggle(state, enemy, table_of(state).after_wound[kind & 15], square)
        struck = rest(struck)
    _judge(state, enemy, LOSS)


@inline
def struck_by(state: Record, move: int) -> Bitboard:
    """The pieces that a move of the battle kills or wounds."""
    return (
        victims(state, move) if move & JUMPS else state.colour[state.side ^ 1] & 1 << target(move)
    )


@helper
def play(state: Record, move: int) -> None:
    side, kind, start, end = state.side, wide_mover(move), origin(move), target(move)
    if move & PLACES:
        _place(state, detail(move), end)
    else:
        state.clock += 1
        struck = struck_by(state, move)
        if struck:
            armoured = armoured_against(state, side, kind, start)
            _strike(state, struck, armoured)
            end = start if struck & armoured else end
        _toggle(state, side, kind, start)
        _toggle(state, side, kind, end)
        if state.generals & 1 << start:
            state.generals ^= 1 << start ^ 1 << end
    state.number += side
    state.side ^= 1


@helper
def derive(state: Record) -> None:
    state.key = state.end = 0
    squares = occupied(state)
    while squares:
        square = lowest(squares)
        state.key ^= _key(shr(state.colour[1], square), kind_on(state, square), square)
        squares = rest(squares)
    for slot in range(len(state.kind) + 1):
        state.key ^= _hand_key(state, 0, slot) ^ _hand_key(state, 1, slot)
    if not state.in_hands:
        _judge(state, state.side ^ 1, WIN)
        _judge(state, state.side, LOSS)


@inline
def key(state: Record) -> int:
    return state.key ^ mix(state.generals) ^ _TURN_KEYS[state.side, state.breaker]
