"""The command that tunes a bot's settings by playing games."""

from dataclasses import asdict
from typing import Annotated

from bench.cli.common import BotSpec, GameSpec, Json, Seed, print_json, print_table
from bench.cli.progress import late_bar
from bench.cli.tournaments import Draw, MaxPlies, Resign, Scheduler, Workers, _option, referee_for

TUNE_HELP = "A setting to tune: repeat it for more. By default, all of alphabeta's constants."


def spsa(
    game: GameSpec,
    bot: BotSpec,
    tune: Annotated[list[str] | None, _option("NAME[=START,LOW,HIGH]", TUNE_HELP)] = None,
    games: Annotated[int, _option("N", "How many games to play.")] = 2000,
    rate: Annotated[float, _option("R", "The last step, as a part of the nudge.")] = 0.02,
    resign: Resign = None,
    draw: Draw = None,
    max_plies: MaxPlies = 2000,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Annotated[str | None, _option("DIR", "The run's folder. By default under runs/.")] = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Tune a bot's numeric settings by self-play, with SPSA. The same command resumes it."""
    from bench.jobs.pool import make_pool
    from bench.spsa.run import run_spsa
    from bench.spsa.settings import Spsa

    settings = Spsa(game, bot, tune or (), games, rate, seed, referee_for(resign, draw, max_plies))
    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as opened:

        def show(played: int) -> None:
            bar = opened(total=games, initial=played, unit="game")
            bar.update(played - bar.n)

        tuned = run_spsa(settings, out, pool, show)
    if json:
        return print_json(asdict(tuned))
    rows = [(name, tuned.start[name], value) for name, value in tuned.values.items()]
    print_table(("setting", "start", "tuned"), rows)
    print(f"\n{tuned.bot}\n\nThe values are noisy: test this bot against the old one with --sprt.")
