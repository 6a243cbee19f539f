"""The commands that tune the engine and serve it to other programs."""

from pathlib import Path
from typing import Annotated

import typer

from bench.cli.common import GameSpec, Json, Seed, print_json
from bench.games import CONTROL
from bench.tuning.settings import Tuning


def tune(
    game: GameSpec,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")],
    games: Annotated[int, typer.Option(help="Games of self-play in each round.")] = Tuning.games,
    rounds: Annotated[
        int, typer.Option(help="Each plays with the last one's weights.")
    ] = Tuning.rounds,
    nodes: Annotated[int, typer.Option(help="Nodes a move in the last round.")] = Tuning.nodes,
    start: Annotated[
        str | None, typer.Option(metavar="GAME", help="Refine the shipped weights of this game.")
    ] = None,
    workers: Annotated[int | None, typer.Option(help="By default one for each core.")] = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Fit evaluation weights to the outcomes of self-play."""
    from tqdm import tqdm

    from bench.formats.output import Output
    from bench.jobs.pool import make_pool
    from bench.tuning import tune as tuner

    tuning = Tuning(game, games, rounds, nodes, seed, start)
    output = Output(out, inputs=(game, start))
    with make_pool(workers) as pool, tqdm(total=games * rounds, unit="game", disable=None) as bar:
        tuned = tuner.tune(tuning, pool, bar.update)
    output.write(tuned.text().encode())
    if json:
        from json import loads

        return print_json({"out": str(output), **loads(tuned.text())})
    print(f"Fitted to {tuned.positions:,} positions, with a log loss of {tuned.log_loss:.4f}.")
    print(f"Use the weights as alphabeta:weights={output}")


def uci(game: GameSpec = CONTROL) -> None:
    """Speak UCI on standard input and output, for a chess GUI or a match runner."""
    from bench.uci.session import serve

    serve(game)
