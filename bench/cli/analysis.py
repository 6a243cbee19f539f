"""The commands that look for mistakes, puzzles and openings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

import typer

from bench.cli.common import GameSpec, Json, Moves, Position, Seed, print_json, print_table
from bench.cli.positions import score_text
from bench.cli.progress import late_bar
from bench.cli.tournaments import Scheduler, Workers, _option
from bench.cli.viewing import GamesFile, Index, OtherGame

SHOWN_PLIES = 14


def _show(opened: Callable[..., Any], unit: str, done: int, total: int) -> None:
    bar = opened(total=total, unit=unit)
    bar.update(done - bar.n)


def annotate(
    file: GamesFile,
    bot: Annotated[str, _option("BOT", "The bot that judges.")] = "alphabeta:nodes=100000",
    out: Annotated[str | None, _option("FILE", "Write the games to a .jsonl or .pgn file.")] = None,
    least_loss: Annotated[float, _option("L", "What a mistake gives away. A win is 1.")] = 0.1,
    index: Index = None,
    limit: Annotated[int, _option("N", "The most games to annotate, up to 1,000.")] = 100,
    game: OtherGame = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Mark the mistakes in stored games or PGN, with the better line."""
    from bench.analysis.annotate import annotate as run
    from bench.jobs.pool import make_pool

    with make_pool(workers, scheduler) as pool, late_bar() as bar:
        found = run(
            file, bot, out, least_loss=least_loss, index=index, limit=limit, game=game, pool=pool,
            progress=partial(_show, bar, "game"),
        )  # fmt: skip
    marked = [(record, record.mistakes or []) for record in found.games]
    if json:
        games = [{"index": r.index, "mistakes": list(map(asdict, each))} for r, each in marked]
        return print_json({"games": games, "total": found.total, "out": found.out})
    rows = [
        (
            record.index,
            mistake.ply,
            mistake.move + mistake.sign,
            " ".join(mistake.line[:6]),
            f"{mistake.loss:.0%}",
        )
        for record, mistakes in marked
        for mistake in mistakes
    ]
    print_table(("game", "ply", "played", "better", "gave away"), rows, text=4)
    print(f"\nMistakes: {len(rows):,}, in {len(marked):,} of the file's {found.total:,} games.")
    if found.out:
        print(f"Wrote {found.out}, which `rexlab view` opens.")


def puzzles(
    game: GameSpec,
    count: Annotated[int, _option("N", "How many to find.")] = 10,
    source: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="Search these games, not new ones.")
    ] = None,
    out: Annotated[str | None, _option("FILE", "Write them to an .epd file.")] = None,
    length: Annotated[int, _option("N", "The most moves that the solver makes, up to 4.")] = 3,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Find positions with exactly one winning move at each of the solver's turns."""
    from bench.analysis.puzzles import puzzles as run
    from bench.jobs.pool import make_pool

    with make_pool(workers, scheduler) as pool, late_bar() as bar:
        shown = partial(_show, bar, "puzzle")
        found = run(game, count, source, out, moves=length, seed=seed, pool=pool, progress=shown)
    if json:
        return print_json({"puzzles": list(map(asdict, found))})
    rows = ((p.position, " ".join(p.solution), ", ".join(p.themes)) for p in found)
    print_table(("position", "solution", "themes"), rows, text=3)


def openings(
    game: GameSpec,
    position: Position = None,
    moves: Moves = "",
    out: Annotated[str | None, _option("DIR", "The tree's folder. By default under runs/.")] = None,
    positions: Annotated[int, _option("N", "How many to search. More deepens a tree.")] = 32,
    nodes: Annotated[int, _option("N", "For the search of each position.")] = 3_000_000,
    book: Annotated[str | None, _option("FILE", "Write the lines to a .pgn or .epd book.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Grow a tree of the best opening lines. The same command resumes it."""
    from bench.analysis.openings import openings as run
    from bench.jobs.pool import make_pool

    with make_pool(workers, scheduler) as pool, late_bar(resumes=True) as bar:
        found = run(
            game, position, moves, out, positions=positions, nodes=nodes, book=book, seed=seed,
            pool=pool, progress=partial(_show, bar, "position"),
        )  # fmt: skip
    if json:
        return print_json(asdict(found))
    rows = (
        (
            " ".join(move.pv[:SHOWN_PLIES]),
            score_text(move.score),
            move.games,
            *("" if rate is None else f"{rate:.0%}" for rate in (move.white_score, move.draw_rate)),
        )
        for move in found.moves
    )
    print_table(("line", "score", "games", "White's score", "draws"), rows)
    print(f"\n{found.folder} holds {found.positions:,} positions.")
    print(f"To deepen it, give --out {found.folder} and a larger --positions.")
