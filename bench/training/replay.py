"""From stored games to their positions, and to what each position should be judged worth."""

import math
from typing import NamedTuple

import numpy as np

from bench.training.shards import Games
from search.compiler.jit import Array, kernel
from search.game import rules
from search.game.base import Game
from search.game.codes import IDENTITY, LOGIT_SCORE, NO_MOVE, STAND_PAT
from search.kernel.lists import move_buffer
from search.kernel.memory import clone, copy

DISCOUNT = 0.998  # for each ply. A nearer win is worth more, so a won position shows the way on


class Positions(NamedTuple):
    """An entry for each ply of some games."""

    records: np.ndarray
    moves: np.ndarray
    """The identity bits of the move that was played."""
    quiet: np.ndarray
    """The mover is not in check, may decline every capture, and chose a move that wins nothing.

    Only there does a search use the evaluation as it stands.
    """


def packed_starts(game: Game, games: Games) -> np.ndarray:
    starts = (game.read_position(text, trusted=True).tobytes() for text in games.starts.tolist())
    return np.frombuffer(bytearray().join(starts), game.dtype)


def replay(starts: np.ndarray, games: Games) -> Positions:
    """Raises ValueError at a move that is not legal."""
    records, quiet = np.empty(len(games.moves), starts.dtype), np.empty(len(games.moves), bool)
    if not _replay(starts, games.lengths, games.moves, records, quiet):
        raise ValueError("its moves are not legal in this game")
    return Positions(records, games.moves, quiet)


@kernel
def _replay(starts: Array, lengths: Array, played: Array, records: Array, quiet: Array) -> bool:
    moves, at = move_buffer(), 0
    for game in range(len(starts)):
        state = clone(starts[game])
        rules.derive(state)
        for _ in range(lengths[game]):
            copy(records[at], state)
            move = NO_MOVE
            for index in range(rules.all_moves(state, moves, 0)):
                if moves[index] & IDENTITY == played[at]:
                    move = moves[index]
            if move == NO_MOVE:
                return False
            forced = not rules.permits(state) & STAND_PAT and rules.noisy_moves(state, moves, 0) > 0
            quiet[at] = not (forced or rules.gain(state, move) != 0 or rules.in_check(state))
            rules.play(state, move)
            at += 1
    return True


def labels(games: Games, sides: np.ndarray, decay: float, own_share: float) -> np.ndarray:
    """Each mover's expected score: the result, passed back through the searches on the way to it.

    This is TD(λ), with λ = `decay` for each ply, so a blunder long after a position adds little
    noise to what is learnt about it. `own_share` of a label is the position's own search.
    """
    found = np.empty(len(games.scores), np.float32)
    sides = np.ascontiguousarray(sides)
    _label(games.lengths, games.results, games.scores, sides, decay, own_share, found)
    return found


@kernel
def _label(
    lengths: Array, results: Array, scores: Array, sides: Array, decay: float, own_share: float,
    found: Array,
) -> None:  # fmt: skip
    end = 0
    for game in range(len(lengths)):
        end += lengths[game]
        ahead = 2.0 * results[game] - 1  # for White
        for ply in range(end - 1, end - lengths[game] - 1, -1):
            sign = 1 - 2 * np.int64(sides[ply])
            lead = sign * math.tanh(scores[ply] / (2 * LOGIT_SCORE))
            ahead = decay * ahead + (1 - decay) * lead
            found[ply] = (1 + sign * (own_share * lead + (1 - own_share) * ahead)) / 2
            ahead *= DISCOUNT
