"""Forced wins, proved by trying every move. Nothing is pruned, evaluated or looked up."""

import numpy as np

from search.compiler.jit import Array, Record, helper, kernel
from search.game import rules
from search.game.codes import DOOMED, LOSS, MAX_MOVES, VERDICT, WIN
from search.game.judge import ending, sensible_moves
from search.game.state import State
from search.kernel.lists import move_buffer
from search.kernel.memory import clone


@helper
def _is_won(state: Record, plies: int, verdict: int, mate_ends: bool) -> bool:
    """Whether the winner can force `verdict`, WIN or LOSS for the mover, within so many plies."""
    ended = ending(state, 0)
    if mate_ends and not ended and not rules.count_safe(state) and rules.stuck(state) == DOOMED:
        ended = LOSS
    if ended or plies == 0:
        return ended & VERDICT == verdict
    moves = move_buffer()
    for index in range(sensible_moves(state, moves, 0)):
        after = clone(state)
        rules.play(after, moves[index])
        if _is_won(after, plies - 1, WIN + LOSS - verdict, mate_ends) == (verdict == WIN):
            return verdict == WIN
    return verdict == LOSS


@kernel
def _lengths(
    packed: Array, moves: Array, lengths: Array, plies: int, verdict: int, mate_ends: bool
) -> int:
    count = sensible_moves(packed[0], moves, 0)
    for index in range(count):
        after, length = clone(packed[0]), plies
        rules.play(after, moves[index])
        while length and _is_won(after, length - 1, WIN + LOSS - verdict, mate_ends):
            lengths[index], length = length, length - 1
    return count


def forced_lengths(
    state: State, plies: int, losing: bool = False, mate_ends: bool = False
) -> dict[str, int]:
    """For each move that wins by force within `plies`, the fewest plies that it needs.

    With `losing`, the same for each move after which the opponent wins. Earlier positions are
    not known, so repetition is left aside: the quickest win never repeats one of its own. With
    `mate_ends`, a game is lost as soon as nothing can save the royal piece, as in chess.
    """
    moves, lengths = np.empty(MAX_MOVES, np.int32), np.zeros(MAX_MOVES, np.int64)
    count = _lengths(state.packed, moves, lengths, plies, LOSS if losing else WIN, mate_ends)
    found = zip(moves[:count].tolist(), lengths.tolist(), strict=False)
    return {state.game.write_move(state.packed, move): length for move, length in found if length}
