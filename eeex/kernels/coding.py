"""Planes and actions. The three games and all their mutators share them, so a network can too."""

from pathlib import Path

import numpy as np

from eeex.record import CHESS, KING, PASS, QUEEN
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.encoding.coder import coder_type, squares_as_seen
from search.encoding.steps import KNIGHT_STEPS, rides, step_actions
from search.game import rules
from search.game.codes import TARGET_SHIFT
from search.kernel.lists import detail
from search.kernel.memory import clone

_KINDS = ("pawn", "knight", "bishop", "rook", "queen", "king")
BOARDS = (
    *(f"{owner} {kind}" for owner in ("own", "opposing") for kind in _KINDS),
    *("PlasticKeyboard", "Mook", "Orange", "Water", "AnalogComputer"),
)

# The published Keyboard's step over two Fires, as White and as Black see it.
_FIRE_STEPS = ((-7, 2), (7, -2), (7, 2), (-7, -2))
_STEPS = (*rides(7), *KNIGHT_STEPS, *_FIRE_STEPS)
_STEP_ACTIONS = step_actions(_STEPS)
_PROMOTIONS = len(_STEPS)  # the first of their planes: four ways forward for each of five kinds
_PASSING = _PROMOTIONS + 4 * 5
MOVE_PLANES = _PASSING + 1


@helper
def legal_en_passant(state: Record) -> Bitboard:
    """Chess has the square only if the capture is legal, which is when it changes the key."""
    without = clone(state)
    without.orange = 0
    return state.orange if rules.key(without) != rules.key(state) else 0


@inline
def _describe(coder: Record, state: Record, out: Array) -> None:
    for kind in range(KING + 1):
        out[kind] = state.kind[kind] & state.colour[state.side]
        out[6 + kind] = state.kind[kind] & state.colour[state.side ^ 1]
    out[12], out[13] = state.plastic, state.rights
    out[14] = legal_en_passant(state) if state.orange and state.dialect == CHESS else state.orange
    out[15], out[16], out[17] = state.water, state.analog, state.claim
    out[18], out[19] = state.counter[state.side], state.counter[state.side ^ 1]


@inline
def _action_of(coder: Record, state: Record, move: int) -> int:
    squares, kind = squares_as_seen(state, move), detail(move)
    if kind == 0 or kind == QUEEN:
        return _STEP_ACTIONS[np.uint64(squares)]
    if move & PASS:
        return 64 * _PASSING
    start = squares & 63
    way = min((squares >> TARGET_SHIFT) - start - 7, 3)  # left, ahead, right, or two ahead
    return 64 * (_PROMOTIONS + 4 * (kind - 1 - (kind > QUEEN)) + way) + start


CODER = coder_type(Path(__file__), _describe, _action_of)
