"""From a round robin's results to a curve and a slope for each bot."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from bench.scaling.results import Point, Slope
from bench.scaling.settings import Player
from bench.stats.elo import Z, measure
from bench.stats.ratings import ELO_PER_LOGIT, Rating, fit_ratings
from bench.stats.sprt import PAIR_SCORES
from bench.stats.tally import Results


def fit_curves(
    players: Mapping[str, Player], seconds: Mapping[str, float], results: Results
) -> tuple[tuple[Point, ...], tuple[Slope, ...]]:
    """`players` and `seconds` are by the names in `results`."""
    names = list(players)
    scores = {(m.first, m.second): measure(m.pentanomial) for m in results.pairs}
    ratings = fit_ratings(scores, names[0])
    elo = np.array([ratings[name].elo for name in names])
    covariance = _covariance(names, elo, results)

    def weighted(weights: np.ndarray, bounding: list[Rating]) -> Rating:
        """It has no bound where some of these ratings have none."""
        found, margin = float(weights @ elo), Z * math.sqrt(max(weights @ covariance @ weights, 0))
        low = found - margin if all(math.isfinite(each.low) for each in bounding) else -math.inf
        high = found + margin if all(math.isfinite(each.high) for each in bounding) else math.inf
        return Rating(found, low, high)

    forfeits = {standing.name: sum(standing.forfeits.values()) for standing in results.standings}
    rows, slopes, each_alone = [], [], np.eye(len(names))
    for place, (name, (bot, budget, _)) in enumerate(players.items()):
        rating = weighted(each_alone[place], [ratings[name]] if place else [])
        rows.append(Point(bot, budget, name, seconds.get(name), *rating, forfeits[name]))
    for bot in dict.fromkeys(row.bot for row in rows):
        timed = [row.player for row in rows if row.bot == bot and row.seconds]
        doublings = np.log2([seconds[name] for name in timed])
        if len(set(doublings)) > 1:
            # The least-squares slope is a weighted sum of the ratings.
            centred, from_first = doublings - doublings.mean(), fit_ratings(scores, timed[0])
            weights = centred / (centred @ centred) @ each_alone[list(map(names.index, timed))]
            slopes.append(Slope(bot, *weighted(weights, [from_first[name] for name in timed[1:]])))
    return tuple(rows), tuple(slopes)


def _covariance(names: list[str], elo: np.ndarray, results: Results) -> np.ndarray:
    """Of the ratings, with the first held: the sandwich estimate over pairs of games.

    Many of these matches are short and one-sided. Each alone has a wide interval, but the other
    matches say what to expect of it.
    """
    information, scatter = np.zeros((2, len(names), len(names)))
    for match in results.pairs:
        gap = np.zeros(len(names))
        gap[[names.index(match.first), names.index(match.second)]] = 1, -1
        expected = (1 + math.tanh(gap @ elo / ELO_PER_LOGIT / 2)) / 2
        variance = 2 * expected * (1 - expected)  # of a pair's points, if no game is drawn
        squares = np.dot(match.pentanomial, (2 * (np.array(PAIR_SCORES) - expected)) ** 2)
        information += sum(match.pentanomial) * variance * np.outer(gap, gap)
        # One more pair of that variance keeps a few like results from looking certain.
        scatter += (squares + variance) * np.outer(gap, gap)
    inverse = np.zeros_like(information)
    inverse[1:, 1:] = np.linalg.pinv(information[1:, 1:])
    return ELO_PER_LOGIT**2 * inverse @ scatter @ inverse
