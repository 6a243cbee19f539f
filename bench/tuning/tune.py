"""Tuning: play with the weights so far, fit to the latest games, and again."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bench.games import make_game
from bench.jobs.pool import Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.training.games import Player, PlayGames
from bench.tuning.fit import fit
from bench.tuning.samples import Samples, SelfPlay, joined
from bench.tuning.settings import Tuning
from search.evaluation.network import linear_network
from search.evaluation.weights import weights_for, weights_text

GAMES_PER_JOB = 20
ROUNDS_KEPT = 4
SOFT_SHARE = 0.65  # a search that begins no depth past this part of `nodes` takes about `nodes`

log = logging.getLogger("rexlab")


@dataclass(frozen=True)
class Tuned:
    """The weights, of shape (features, 2), and how well they predict the games."""

    tuning: Tuning
    positions: int
    log_loss: float
    weights: np.ndarray = field(repr=False)

    def text(self) -> str:
        """The weights file."""
        origin = {"command": self.tuning.command, "seed": self.tuning.seed}
        quality = {"positions": self.positions, "log_loss": round(self.log_loss, 4)}
        return weights_text(make_game(self.tuning.game), self.weights, origin | quality)


def tune(
    tuning: Tuning, pool: Pool, progress: Callable[[int], object] = lambda games: None
) -> Tuned:
    """The result depends on the settings alone, not on the workers."""
    game = make_game(tuning.game)
    evaluation = game.evaluation
    start = weights_for(make_game(tuning.start)) if tuning.start else None
    if start is not None and evaluation.offsets is not None and tuning.start == game.family:
        start = weights_for(game)  # the same, with the changed pieces priced
    weights = evaluation.from_rules if start is None else start
    parts = deque[Samples](maxlen=ROUNDS_KEPT)
    user_files = UserFiles.pack(game, ())

    def self_play(nodes: int) -> SelfPlay:
        player = Player(linear_network(game, weights), max(round(SOFT_SHARE * nodes), 1))
        return SelfPlay(PlayGames(game.spec, user_files, (player,), tuning.seed))

    warm_up = self_play(1)  # compiles once, before the workers start
    warm_up.open()
    warm_up.do(range(1))
    for round_ in range(tuning.rounds):
        games = range(round_ * tuning.games, (round_ + 1) * tuning.games)
        jobs = (games[at : at + GAMES_PER_JOB] for at in range(0, len(games), GAMES_PER_JOB))
        # Rough weights improve as well from cheap games.
        part = max(((round_ + 1) / tuning.rounds) ** 2, 0.08) if start is None else 1
        nodes = max(1, round(tuning.nodes * part))
        done = []
        for job, samples in in_order(pool, self_play(nodes), jobs):
            done.append(samples)
            progress(len(job))
        parts.append(joined(done))
        samples = joined(list(parts))
        weights, loss = fit(samples, evaluation, start)
        log.debug("Round %d: %d positions, log loss %.4f", round_ + 1, len(samples.phases), loss)
    return Tuned(tuning, len(samples.phases), loss, weights)
