"""Playing a position out at random."""

from search.compiler.jit import Array, Record, helper
from search.game import rules
from search.game.codes import DOOMED, DRAW, LOSS, MAX_HISTORY, ONGOING, VERDICT
from search.game.judge import cycle_length, house_draw
from search.kernel.lists import move_buffer
from search.kernel.rng import random_below
from search.mcts.tree import opposite

MAX_PLAYOUT = 1000  # plies. A longer playout counts as a draw


@helper
def verdict_and_moves(state: Record, keys: Array, here: int, moves: Array) -> tuple[int, int]:
    """Judge a position, note its key at `keys[here]`, and list its sensible moves if it is open."""
    if state.end:
        return state.end & VERDICT, 0
    keys[here] = rules.key(state)
    count = rules.safe_moves(state, moves, 0)
    if count:
        cycle = cycle_length(state, keys, here, min(rules.window(state), MAX_HISTORY), keys[here])
        return house_draw(state, cycle) & VERDICT, count
    verdict = rules.stuck(state) & VERDICT
    return verdict, rules.all_moves(state, moves, 0)


@helper
def play_out(state: Record, keys: Array, here: int, rng: Array) -> tuple[int, int]:
    """Play safe moves at random to the end. Returns the verdict for the mover, and the plies."""
    moves = move_buffer()
    for ply in range(MAX_PLAYOUT):
        verdict, count = verdict_and_moves(state, keys, here + ply, moves)
        if verdict != ONGOING:
            verdict = LOSS if verdict == DOOMED else verdict
            return opposite(verdict) if ply & 1 else verdict, ply
        rules.play(state, moves[random_below(rng, count)])
    return DRAW, MAX_PLAYOUT
