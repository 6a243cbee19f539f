"""Self-play that yields positions and their games' outcomes."""

import random
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from bench.games import make_game
from bench.jobs.worker import Work
from bench.tournament.referee import play_game
from bench.tournament.settings import DrawRule, Referee
from search.alphabeta.bot import AlphaBeta
from search.evaluation import LOGIT_SCORE
from search.evaluation.quiet import quiet_features
from search.game.state import State

# Positions of one game share its outcome, so more of them add little but time.
POSITIONS_PER_GAME = 64
LAMBDA = 0.96  # for each ply
_REFEREE = Referee(draw=DrawRule(score=10, moves=8, after=40))
_WHITE_SCORE = {0: 1.0, None: 0.5, 1: 0.0}


class Samples(NamedTuple):
    """A row for each position: its features, its phase and White's smoothed outcome."""

    features: sparse.csr_array
    phases: np.ndarray
    outcomes: np.ndarray


def joined(parts: list[Samples]) -> Samples:
    features, phases, outcomes = zip(*parts, strict=True)
    return Samples(sparse.vstack(features, "csr"), np.concatenate(phases), np.concatenate(outcomes))


@dataclass
class SelfPlay(Work[range, tuple[range, Samples]]):
    """Each job is a range of seeds, and each seed one game from a random opening."""

    game: str
    weights: np.ndarray
    nodes: int

    def open(self) -> None:
        self._bot = AlphaBeta(nodes=self.nodes, weights=self.weights)
        self._bot.prepare(make_game(self.game))

    def do(self, job: range) -> tuple[range, Samples]:
        return job, joined([self._play(seed) for seed in job])

    def _play(self, seed: int) -> Samples:
        start, opening = make_game(self.game).opening(seed)
        played = play_game(start, opening, [self._bot] * 2, [seed] * 2, _REFEREE)
        moves = [choice.move for choice in played.choices]
        states = list(accumulate(moves[:-1], State.play, initial=start.play_all(opening)))
        scores = [
            (c.score or 0) * (1 - 2 * s.side) for c, s in zip(played.choices, states, strict=True)
        ]
        outcomes = smoothed(_WHITE_SCORE[played.outcome.winner], np.array(scores))
        chosen = random.Random(seed).sample(range(len(moves)), min(POSITIONS_PER_GAME, len(moves)))
        quiet, counts, phases = quiet_features(
            [states[i] for i in chosen], [moves[i] for i in chosen]
        )
        return Samples(sparse.csr_array(counts), phases, outcomes[chosen][quiet])


def smoothed(outcome: float, scores: np.ndarray) -> np.ndarray:
    """Pass a game's outcome back through White's scores on the way to it, as TD(λ) does.

    A blunder long after a position then adds less noise to what is learned about it.
    """
    outcomes = special.expit(scores / LOGIT_SCORE)
    for ply in reversed(range(len(scores))):
        outcome = outcomes[ply] = LAMBDA * outcome + (1 - LAMBDA) * outcomes[ply]
    return outcomes
