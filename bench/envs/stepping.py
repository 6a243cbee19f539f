"""The kernels behind `BatchEnv`. Each takes the games from `first` up to `end`."""

import numpy as np
from numba import types

from search.compiler.jit import Array, Record, helper, inline, kernel
from search.encoding.coder import MAX_LEGAL, action_of, mark, observe, offered_moves
from search.game import rules
from search.game.codes import LOSS, NO_MOVE, VERDICT, WIN
from search.game.judge import cycle_length, ending
from search.kernel.bits import lowest, popcount, rest
from search.kernel.lists import move_buffer
from search.kernel.memory import copy, stack_array
from search.kernel.rng import random_below

RESTART = -1  # in place of a move. NO_MOVE leaves a game as it is
ODDS = 1 << 30  # the chances of the starts are whole numbers that add up to this
ALL_LEGAL = -1

_actions = stack_array(types.int16, MAX_LEGAL)


@kernel
def find_moves(
    coder: Array, records: Array, actions: Array, safe: bool, chosen: Array, first: int, end: int
) -> int:
    """Turn actions into moves. Returns the first game whose action is illegal, or ALL_LEGAL."""
    moves = move_buffer()
    for row in range(first, end):
        state, wanted, found = records[row], actions[row], NO_MOVE
        for index in range(offered_moves(state, moves, safe)):
            move = moves[np.uint64(index)]
            if action_of(coder[0], state, move) == wanted:
                found = move
                break
        if found == NO_MOVE:
            return row
        chosen[row] = found
    return ALL_LEGAL


@helper
def _remember(state: Record, keys: Array, here: int, resets_are_final: bool) -> int:
    """Add a position's key to its game's, and return its place."""
    here = 0 if resets_are_final and state.clock == 0 else here + 1
    if here == len(keys):
        here //= 2
        for index in range(here):
            keys[index] = keys[len(keys) - here + index]
    keys[here] = rules.key(state)
    return here


@inline
def _deal(limits: Array, rng: Array) -> int:
    drawn, start = random_below(rng, ODDS), 0
    while limits[start] <= drawn:
        start += 1
    return start


@kernel
def advance(
    coder: Array, records: Array, keys: Array, last: Array, chosen: Array, plies: Array,
    rngs: Array, starts: Array, limits: Array, safe: bool, resets_are_final: bool, max_plies: int,
    observations: Array, masks: Array, rewards: Array, done: Array, truncated: Array, sides: Array,
    first: int, end: int,
) -> None:  # fmt: skip
    """Play the chosen moves, restart the games that end, and write what the caller sees."""
    moves, actions = move_buffer(), _actions()
    for row in range(first, end):
        state, history, here, move = records[row], keys[row], last[row], chosen[row]
        verdict, too_long = 0, False
        if move != NO_MOVE and move != RESTART:
            rules.play(state, move)
            here = _remember(state, history, here, resets_are_final)
            cycle = cycle_length(state, history, here, here, history[here])
            verdict = ending(state, cycle) & VERDICT
            plies[row] += 1
            too_long = plies[row] >= max_plies and not verdict
        rewards[row] = 1.0 if verdict == LOSS else -1.0 if verdict == WIN else 0.0
        done[row], truncated[row] = verdict != 0 or too_long, too_long
        if done[row] or move == RESTART:
            copy(state, starts[_deal(limits, rngs[row])])
            here = plies[row] = 0
            history[0] = rules.key(state)
        last[row], sides[row] = here, state.side
        observe(coder[0], state, history, here, observations[row])
        mark(coder[0], state, moves, offered_moves(state, moves, safe), actions, masks[row])


@kernel
def draw_actions(masks: Array, rng: Array, actions: Array) -> None:
    """Pick one marked action of each game. A mask comes as words of eight actions."""
    for row in range(len(masks)):
        words, count = masks[row], 0
        for word in words:
            count += popcount(word)
        skipped = random_below(rng, count)
        for index in range(len(words)):
            word = words[index]
            if skipped < popcount(word):
                for _ in range(skipped):
                    word = rest(word)
                actions[row] = 8 * index + (lowest(word) >> 3)
                break
            skipped -= popcount(word)
