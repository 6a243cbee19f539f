"""The command that measures what a game's pieces are worth."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from bench.cli.common import GameSpec, Json, Seed, print_json, print_table
from bench.cli.progress import late_bar
from bench.cli.tournaments import Scheduler, Workers, _option, show_games
from bench.values.settings import Valuing


def values(
    game: GameSpec,
    out: Annotated[str, _option("DIR", "The folder for the games and the table.")],
    bot: Annotated[
        str, typer.Option("--bot", metavar="BOT", help="Who plays both sides.")
    ] = Valuing.bot,
    games: Annotated[int, _option("N", "The games of each round.")] = Valuing.games,
    rounds: Annotated[int, _option("N", "The most rounds.")] = Valuing.rounds,
    training_games: Annotated[
        int, _option("N", "For a game that has no network of its own. 0 trains none.")
    ] = Valuing.training_games,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Measure each piece by matches between unequal armies. The same command resumes it."""
    settings = Valuing(game, bot, games, rounds, training_games, seed)
    from bench.jobs.pool import make_pool
    from bench.values.run import FILES, run_values

    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as bar:
        found = run_values(settings, out, pool, partial(show_games, bar))
    if json:
        return print_json(asdict(found))
    rows = (
        (p.letter, p.name, f"{p.pawns:.2f}", f"{p.pawns_low:.2f} to {p.pawns_high:.2f}")
        if p.pawns is not None
        else (p.letter, p.name, "n/a", "")
        for p in found.pieces
    )
    print_table(("letter", "piece", f"in {found.unit}s", "95% interval"), rows, text=2)
    print()
    if found.unit_worth is not None:
        print(f"One {found.unit} more changes a side's score by {found.unit_worth:+.1%}.")
    state = "The values have settled" if found.settled else "More --rounds would sharpen the values"
    print(f"{state}, after {found.games:,} games. {found.folder} has {', '.join(FILES)}.")
