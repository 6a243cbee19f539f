"""From a round robin's results to a curve and a slope for each bot."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from bench.scaling.results import Point, Slope
from bench.scaling.settings import Player
from bench.stats.elo import measure
from bench.stats.ratings import Fit
from bench.stats.tally import Results


def fit_curves(
    players: Mapping[str, Player], seconds: Mapping[str, float], results: Results
) -> tuple[tuple[Point, ...], tuple[Slope, ...]]:
    """`players` and `seconds` are by the names in `results`."""
    fit = Fit({(m.first, m.second): measure(m.pentanomial) for m in results.pairs}, results.anchor)
    forfeits = {standing.name: sum(standing.forfeits.values()) for standing in results.standings}
    rows = tuple(
        Point(bot, budget, name, seconds.get(name), *fit.rating(name), forfeits[name])
        for name, (bot, budget, _) in players.items()
    )
    slopes = []
    for bot in dict.fromkeys(row.bot for row in rows):
        timed = [row.player for row in rows if row.bot == bot and row.seconds]
        doublings = np.log2([seconds[name] for name in timed])
        if len(set(doublings)) > 1:
            # The least-squares slope is a weighted sum of the ratings.
            centred = doublings - doublings.mean()
            weights = dict(zip(timed, centred / (centred @ centred), strict=True))
            slopes.append(Slope(bot, *fit.contrast(weights)))
    return rows, tuple(slopes)
