"""Planes and actions."""

from pathlib import Path

import numpy as np

from jurassic.kernels.attacks import armoured_against, beside, occupied, table_of
from jurassic.kernels.chains import victims
from jurassic.record import JUMPS, PLACES
from search.compiler.jit import Array, Record, helper, inline
from search.encoding.coder import as_seen, coder_type, squares_as_seen
from search.game.codes import TARGET_SHIFT
from search.kernel.bits import below, lowest, popcount, rest
from search.kernel.lists import detail, origin, target, wide_mover
from search.pieces.lookup import of_kinds, reach

ENDS = 16  # a chain keeps to every second file and rank


@inline
def _describe(coder: Record, state: Record, out: Array) -> None:
    kinds = len(state.kind)
    for owner in range(2):
        side, boards = state.side ^ owner, (kinds + 1) * owner
        for kind in range(kinds):
            out[boards + kind] = state.kind[kind] & state.colour[side]
        out[boards + kinds] = state.generals & state.colour[side]
        levels = coder.boards + (coder.held + 1) * owner
        for place in range(coder.held):
            out[levels + place] = state.hand[side, coder.slots[place]]
        out[levels + coder.held] = state.breaker == side


@helper
def _chain_action(coder: Record, state: Record, move: int) -> int:
    """A chain that does what one jump would shares its plane with the Velociraptor's long step.

    Any other is numbered by its piece, its victims and its end, all as the mover sees them.
    """
    table, side, kind = table_of(state), state.side, wide_mover(move)
    start, end, struck = origin(move), target(move), victims(state, move)
    enemies = state.colour[side ^ 1]
    if struck & beside(start) & armoured_against(state, side, kind, start) and not rest(struck):
        end = 2 * lowest(struck) - start  # the landing that a wound denies it
        end = end if 0 <= end < 64 else start
    squares, middle = squares_as_seen(state, start | end << TARGET_SHIFT), 1 << (start + end >> 1)
    walks = reach(table, side, kind, start, occupied(state), 0) & 1 << end
    if beside(start) & beside(end) == middle and struck == enemies & middle and not walks:
        return coder.step_actions[np.uint64(squares)]

    chaining = as_seen(state, of_kinds(state, table.chaining) & state.colour[side])
    enemies, struck, chosen = as_seen(state, enemies), as_seen(state, struck), 0
    while struck:
        chosen |= 1 << popcount(enemies & below(lowest(struck)))
        struck = rest(struck)
    piece, end = popcount(chaining & below(origin(squares))), target(squares)
    place = end >> 4 << 2 | end >> 1 & 3
    return coder.first_chain + (piece << coder.army | chosen) * ENDS + place


@inline
def _action_of(coder: Record, state: Record, move: int) -> int:
    squares = squares_as_seen(state, move)
    if move & PLACES:
        return coder.placing_actions[np.uint64(detail(move))] + origin(squares)
    if move & JUMPS:
        return _chain_action(coder, state, move)
    return coder.step_actions[np.uint64(squares)]


CODER = coder_type(
    Path(__file__),
    _describe,
    _action_of,
    ("held", "i8"),  # how many of a hand's slots are in use
    ("army", "i8"),
    ("first_chain", "i8"),
    ("slots", "i8", (16,)),
    ("placing_actions", "i8", (16,)),  # by slot
    ("step_actions", "i2", (4096,)),
)
