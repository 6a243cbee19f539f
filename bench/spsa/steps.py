"""Simultaneous perturbation stochastic approximation, with the gain sequences of Spall (1998).

Every parameter is nudged up or down at random, and that bot plays the one with the opposite
nudges. Each parameter then moves a little toward the winner's value.
"""

from collections.abc import Sequence

import numpy as np

from bench.spsa.settings import Parameter

NUDGE = 1 / 8  # of a parameter's range, in the last pair of games
STEP_DECAY, NUDGE_DECAY, STEADYING = 0.602, 0.101, 0.1


class Walk:
    """The parameters' values, over a run of so many `pairs` of games."""

    def __init__(self, parameters: Sequence[Parameter], pairs: int, rate: float, seed: int) -> None:
        self._parameters, self._pairs, self._rate, self._seed = parameters, pairs, rate, seed
        self.values = np.array([p.start for p in parameters], float)
        self._limits = np.array([(p.low, p.high) for p in parameters], float).T
        # A whole number that is nudged by less than 1 may not change at all.
        self._nudges = np.array([max(NUDGE * (p.high - p.low), p.is_whole) for p in parameters])

    def settings(self, values: np.ndarray | None = None) -> dict[str, float]:
        chosen = (self.values if values is None else values).tolist()
        return {p.name: p.setting(v) for p, v in zip(self._parameters, chosen, strict=True)}

    def rivals(self, pair: int) -> list[dict[str, float]]:
        nudges = self._signs(pair) * self._nudges * self._widening(pair)
        return [self.settings(self.values + nudges), self.settings(self.values - nudges)]

    def learn(self, pair: int, lead: float) -> None:
        """`lead` is the first rival's wins less its losses, from -2 to 2."""
        steadying = STEADYING * self._pairs
        gain = self._rate * ((steadying + self._pairs) / (steadying + pair + 1)) ** STEP_DECAY
        step = gain * lead * self._signs(pair) * self._nudges / self._widening(pair)
        self.values = np.clip(self.values + step, *self._limits)

    def _widening(self, pair: int) -> float:
        return (self._pairs / (pair + 1)) ** NUDGE_DECAY

    def _signs(self, pair: int) -> np.ndarray:
        return np.random.default_rng([self._seed, pair]).choice([-1, 1], len(self.values))
