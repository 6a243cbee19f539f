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
    """Rate every bot that a chain of matches links to the anchor, which stands at 0.

    Each match is moved in turn to the ends of its own interval, which respects the pairing, and
    the shifts in a rating are added in squares. Two bots thus get their match's interval. The
    anchor's interval is that of its distance from the mean of the others.
    """
    linked = _reached(anchor, [*matches, *((b, a) for a, b in matches)])
    matches = {names: score for names, score in matches.items() if names[0] in linked}
    if not matches:
        return {}
    names = [anchor, *sorted(linked - {anchor})]
    took_points = [(a, b) for (a, b), score in matches.items() if score.mean > 0]
    took_points += [(b, a) for (a, b), score in matches.items() if score.mean < 1]
    within_reach = {name: _reached(name, took_points) for name in names}

    # Only a sweep that nothing else contradicts would send the ratings to infinity.
    means = np.array(
        [
            score.mean if a in within_reach[b] and b in within_reach[a] else score.finite_mean
            for (a, b), score in matches.items()
        ]
    )
    sides = np.array([[names.index(name) for name in match] for match in matches]).T
    games = np.array([score.games for score in matches.values()], float)
    best = _maximise(sides, games, means, np.zeros(len(names)))

    down, up = np.zeros(len(names)), np.zeros(len(names))
    for match, score in enumerate(matches.values()):
        shifts = [np.zeros(len(names))]
        for end in (score.low, score.high):
            if 0 < end < 1:
                moved = means.copy()
                moved[match] = end
                shift = _maximise(sides, games, moved, best) - best
                shift[0] = -shift[1:].mean()
                shifts.append(shift)
        down += np.min(shifts, axis=0) ** 2
        up += np.max(shifts, axis=0) ** 2

    ratings = {}
    for name, logit, below, above in zip(names, best, np.sqrt(down), np.sqrt(up), strict=True):
        others = names[1:] if name == anchor else [anchor]
        has_floor = all(other in within_reach[name] for other in others)
        has_ceiling = all(name in within_reach[other] for other in others)
        ratings[name] = Rating(
            float(logit * ELO_PER_LOGIT),
            float((logit - below) * ELO_PER_LOGIT) if has_floor else -math.inf,
            float((logit + above) * ELO_PER_LOGIT) if has_ceiling else math.inf,
        )
    return ratings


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
