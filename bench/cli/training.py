"""The command that trains a network."""

from __future__ import annotations

import logging
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.common import GameSpec, Json, Seed, print_json, print_table
from bench.cli.progress import late_bar
from bench.cli.tournaments import Scheduler, Workers, _option
from bench.training.settings import Training

if TYPE_CHECKING:
    from bench.training.checkpoint import Generation, Match
    from bench.training.run import Progress, Trained

log = logging.getLogger("rexlab")

CURVE_WIDTH = 30  # characters
BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def train(
    game: GameSpec,
    out: Annotated[str, _option("FILE", "Where to write the network.")],
    minutes: Annotated[float, _option("M", "How long to train, in all.")] = Training.minutes,
    start: Annotated[
        str | None,
        _option("FILE", "A network, a game's name, tuned or rules. By default the game's best."),
    ] = None,
    nodes: Annotated[int, _option("N", "A move begins no depth past this.")] = Training.nodes,
    generations: Annotated[int | None, _option("N", "Stop after this many.")] = None,
    first_games: Annotated[
        int, _option("N", "The games of the first generation.")
    ] = Training.first_games,
    alone: Annotated[
        bool, typer.Option("--alone", help="Add to no linear score, even at first.")
    ] = False,
    hidden: Annotated[
        int | None, _option("N", "Fix the network's width. By default it grows with the data.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Learn a game's value and policy from its own self-play. The same command resumes it."""
    training = Training(game, minutes, start, nodes, generations, seed, first_games, alone, hidden)

    from bench.jobs.pool import make_pool
    from bench.training import run

    told: int | None = None
    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as opened:

        def show(progress: Progress) -> None:
            nonlocal told
            seconds = min(progress.seconds, 60 * minutes)
            bar = opened(total=60 * minutes, initial=seconds, bar_format=BAR)
            bar.set_postfix_str(f"{progress.doing}, {progress.positions:,} positions", False)
            bar.update(seconds - bar.n)
            if told is not None and len(progress.curve) > told:
                _tell(progress.curve[-1])
            told = len(progress.curve)

        trained = run.train(training, out, pool, show)
    print_json(asdict(trained)) if json else _print(trained)


def _elo(result: Match | Trained) -> str:
    low, high = ("?" if b is None else f"{b:+.0f}" for b in (result.elo_low, result.elo_high))
    return f"{result.elo:+.0f} ({low} to {high})"


def _tell(step: Generation) -> None:
    verdict = "kept" if step.kept else "not kept"
    facts = f"{step.positions:,} positions, {_elo(step.match)} Elo against the best so far"
    shape = f", as {step.hidden} units{'' if step.linear else ' alone'}" if step.trial else ""
    log.info("Generation %d%s: %s: %s.", step.number, shape, facts, verdict)


def _print(trained: Trained) -> None:
    rows, gained = [], 0.0
    most = sum(step.match.elo for step in trained.curve if step.kept) or 1
    for step in trained.curve:
        gained += step.match.elo * step.kept
        bar = ("#" * round(CURVE_WIDTH * gained / most)).ljust(CURVE_WIDTH, ".")
        losses = ("" if loss is None else f"{loss:.4g}" for loss in (step.loss, step.policy_loss))
        shape = f"{step.hidden}{' + linear' if step.linear else ''}"
        sizes = (step.number, f"{step.seconds / 60:.1f}", f"{step.positions:,}", shape)
        rows.append((*sizes, *losses, _elo(step.match), "yes" if step.kept else "no", bar))
    header = ("generation", "minutes", "positions", "hidden", "loss", "policy loss")
    print_table((*header, "Elo of its match", "kept", "learning curve"), rows, text=0)
    if trained.improved:
        print(
            f"\nAt equal time, the network scores {_elo(trained)} Elo against what it began from, "
            f"over {trained.match_games:,} games."
        )
    else:
        print("\nNo network has beaten the start, so the file evaluates as that does.")
        print("The same command with more --minutes goes on.")
    print(f"Use it as alphabeta:net={trained.out} or mcts:net={trained.out}")
