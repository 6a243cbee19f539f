"""The generalized sequential probability ratio test on pairs of games.

Each hypothesis is represented by the distribution of pair scores that fits the counts best
while having that hypothesis's Elo, as in Michel Van den Bergh's test for Fishtest.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from search.inputs.errors import InputError, unknown, within

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
NELO_PER_SIGMA = 800 / math.log(10) / math.sqrt(2)
"""Normalized Elo for a lead of one standard deviation of a pair's score."""
MODELS = ("normalized", "logistic")
MAX_ELO = 200
EMPTY_COUNT = 1e-3
"""Stands for a count of zero, so that a fit may put weight on a result not yet seen."""


@dataclass(frozen=True)
class Sprt:
    """H0: the first bot leads by `elo0`, against H1: it leads by `elo1`."""

    elo0: float
    elo1: float
    model: str = "normalized"
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise unknown("SPRT model", self.model, MODELS)
        for elo in (self.elo0, self.elo1):
            within("an SPRT bound", elo, -MAX_ELO, MAX_ELO)
        if self.elo0 >= self.elo1:
            raise InputError(f"the SPRT needs ELO0 below ELO1, not {self.elo0:g},{self.elo1:g}")
        within("alpha", self.alpha, 1e-9, 0.49)
        within("beta", self.beta, 1e-9, 0.49)

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pentanomial: Sequence[int]) -> float:
        if not any(pentanomial):
            return 0.0
        counts = [count or EMPTY_COUNT for count in pentanomial]
        total = sum(counts)
        seen = [count / total for count in counts]
        fit = _fit_normalized if self.model == "normalized" else _fit_logistic
        fits = zip(counts, fit(seen, self.elo0), fit(seen, self.elo1), strict=True)
        return sum(count * math.log(p1 / p0) for count, p0, p1 in fits)

    def verdict(self, llr: float) -> str | None:
        """The hypothesis that is accepted, or None while the test goes on."""
        lower, upper = self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else None


def _fit_logistic(seen: list[float], elo: float) -> list[float]:
    mean = 1 / (1 + 10 ** (-elo / 400))
    return _fit(seen, [score - mean for score in PAIR_SCORES])


def _fit_normalized(seen: list[float], nelo: float) -> list[float]:
    # "The lead is t standard deviations" is not linear in the probabilities, so it is made
    # linear around the last fit until that settles.
    t = nelo / NELO_PER_SIGMA
    fitted = [0.2] * 5
    for _ in range(200):
        mean = sum(p * score for p, score in zip(fitted, PAIR_SCORES, strict=True))
        squares = [(score - mean) ** 2 for score in PAIR_SCORES]
        sigma = math.sqrt(sum(p * square for p, square in zip(fitted, squares, strict=True)))
        excess = [
            score - 0.5 - t * (sigma + square / sigma) / 2
            for score, square in zip(PAIR_SCORES, squares, strict=True)
        ]
        last, fitted = fitted, _fit(seen, excess)
        if math.dist(last, fitted) < 1e-9:
            break
    return fitted


def _fit(seen: list[float], excess: list[float]) -> list[float]:
    """The likeliest distribution under which `excess` has a mean of zero."""
    from scipy.optimize import brentq

    terms = list(zip(seen, excess, strict=True))
    # Outside these multipliers some probability would be over one.
    low = max((p - 1) / x for p, x in terms if x > 0)
    high = min((p - 1) / x for p, x in terms if x < 0)
    multiplier = brentq(
        lambda m: sum([p * x / (1 + m * x) for p, x in terms]), low, high, xtol=1e-15
    )
    return [p / (1 + multiplier * x) for p, x in terms]
