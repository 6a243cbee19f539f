"""Playing a move, and how the game ends."""

from jurassic.kernels.attacks import armoured_against, kind_on, occupied
from jurassic.kernels.chains import victims
from jurassic.record import JUMPS, PLACES, REASONS, TILE, WOUNDED
from search.compiler.jit import Bitboard, Record, helper, inline
from search.game.codes import DRAW, LOSS, WIN, ending_code
from search.kernel.bits import lowest, random_keys, rest, shr
from search.kernel.lists import detail, mover, origin, target
from search.kernel.rng import mix

GENERAL_KILLED = ending_code(0, REASONS, "general killed")
ARMY_DESTROYED = ending_code(0, REASONS, "army destroyed")
NO_MOVE_LEFT = ending_code(DRAW, REASONS, "no move")

_KEYS = random_keys(6, 2, 8, 64)
_HAND, _TURN = 6, 7  # two spare kinds of the table hold the keys of hands and of the turn


@inline
def _key(side: int, kind: int, index: int) -> int:
    return _KEYS[side & 1, kind & 7, index & 63]


@inline
def _hand_key(state: Record, side: int, kind: int) -> int:
    return _key(side, _HAND, 8 * kind + state.hand[side, kind])


@inline
def _toggle(state: Record, side: int, kind: int, square: int) -> None:
    state.colour[side & 1] ^= 1 << square
    state.kind[kind & 7] ^= 1 << square
    state.key ^= _key(side, kind, square)


@inline
def _judge(state: Record, side: int, verdict: int) -> None:
    if not state.generals & state.colour[side]:
        state.end = GENERAL_KILLED | verdict
    elif not rest(state.colour[side]):
        state.end = ARMY_DESTROYED | verdict


@helper
def _place(state: Record, kind: int, square: int) -> None:
    side = state.side
    state.key ^= _hand_key(state, side, kind)
    state.hand[side, kind] -= 1
    state.key ^= _hand_key(state, side, kind)
    state.in_hands -= 1
    if kind == TILE:
        state.generals |= 1 << square
    else:
        _toggle(state, side, kind, square)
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
        _toggle(state, enemy, kind_on(state, square), square)
        if armoured & 1 << square:
            _toggle(state, enemy, WOUNDED, square)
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
    side, start, end = state.side, origin(move), target(move)
    if move & PLACES:
        _place(state, detail(move) & 7, end)
    else:
        state.clock += 1
        struck = struck_by(state, move)
        if struck:
            armoured = armoured_against(state, side, start)
            _strike(state, struck, armoured)
            end = start if struck & armoured else end
        _toggle(state, side, mover(move), start)
        _toggle(state, side, mover(move), end)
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
    for kind in range(TILE + 1):
        state.key ^= _hand_key(state, 0, kind) ^ _hand_key(state, 1, kind)
    if not state.in_hands:
        _judge(state, state.side ^ 1, WIN)
        _judge(state, state.side, LOSS)


@inline
def key(state: Record) -> int:
    return state.key ^ mix(state.generals) ^ _key(state.side, _TURN, state.breaker)


@inline
def pass_turn(state: Record) -> None:
    state.side ^= 1
