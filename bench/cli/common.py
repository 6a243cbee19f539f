"""The arguments and the output that several commands share."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.terminal.printable import printable
from search.inputs.arguments import MAX_SEED

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

GameSpec = Annotated[
    str,
    typer.Argument(metavar="GAME", help="Such as eeex, jurassic:V=W3, chess+atomic or mine.toml."),
]
BotSpec = Annotated[
    str, typer.Argument(metavar="BOT", help="Such as alphabeta:nodes=20000 or mcts:sims=2000.")
]
Position = Annotated[str | None, typer.Option(help="A position in the game's notation.")]
Moves = Annotated[str, typer.Option(help="Moves to play first, separated by spaces.")]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="The seed of everything random.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def reach(game: Game, position: str | None, moves: str, seed: int) -> State:
    """The state that `--position` and `--moves` describe."""
    return (game.start(seed) if position is None else game.parse(position)).play_all(moves)


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), allow_nan=False))


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], text: int = 1) -> None:
    """Print a table whose first `text` columns are aligned left, and the others right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, title in enumerate(header):
        justify: Any = "left" if column < text else "right"
        table.add_column(Text(printable(title)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200, color_system=None)
    with console.capture() as drawn:
        console.print(table)
    print(drawn.get(), end="")
