"""The commands that put games before a person."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from bench.cli.common import BotSpec, GameSpec, Json, Moves, Position, print_json
from search.inputs.arguments import MAX_SEED

GamesFile = Annotated[
    str, typer.Argument(metavar="FILE", help="A run's folder, a file of its games, or PGN.")
]
Index = Annotated[
    str | None, typer.Option(help="Only these games, counted from 0, such as 7,20-29,500-.")
]
OtherGame = Annotated[str | None, typer.Option(help="The game, in place of the file's own.")]


def view(
    file: GamesFile,
    out: Annotated[str, typer.Option(metavar="PAGE", help="The .html file to write.")],
    index: Index = None,
    player: Annotated[str | None, typer.Option(help="Only the games of this player.")] = None,
    result: Annotated[str | None, typer.Option(help="Only 1-0, 0-1 or 1/2-1/2.")] = None,
    limit: Annotated[int, typer.Option(help="The most games to hold, up to 1,000.")] = 100,
    game: OtherGame = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    json: Json = False,
) -> None:
    """Write a page that replays stored games."""
    from bench.viewer import page

    written = page.view(
        file, out, index=index, player=player, result=result, limit=limit, game=game, title=title
    )
    if json:
        return print_json(asdict(written))
    print(f"Wrote {written.path}. {written.holds}")
    if len(written.indices) == limit < written.total:
        print("Choose others with --index, --player, --result or --limit.")


def serve(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="The game to open.")] = None,
    port: Annotated[int, typer.Option(metavar="N", help="With 0, any free port.")] = 8472,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Offer this bot too. Repeat it for more."),
    ] = None,
    run: Annotated[str | None, typer.Option(metavar="FILE", help="Offer these games.")] = None,
    openings: Annotated[str | None, typer.Option(metavar="DIR", help="An opening tree.")] = None,
    puzzles: Annotated[str | None, typer.Option(metavar="FILE", help="Puzzles, as EPD.")] = None,
    json: Json = False,
) -> None:
    """Play, analyse and solve puzzles on a board in the browser."""
    from bench.server.app import serve as run_server

    def announce(address: str) -> None:
        print_json({"address": address}) if json else print(f"The board is at {address}")
        sys.stdout.flush()

    run_server(
        game, port, bots=bot or (), run=run, openings=openings, puzzles=puzzles, announce=announce
    )


def play(
    game: GameSpec,
    bot: BotSpec,
    side: Annotated[str, typer.Option(help="Yours: white, black or random.")] = "white",
    position: Position = None,
    moves: Moves = "",
    draft: Annotated[
        bool, typer.Option(help="Take part in a game's draft, or have it dealt from the seed.")
    ] = True,
    adviser: Annotated[
        str, typer.Option(metavar="BOT", help="The bot that gives hints.")
    ] = "alphabeta:nodes=200000",
    out: Annotated[str | None, typer.Option(help="A PGN file to add the game to.")] = None,
    seed: Annotated[
        int | None,
        typer.Option(min=0, max=MAX_SEED, help="The seed of everything random. New each time."),
    ] = None,
    json: Json = False,
) -> None:
    """Play against a bot in the terminal."""
    from bench.terminal import play as terminal

    record = terminal.play(
        game,
        bot,
        side=side,
        position=position,
        moves=moves,
        draft=draft,
        adviser=adviser,
        seed=seed,
        out=out,
        output=sys.stderr if json else None,
    )
    if json:
        fields = ("game", "white", "black", "start", "moves", "result", "reason")
        found = {name: getattr(record, name, None) for name in fields}
        unfinished = found["result"] == terminal.UNFINISHED
        print_json(found | {"result": None, "reason": None} if unfinished else found)
