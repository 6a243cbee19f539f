"""Maximum-likelihood ratings of several bots on one scale."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from bench.stats.elo import Score

ELO_PER_LOGIT = 400 / math.log(10)
MAX_BOTS = 100


class Rating(NamedTuple):
    elo: float
    low: float
    high: float


def fit_ratings(matches: Mapping[tuple[str, str], Score], anchor: str) -> dict[str, Rating]:
    """Rate every bot that a chain of matches links to the anchor, which stands at 0."""
    if not any(anchor in names for names in matches):
        return {}
    fit = Fit(matches, anchor)
    return {name: fit.rating(name) for name in fit.names}


class Fit:
    """The ratings of the bots that are linked to the anchor, and how sure they are.

    Each match is moved in turn to the ends of its own interval, which respects the pairing, and
    the shifts in a rating are added in squares. Two bots thus get their match's interval.
    """

    def __init__(self, matches: Mapping[tuple[str, str], Score], anchor: str) -> None:
        linked = _reached(anchor, [*matches, *((b, a) for a, b in matches)])
        matches = {names: score for names, score in matches.items() if names[0] in linked}
        self.names = names = [anchor, *sorted(linked - {anchor})]
        took_points = [(a, b) for (a, b), score in matches.items() if score.mean > 0]
        took_points += [(b, a) for (a, b), score in matches.items() if score.mean < 1]
        self._within_reach = reach = {name: _reached(name, took_points) for name in names}

        # Only a sweep that nothing else contradicts would send the ratings to infinity.
        means = np.array(
            [
                score.mean if a in reach[b] and b in reach[a] else score.finite_mean
                for (a, b), score in matches.items()
            ]
        )
        sides = np.array([[names.index(name) for name in match] for match in matches]).T
        games = np.array([score.games for score in matches.values()], float)
        self._best = best = _maximise(sides, games, means, np.zeros(len(names)))
        self._shifts = np.zeros((len(matches), 2, len(names)))
        for match, score in enumerate(matches.values()):
            for side, end in enumerate((score.low, score.high)):
                if 0 < end < 1:
                    moved = means.copy()
                    moved[match] = end
                    self._shifts[match, side] = _maximise(sides, games, moved, best) - best

    def rating(self, name: str) -> Rating:
        """The anchor's interval is that of its distance from the mean of the others."""
        anchor, *others = self.names
        if name != anchor:
            return self.contrast({name: 1, anchor: -1})
        elo, low, high = self.contrast({anchor: 1} | dict.fromkeys(others, -1 / len(others)))
        return Rating(0.0, low - elo, high - elo)

    def contrast(self, weights: Mapping[str, float]) -> Rating:
        """A weighted sum of ratings, whose weights add up to 0."""
        vector = np.array([weights.get(name, 0) for name in self.names]) * ELO_PER_LOGIT
        elo, shifts = float(self._best @ vector), self._shifts @ vector
        below = math.hypot(*shifts.min(axis=1, initial=0))
        above = math.hypot(*shifts.max(axis=1, initial=0))
        ordered = [(a, b) for a in weights for b in weights if weights[a] > 0 > weights[b]]
        has_floor = all(b in self._within_reach[a] for a, b in ordered)
        has_ceiling = all(a in self._within_reach[b] for a, b in ordered)
        return Rating(
            elo, elo - below if has_floor else -math.inf, elo + above if has_ceiling else math.inf
        )


def _reached(start: str, arrows: Iterable[tuple[str, str]]) -> set[str]:
    arrows, reached = list(arrows), {start}
    while new := {b for a, b in arrows if a in reached} - reached:
        reached |= new
    return reached


def _maximise(
    sides: np.ndarray, games: np.ndarray, means: np.ndarray, logits: np.ndarray
) -> np.ndarray:
    """Newton's method on the Bradley–Terry likelihood, with the first rating held."""
    first, second = sides
    logits, size = logits.copy(), len(logits)

    def loss(ratings: np.ndarray) -> float:
        gap = ratings[first] - ratings[second]
        return float(games @ (np.logaddexp(0, gap) - means * gap))

    for _ in range(200):
        expected = (1 + np.tanh((logits[first] - logits[second]) / 2)) / 2
        surplus = games * (means - expected)
        slope = np.bincount(first, surplus, size) - np.bincount(second, surplus, size)
        weights = np.zeros((size, size))
        weights[first, second] = games * expected * (1 - expected) + 1e-12
        weights += weights.T
        curvature = np.diag(weights.sum(axis=1)) - weights
        step = np.append(0, np.linalg.solve(curvature[1:, 1:], slope[1:]))
        while np.abs(step).max() > 0.5 and loss(logits + step) > loss(logits):
            step /= 2
        logits += step
        if np.abs(step).max() < 1e-6:
            break
    return logits
