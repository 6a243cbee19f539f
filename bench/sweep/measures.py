"""What a bot's games against itself say about the game, each with a 95% interval."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bench.stats.elo import Z, measure
from bench.stats.tally import HALF_POINTS
from bench.tournament.records import GameRecord


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def measure_games(records: Iterable[GameRecord], dealt: bool) -> dict[str, Interval | None]:
    """The games come in order, and the two of a pair may be alike, so intervals count pairs.

    With `dealt`, the two of a pair share their start and nothing else.
    """
    starts: dict[str, int] = {}
    rows = [
        (HALF_POINTS[game.result], len(game.moves), starts.setdefault(game.start, len(starts)))
        for game in records
    ]
    points, plies, deals = np.array(rows).T.reshape(3, -1, 2)
    return {
        "white_score": _share(points.sum(axis=1)),
        "draw_rate": _share(2 * (points == 1).sum(axis=1)),
        "length": _ratio(plies.mean(axis=1), np.ones(len(plies))),
        "deal_share": _deal_share(points / 2, deals) if dealt and len(starts) > 1 else None,
    }


def _share(quarters: np.ndarray) -> Interval:
    score = measure(np.bincount(quarters, minlength=5).tolist())
    return Interval(score.mean, score.low, score.high)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> Interval:
    """One total over another, by the delta method."""
    value, count = float(top.sum() / bottom.sum()), len(top)
    squares = ((top - value * bottom) ** 2).sum() * count / (count - 1) if count > 1 else math.inf
    margin = Z * math.sqrt(squares) / float(bottom.sum())
    return Interval(value, value - margin, value + margin)


def _deal_share(scores: np.ndarray, deals: np.ndarray) -> Interval | None:
    """One less the variance among games of the same deal, over the variance among all games."""
    if scores.min() == scores.max():
        return None
    games = np.bincount(deals.ravel())
    means = np.bincount(deals.ravel(), scores.ravel()) / games
    within = (scores - means[deals]) ** 2 * (games / (games - 1))[deals]
    total = (scores - scores.mean()) ** 2 * scores.size / (scores.size - 1)
    left, low, high = _ratio(within.sum(axis=1), total.sum(axis=1))
    return Interval(*(min(max(1 - part, 0.0), 1.0) for part in (left, high, low)))
