"""One generation's fits: from the stored games to a new value and a new policy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bench.training import plan, policy, value
from bench.training.fit import Schedule, fit
from bench.training.replay import packed_starts, replay
from bench.training.samples import (
    POLICY_BLOCK,
    VALUE_BLOCK,
    Shard,
    policy_samples,
    shuffled_blocks,
    value_samples,
)
from bench.training.shape import Shape
from bench.training.shards import Games
from search.evaluation.linear import packed_weights
from search.evaluation.network import Network, linear_network
from search.game.base import Game
from search.inputs.errors import InputError
from search.kernel.vectors import LANES


@dataclass(frozen=True)
class Learner:
    """`known` counts the shards' positions that the last fit had.

    `earlier` is what the start's knowledge is worth, in positions of this game.
    """

    game: Game
    shards: Sequence[Shard]
    known: int
    earlier: int
    rng: np.random.Generator
    threads: int
    progress: Callable[[], object]

    @staticmethod
    def compile(game: Game, games: Games) -> None:
        """Run every kernel of a fit once, on a few games."""
        positions, rng = replay(packed_starts(game, games), games), np.random.default_rng(0)
        start = linear_network(game, game.evaluation.from_rules)
        values = value_samples(games, positions, packed_weights(game.evaluation.from_rules))
        for model, weights, samples in (
            (value.MODEL, value.first_weights(start, LANES, rng), values),
            (policy.MODEL, policy.first_weights(start, rng), policy_samples(positions)),
        ):
            fit(
                model,
                weights,
                iter([samples] if len(samples.counts) else []),
                Schedule(1, 1, 0),
                rng,
            )

    @property
    def positions(self) -> int:
        return sum(shard.positions for shard in self.shards)

    @property
    def news(self) -> float:
        return max(self.positions - self.known, 1) / (self.positions + self.earlier)

    def value(self, start: Network, shape: Shape) -> tuple[Network, float]:
        """`start` in a shape, fitted to the games. Returns its mean squared error too."""
        reshaped = bool(start.hidden) and shape != Shape.of(start)
        start = start if shape.linear else replace(start, linear=None)
        read = partial(Shard.value_samples, linear=packed_weights(start.linear_weights(self.game)))
        weights, loss = fit(
            value.MODEL,
            value.first_weights(start, shape.hidden, self.rng),
            shuffled_blocks(plan.newest(self.shards, plan.WINDOW), read, VALUE_BLOCK, self.rng),
            plan.value_schedule(self.positions, self.news, reshaped),
            self.rng,
            self.threads,
            self.progress,
        )
        if loss is None:
            raise InputError(f"the games of {self.game.spec} have no quiet position to learn from")
        return replace(start, tables=value.MODEL.in_integers(weights)), loss

    def policy(self, start: Network) -> tuple[Network, float | None]:
        """`start` with its policy fitted to the moves. Returns their cross-entropy too."""
        shards = plan.newest(self.shards, plan.POLICY_WINDOW if start.policy else 1)
        weights, loss = fit(
            policy.MODEL,
            policy.first_weights(start, self.rng),
            shuffled_blocks(shards, Shard.policy_samples, POLICY_BLOCK, self.rng),
            plan.policy_schedule(self.positions, self.news if start.policy else 1),
            self.rng,
            self.threads,
            self.progress,
        )
        return replace(start, policy=policy.MODEL.in_integers(weights)), loss
