"""Planes and actions."""

from pathlib import Path

import numpy as np

from jurassic.kernels.attacks import armoured_against, near
from jurassic.kernels.chains import victims
from jurassic.record import JUMPS, NAMES, PILE, PLACES, TILE, UTAHRAPTOR, VICTIMS, WOUNDED
from search.compiler.jit import Array, Record, helper, inline
from search.encoding.coder import as_seen, coder_type, squares_as_seen
from search.encoding.steps import KNIGHT_STEPS, rides, step_actions
from search.game.codes import TARGET_SHIFT
from search.kernel.bits import below, lowest, popcount, rest
from search.kernel.lists import detail, origin, target

_OWNERS = ("own", "opposing")
BOARDS = tuple(f"{owner} {name}" for owner in _OWNERS for name in (*NAMES, "general"))
_HELD = (*(f"{name} in hand" for name in NAMES[:TILE]), "general to name", "armour break")
LEVELS = {
    f"{owner} {name}": highest
    for owner in _OWNERS
    for name, highest in zip(_HELD, (*map(PILE.count, "PSTUV"), 1, 1), strict=True)
}

_STEPS = (*rides(2), *KNIGHT_STEPS)
_STEP_ACTIONS = step_actions(_STEPS)
_PLACINGS = len(_STEPS)  # the first of their planes
MOVE_PLANES = _PLACINGS + TILE + 1
RAPTORS = PILE.count("U")
_ENDS = 16  # a chain keeps to every second file and rank
CHAIN_ACTIONS = RAPTORS * (VICTIMS + 1) * _ENDS


@inline
def _describe(coder: Record, state: Record, out: Array) -> None:
    for owner in range(2):
        side, boards, levels = state.side ^ owner, 7 * owner, 14 + 7 * owner
        for kind in range(WOUNDED + 1):
            out[boards + kind] = state.kind[kind] & state.colour[side]
            out[levels + kind] = state.hand[side, kind]
        out[boards + 6] = state.generals & state.colour[side]
        out[levels + 6] = state.breaker == side


@helper
def _chain_action(state: Record, move: int) -> int:
    """A chain that does what one jump would shares its plane with the Velociraptor's long step.

    Any other is numbered by its Utahraptor, its victims and its end, all as the mover sees them.
    """
    start, end, struck = origin(move), target(move), victims(state, move)
    enemies, beside = state.colour[state.side ^ 1], near(UTAHRAPTOR, start)
    if struck & beside & armoured_against(state, state.side, start) and not rest(struck):
        end = 2 * lowest(struck) - start  # the landing that a wound denies it
    squares = squares_as_seen(state, start | end << TARGET_SHIFT)
    if beside & near(UTAHRAPTOR, end) == 1 << (start + end >> 1) and (
        struck == enemies & 1 << (start + end >> 1)
    ):
        return _STEP_ACTIONS[np.uint64(squares)]

    raptors = as_seen(state, state.kind[UTAHRAPTOR] & state.colour[state.side])
    enemies, struck, chosen = as_seen(state, enemies), as_seen(state, struck), 0
    while struck:
        chosen |= 1 << popcount(enemies & below(lowest(struck)))
        struck = rest(struck)
    raptor, end = popcount(raptors & below(origin(squares))), target(squares)
    place = end >> 4 << 2 | end >> 1 & 3
    return 64 * MOVE_PLANES + (raptor * (VICTIMS + 1) + chosen) * _ENDS + place


@inline
def _action_of(coder: Record, state: Record, move: int) -> int:
    squares = squares_as_seen(state, move)
    if move & PLACES:
        return 64 * (_PLACINGS + (detail(move) & 7)) + origin(squares)
    return _chain_action(state, move) if move & JUMPS else _STEP_ACTIONS[np.uint64(squares)]


CODER = coder_type(Path(__file__), _describe, _action_of)
