"""The commands that play, rate and export tournaments."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.cli.common import GameSpec, Json, Seed, print_json
from bench.cli.progress import late_bar
from bench.cli.standings import print_estimate, report
from bench.stats.sprt import Sprt
from search.inputs.errors import InputError, quoted

if TYPE_CHECKING:
    from tqdm import tqdm

    from bench.tournament.run import Progress
    from bench.tournament.settings import Referee

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 20_000


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


Bounds = Annotated[str | None, _option("ELO0,ELO1", "Test whether the first bot leads by ELO1.")]
Model = Annotated[str, typer.Option(help="The SPRT's Elo: normalized or logistic.")]
Alpha = Annotated[float, typer.Option(help="The SPRT's chance of accepting H1 wrongly.")]
Beta = Annotated[float, typer.Option(help="The SPRT's chance of accepting H0 wrongly.")]
Anchor = Annotated[str | None, _option("NAME", "The bot rated 0. By default the last.")]
Workers = Annotated[int | None, _option("N", "Local workers. By default one for each core.")]
Scheduler = Annotated[str | None, _option("ADDRESS", "Play on this Dask scheduler's workers.")]
Openings = Annotated[str | None, _option("FILE", "A book. By default, random openings.")]
OpeningPlies = Annotated[
    int | None, _option("N", "The plies of a random opening, or the most from a book.")
]
MaxPlies = Annotated[int, _option("N", "A game this long is drawn.")]
Resign = Annotated[
    str | None, _option("SCORE,MOVES", "Adjudicate a win that both bots see, such as 600,3.")
]
Draw = Annotated[
    str | None, _option("SCORE,MOVES,AFTER", "Adjudicate a level game, such as 10,8,40.")
]


def referee_for(
    resign: str | None, draw: str | None, max_plies: int, time_margin: float = 0.0
) -> Referee:
    from bench.tournament.settings import DrawRule, Referee, ResignRule

    return Referee(
        None if resign is None else ResignRule(*_numbers("--resign", resign, "600,3", int)),
        None if draw is None else DrawRule(*_numbers("--draw", draw, "10,8,40", int)),
        max_plies,
        time_margin,
    )


def tournament(
    game: GameSpec,
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help="Two or more bots.")],
    games: Annotated[
        int | None,
        _option(
            "N", f"For each pair of bots: {DEFAULT_GAMES}, or {DEFAULT_SPRT_GAMES} with --sprt."
        ),
    ] = None,
    openings: Openings = None,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Shuffle the book.")] = False,
    opening_plies: OpeningPlies = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Only the first bot meets the others.")
    ] = False,
    sprt: Bounds = None,
    model: Model = "normalized",
    alpha: Alpha = 0.05,
    beta: Beta = 0.05,
    resign: Resign = None,
    draw: Draw = None,
    max_plies: MaxPlies = 2000,
    time_margin: Annotated[float, _option("SECONDS", "How far a clock may be overrun.")] = 0.0,
    anchor: Anchor = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Annotated[str | None, _option("DIR", "The run's folder. By default under runs/.")] = None,
    seed: Seed = 0,
    json: Json = False,
    random_plies: Annotated[int, _option("N", "Random plies after each line of the book.")] = 0,
) -> None:
    """Play a round robin or a gauntlet, and rate the bots. The same command resumes it."""
    from bench.jobs.pool import make_pool
    from bench.tournament.run import run_tournament
    from bench.tournament.settings import Tournament

    referee = referee_for(resign, draw, max_plies, time_margin)
    test = _sprt(sprt, model, alpha, beta)
    if games is None:
        games = DEFAULT_SPRT_GAMES if test else DEFAULT_GAMES
    settings = Tournament(
        game, bots, games, seed, openings, shuffle, opening_plies, gauntlet, test, referee,
        random_plies=random_plies,
    )  # fmt: skip
    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as bar:
        results = run_tournament(settings, out, pool, anchor, partial(show_games, bar))
    report(results, json)


def rate(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Runs' folders, or PGN files.")
    ] = None,
    pentanomial: Annotated[
        str | None, _option("A,B,C,D,E", "Pairs in which the first bot scored 0, ½, 1, 1½, 2.")
    ] = None,
    sprt: Bounds = None,
    model: Model = "normalized",
    alpha: Alpha = 0.05,
    beta: Beta = 0.05,
    anchor: Anchor = None,
    json: Json = False,
) -> None:
    """Rate stored runs, PGN files, or the counts of a match."""
    test = _sprt(sprt, model, alpha, beta)
    if bool(files) == (pentanomial is not None):
        raise InputError("rate takes either files or --pentanomial A,B,C,D,E")
    if pentanomial is None:
        from bench.tournament.rate import rate as rate_files

        return report(rate_files(files or (), anchor, test), json)
    from bench.stats.elo import estimate

    found = estimate(_numbers("--pentanomial", pentanomial, "3,20,51,24,2", int), test)
    if json:
        return print_json(asdict(found))
    print_estimate(found, test)


def export(
    runs: Annotated[
        list[str], typer.Argument(metavar="RUN...", help="Runs' folders, or their games.jsonl.")
    ],
    out: Annotated[str, _option("FILE", "The file to write: NAME.pgn or NAME.csv.")],
    table: Annotated[
        str, typer.Option(help="A CSV's rows: games, moves, standings or pairs.")
    ] = "games",
    json: Json = False,
) -> None:
    """Write runs' games as PGN, or a table of them as CSV."""
    from bench.tournament.export import export_run

    count = export_run(runs, out, table)
    if json:
        return print_json({"file": out, table: count})
    print(f"Wrote {count:,} {table} to {out}")


def _sprt(bounds: str | None, model: str, alpha: float, beta: float) -> Sprt | None:
    elo0, elo1 = (0.0, 1.0) if bounds is None else _numbers("--sprt", bounds, "0,5", float)
    test = Sprt(elo0, elo1, model.lower(), alpha, beta)  # refuses a bad model, bounds or not
    return None if bounds is None else test


def _numbers(flag: str, text: str, example: str, kind: Callable[[str], Any]) -> list[Any]:
    count = example.count(",") + 1
    try:
        numbers = [kind(word) for word in re.split(r"\s*,\s*|\s+", text.strip("[]() "))]
    except ValueError:
        numbers = []
    if len(numbers) != count:
        what = "whole numbers" if kind is int else "numbers"
        raise InputError(f"{flag} takes {count} {what}, such as {example}, not {quoted(text)}")
    return numbers


def show_games(open_bar: Callable[..., tqdm], progress: Progress) -> None:
    bar = open_bar(initial=progress.games, total=progress.total, unit="game")
    if progress.llr is not None:
        bar.set_postfix_str(f"LLR {progress.llr:.2f}", refresh=False)
    bar.update(progress.games - bar.n)
