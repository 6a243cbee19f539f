"""The features of quiet positions, as rows for a fit.

A position is quiet if the mover is not in check, may decline every capture, and chose a move that
wins nothing. Only there does a search use the evaluation as it stands.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.compiler.jit import Array, Record, helper, kernel
from search.evaluation.linear import linear_score
from search.evaluation.nnue import MAX_ROWS, row_of, turn_of
from search.game import rules
from search.game.codes import FULL_PHASE, IDENTITY, LOGIT_SCORE, STAND_PAT
from search.game.state import State
from search.kernel.bits import lowest, rest, wide
from search.kernel.lists import move_buffer


class ActiveRows(NamedTuple):
    """A network's rows for some positions, one after the other, as each mover sees them."""

    rows: np.ndarray
    counts: np.ndarray
    turns: np.ndarray
    """What to XOR a square with to see it as the opponent does."""
    phases: np.ndarray
    linear: np.ndarray
    """The linear score, as a logit."""


def quiet_features(states: Sequence[State], moves: Sequence[str]) -> tuple[np.ndarray, ...]:
    """Which states are quiet, and for those White's features less Black's, and their phases."""
    game = states[0].game
    counts = np.zeros((len(states), game.evaluation.terms.size), np.int16)
    phases = np.array(
        [
            _count_if_quiet(state.packed, game.read_move(state.packed, move), row)
            for state, move, row in zip(states, moves, counts, strict=True)
        ]
    )
    quiet = phases >= 0
    return quiet, counts[quiet], phases[quiet] / FULL_PHASE


def quiet_rows(
    states: Sequence[State], moves: Sequence[str], weights: np.ndarray
) -> tuple[np.ndarray, ActiveRows]:
    """Which states are quiet, and the network's rows for those. `weights` are packed."""
    game, size = states[0].game, len(states)
    packed = np.frombuffer(b"".join([state.packed.tobytes() for state in states]), game.dtype)
    played = np.array([game.read_move(s.packed, m) for s, m in zip(states, moves, strict=True)])
    rows, counts = np.empty(size * MAX_ROWS, np.uint16), np.zeros(size, np.uint16)
    turns, phases = np.zeros((2, size), np.uint8)
    linear = np.zeros(size, np.float32)
    end = _list_rows(
        packed.copy(), played, weights, ActiveRows(rows, counts, turns, phases, linear)
    )
    quiet = counts > 0
    return quiet, ActiveRows(
        rows[:end].copy(), *(a[quiet] for a in (counts, turns, phases, linear))
    )


@helper
def _is_quiet(state: Record, identity: int) -> bool:
    moves = move_buffer()
    for index in range(rules.noisy_moves(state, moves, 0)):
        if moves[index] & IDENTITY == identity or not rules.permits(state) & STAND_PAT:
            return False
    return not rules.in_check(state)


@kernel
def _count_if_quiet(packed: Array, identity: int, row: Array) -> int:
    if not _is_quiet(packed[0], identity):
        return -1
    rules.terms(packed[0], row)
    return rules.phase(packed[0])


@kernel
def _list_rows(packed: Array, played: Array, weights: Array, out: ActiveRows) -> int:
    rows, counts, turns, phases, linear = out
    end = 0
    for index in range(len(packed)):
        state, first = packed[index], end
        if not _is_quiet(state, played[index]):
            continue
        mover = wide(state.side)
        turn = turn_of(mover, rules.mirrored(state, mover))
        for side in range(2):
            for plane, bits in enumerate(rules.planes(state, side)):
                while bits:
                    rows[end] = row_of(2 * plane + side, lowest(bits), mover, turn)
                    end, bits = end + 1, rest(bits)
        counts[index], phases[index] = end - first, rules.phase(state)
        linear[index] = linear_score(state, weights) / LOGIT_SCORE
        turns[index] = turn ^ turn_of(mover ^ 1, rules.mirrored(state, mover ^ 1))
    return end
