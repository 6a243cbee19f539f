"""The command that runs a study."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.common import Json, Seed, print_json
from bench.cli.progress import late_bar, log
from bench.cli.tournaments import Scheduler, Workers
from bench.games import CONTROL
from bench.study.settings import DEFAULT_BOT, DEFAULT_GAMES, Study

if TYPE_CHECKING:
    from tqdm import tqdm

    from bench.study.play.runner import Stage

TEXT_WIDTH = 100


def study(
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder of the report and games.")],
    games: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help=f"By default {' and '.join(DEFAULT_GAMES)}."),
    ] = None,
    against: Annotated[str, typer.Option(metavar="GAME", help="The control.")] = CONTROL,
    budget: Annotated[
        str,
        typer.Option(
            metavar="quick|full", help="About three minutes on two cores, or under an hour."
        ),
    ] = "quick",
    bot: Annotated[
        str, typer.Option("--bot", metavar="BOT", help="Who plays. The budget sets its nodes.")
    ] = DEFAULT_BOT,
    nodes: Annotated[
        int | None,
        typer.Option(metavar="N", help="For a move of the main games. Other strengths follow it."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Report how to play a game, and how it differs from chess, in DIR/report.html.

    The same command resumes it.
    """
    settings = Study(games or DEFAULT_GAMES, against, budget, bot, seed, nodes)
    from bench.jobs.pool import make_pool
    from bench.study.run import run_study

    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as bar:
        found = run_study(settings, out, pool, _show_stage(bar))
    if json:
        return print_json(found)
    width = min(shutil.get_terminal_size().columns, TEXT_WIDTH)
    for game, (overview, *sentences) in found["findings"].items():
        lessons = [lesson for lesson in found["lessons"] if lesson["game"] == game]
        if titles := [
            each["title"] + " (unconfirmed)" * (not each["confirmed"]) for each in lessons
        ]:
            _print_list(f"How to play {game}:", titles, width)
        _print_list(overview, sentences, width)
        if facts := found.get("facts", {}).get(game):
            _print_list(f"Other facts of {game}:", facts, width)
    if "players" in found:
        print(textwrap.fill(found["players"], width), end="\n\n")
    print(f"The report is {Path(out, 'report.html')}")


def _print_list(heading: str, sentences: list[str], width: int) -> None:
    print(textwrap.fill(heading, width))
    for sentence in sentences:
        print(textwrap.fill(sentence, width, initial_indent="  - ", subsequent_indent="    "))
    print()


def _show_stage(open_bar: Callable[..., tqdm]) -> Callable[[Stage], None]:
    """A bar for the part that is running on a terminal, and elsewhere a line for each part."""
    name = None

    def show(stage: Stage) -> None:
        nonlocal name
        bar = open_bar(leave=False)
        if stage.name != name:
            name = stage.name
            bar.reset(stage.total)
            bar.set_description(name)
            if bar.disable:
                log.info("%s (%s)", name, f"{stage.total:,}")
        bar.update(stage.done - bar.n)

    return show
