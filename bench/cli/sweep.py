"""The command that tries many values of a game's options or a bot's settings."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

from bench.cli.common import BotSpec, GameSpec, Json, Seed, print_json, print_table
from bench.cli.progress import late_bar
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


def sweep(
    game: GameSpec,
    bot: BotSpec,
    out: Annotated[str, _option("DIR", "The folder for the games, the table and the plot.")],
    against: Annotated[
        str | None, _option("BOT", "Rate the bot against this one. Without it, measure the game.")
    ] = None,
    games: Annotated[int, _option("N", "The games of each match.")] = 200,
    aim: Annotated[
        str | None, _option("AIMS", "What to look for, as in draw_rate<0.35,length=60..120.")
    ] = None,
    training_games: Annotated[
        int | None, _option("N", "For a game that has no network of its own. 0 trains none.")
    ] = None,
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
    """Play every combination of the values in {a;b;c}. The same command resumes it."""
    from bench.jobs.pool import make_pool
    from bench.sweep.results import FILES
    from bench.sweep.run import run_sweep
    from bench.sweep.settings import Sweep

    referee = referee_for(resign, draw, max_plies)
    settings = Sweep(
        game, bot, against, games, seed, openings, opening_plies, referee, aim, training_games
    )
    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as bar:
        swept = run_sweep(settings, out, pool, partial(show_games, bar))
    if json:
        return print_json(asdict(swept))
    print_table(*swept.table(), text=len(swept.rows[0]["settings"]))
    print(f"\nThe ranges are 95% intervals. {swept.folder} has {', '.join(FILES)}.")
