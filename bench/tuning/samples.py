"""The features of quiet positions from self-play, with their games' outcomes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bench.jobs.worker import Work
from bench.training.games import PlayGames
from bench.training.replay import labels, packed_starts, replay
from search.compiler.jit import Array, kernel
from search.game import rules
from search.game.base import Game
from search.game.codes import FULL_PHASE

# Positions of one game share its outcome, so more of them add little but time.
POSITIONS_PER_GAME = 48
LAMBDA = 0.96  # for each ply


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
    """Plays the trainer's games, and draws samples from them."""

    games: PlayGames

    def open(self) -> None:
        self.games.open()
        self._game = self.games.user_files.game(self.games.game)

    def do(self, job: range) -> tuple[range, Samples]:
        games = self.games.do(job).games
        records, _, quiet = replay(packed_starts(self._game, games), games)
        outcomes = labels(games, records["side"], LAMBDA, 0.0)
        outcomes = np.where(records["side"], 1 - outcomes, outcomes)
        rng, owners = np.random.default_rng(job.start), np.repeat(job, games.lengths)
        drawn = (rng.permutation(np.flatnonzero(quiet & (owners == game))) for game in job)
        chosen = np.concatenate([plies[:POSITIONS_PER_GAME] for plies in drawn])
        counts, phases = features_of(self._game, records[chosen])
        return job, Samples(sparse.csr_array(counts), phases, outcomes[chosen])


def features_of(game: Game, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each position, White's features less Black's, and its phase from 0 to 1."""
    counts = np.zeros((len(records), game.evaluation.terms.size), np.int16)
    phases = np.empty(len(records))
    _count(records, counts, phases)
    return counts, phases


@kernel
def _count(records: Array, counts: Array, phases: Array) -> None:
    for index in range(len(records)):
        rules.terms(records[index], counts[index])
        phases[index] = rules.phase(records[index]) / FULL_PHASE
