"""Playing a scaling run. It is one round robin, so that all budgets stand on one scale."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from bench.jobs.folder import RunFolder
from bench.jobs.pool import Pool
from bench.scaling.fit import fit_curves
from bench.scaling.report import save
from bench.scaling.results import Curves
from bench.scaling.settings import Scaling
from bench.tournament.plan import Plan
from bench.tournament.plies import plies
from bench.tournament.records import read_games
from bench.tournament.run import Progress, run_tournament
from search.game.base import Game

MATCHES = "matches"


def run_scaling(
    scaling: Scaling,
    out: str | os.PathLike[str],
    pool: Pool | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Curves:
    """Play what the folder `out` does not hold yet, and write the table and the plot there."""
    players = scaling.players()
    tournament = scaling.tournament(players)
    plan = Plan(tournament)
    given = {"bots": list(scaling.bots), "budgets": sorted(scaling.budgets)}
    with RunFolder(out, "scaling", plan.settings | given) as folder:
        results = run_tournament(tournament, folder.path / MATCHES, pool, plan.names[0], progress)
        seconds = _seconds_a_move(folder.path / MATCHES, plan.game)
        rows, slopes = fit_curves(dict(zip(plan.names, players, strict=True)), seconds, results)
        curves = Curves(plan.game.spec, rows, slopes, results.games, str(folder.path))
        save(curves)
        folder.note(finished=True)
    return curves


def _seconds_a_move(folder: Path, game: Game) -> dict[str, float]:
    """Each player's mean, as the referee timed it."""
    spent, moves = defaultdict[str, float](float), Counter[str]()
    for record in read_games(folder):
        for ply in plies(record, game):
            if ply.seconds is not None:
                spent[ply.bot] += ply.seconds
                moves[ply.bot] += 1
    return {name: total / moves[name] for name, total in spent.items() if total}
