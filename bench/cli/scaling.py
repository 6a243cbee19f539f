"""The command that shows how bots improve with thinking."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from bench.cli.common import GameSpec, Json, Seed, print_json, print_table
from bench.cli.progress import late_bar
from bench.cli.standings import written_elo, written_interval
from bench.cli.tournaments import (
    Draw,
    MaxPlies,
    OpeningPlies,
    Openings,
    Resign,
    Scheduler,
    Workers,
    _option,
    referee_for,
    show_games,
)
from search.inputs.errors import InputError, quoted


def scaling(
    game: GameSpec,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="Such as alphabeta mcts.")],
    out: Annotated[str, _option("DIR", "The folder for the games, the table and the plot.")],
    budgets: Annotated[
        str, _option("A,B,C", "Multiples of each bot's limit, or of 1 ms if it names none.")
    ] = "1,2,4,8",
    games: Annotated[int, _option("N", "The games between every two players.")] = 24,
    openings: Openings = None,
    opening_plies: OpeningPlies = None,
    resign: Resign = None,
    draw: Draw = None,
    max_plies: MaxPlies = 2000,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Rate bots over a range of thinking times. The same command resumes it."""
    from bench.jobs.pool import make_pool
    from bench.scaling.report import FILES
    from bench.scaling.run import run_scaling
    from bench.scaling.settings import Scaling

    referee = referee_for(resign, draw, max_plies)
    settings = Scaling(game, bots, _budgets(budgets), games, seed, openings, opening_plies, referee)
    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as bar:
        curves = run_scaling(settings, out, pool, partial(show_games, bar))
    if json:
        return print_json(asdict(curves))
    rows = (
        (
            row.bot,
            f"×{row.budget:g}" if row.budget else "",
            f"{1000 * row.seconds:,.2f}" if row.seconds else "n/a",
            written_elo(row.elo),
            "anchor" if row is curves.rows[0] else written_interval(row.elo_low, row.elo_high),
        )
        for row in curves.rows
    )
    print_table(("bot", "budget", "ms a move", "Elo", "95% interval"), rows)
    print()
    slopes = (
        (slope.bot, written_elo(slope.elo_per_doubling), written_interval(slope.low, slope.high))
        for slope in curves.slopes
    )
    print_table(("bot", "Elo for twice the time", "95% interval"), slopes)
    print()
    for row in curves.rows:
        if row.forfeits:
            print(f"{row.player} forfeited {row.forfeits:,} games, which count as played.")
    print(f"{curves.games:,} games. {curves.folder} has {', '.join(FILES)}.")


def _budgets(text: str) -> list[float]:
    try:
        return [float(word) for word in text.split(",")]
    except ValueError:
        raise InputError(f"--budgets takes numbers, such as 1,4,16, not {quoted(text)}") from None
