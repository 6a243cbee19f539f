"""The command that solves endings."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.common import GameSpec, Json, Position, print_json, print_table
from bench.cli.progress import late_bar
from bench.games import make_game

if TYPE_CHECKING:
    from tqdm import tqdm

    from bench.endings import Solution
    from search.solver.probe import Answer
    from search.solver.tablebase import Progress

_COUNTS = ("positions", "wins", "draws", "losses", "longest_win", "longest_loss")


def solve(
    game: GameSpec,
    material: Annotated[
        str | None,
        typer.Argument(
            metavar="MATERIAL",
            help="White's letters, v and Black's: KQvK, RLvR, T*VvS*U. A position implies it.",
        ),
    ] = None,
    position: Position = None,
    against: Annotated[
        str | None, typer.Option(metavar="GAME", help="Show what has another value in this game.")
    ] = None,
    examples: Annotated[int, typer.Option(help="Examples of each kind of change.")] = 1,
    out: Annotated[
        Path | None, typer.Option(help="A CSV file for every position that changes.")
    ] = None,
    json: Json = False,
) -> None:
    """Solve an ending exactly: five pieces without pawns, or more on a small board."""
    from bench import endings

    with late_bar() as bar:
        progress = partial(_show_tables, bar)
        solution = endings.solve(
            game, material, position, against=against, examples=examples, out=out, progress=progress
        )
    if json:
        fields = asdict(solution)
        answer = fields.pop("answer") or {}
        return print_json({**fields, **answer})
    _print_counts(solution)
    if solution.answer:
        print(f"\n{_diagram(solution.game, solution.answer)}\n")
        _print_answer(solution.game, solution.answer)
    if solution.against:
        _print_changes(solution, solution.against)


def _print_counts(solution: Solution) -> None:
    remark = f", with {solution.remark}" if solution.remark else ""
    print(f"{solution.material} in {solution.game}{remark}. Lengths are in plies.\n")
    rows = []
    for name, counts in (("White", solution.white_to_move), ("Black", solution.black_to_move)):
        numbers = (getattr(counts, field) for field in _COUNTS)
        rows.append([name, *("-" if number is None else f"{number:,}" for number in numbers)])
    print_table(["to move", *(field.replace("_", " ") for field in _COUNTS)], rows)
    if solution.longest_position:
        print(f"\nLongest: {solution.longest_position}")


def _print_changes(solution: Solution, against: str) -> None:
    if not solution.changes:
        return print(f"\nEvery position has the same value in {against}.")
    print(f"\nPositions with another value in {against}:\n")
    print_table(
        ("to move", solution.game, against, "positions"),
        ((c.to_move.title(), c.value, c.against, f"{c.positions:,}") for c in solution.changes),
        text=3,
    )
    if any("none" in (change.value, change.against) for change in solution.changes):
        print("\nnone: not counted in that game, since the side to move could take a royal piece.")
    for change in solution.changes:
        for example in change.examples:
            pairs = (solution.game, example.game), (against, example.against)
            answers = [(spec, answer) for spec, answer in pairs if answer]
            print(f"\n{change.to_move.title()} to move: {change.value}, against {change.against}")
            print(f"\n{_diagram(*answers[0])}\n")
            for spec, answer in answers:
                _print_answer(spec, answer)


def _diagram(spec: str, answer: Answer) -> str:
    game = make_game(spec)
    return game.draw(game.read_position(answer.position, trusted=True), "board")


def _print_answer(spec: str, answer: Answer) -> None:
    verdict = f"a {answer.value} for the side to move"
    if answer.best is None:
        verdict = f"the game is over, {verdict}"
    elif answer.win_in is None:
        verdict = f"a draw, by {answer.best}"
    else:
        length = f"{abs(answer.win_in)} {'ply' if abs(answer.win_in) == 1 else 'plies'}"
        verdict += f" in {length}, by {' '.join(answer.pv)}"
    print(answer.position)
    print(
        textwrap.fill(f"  {spec}: {verdict}", 88, subsequent_indent="    ", break_on_hyphens=False)
    )


def _show_tables(open_bar: Callable[..., tqdm], progress: Progress) -> None:
    bar = open_bar(unit=" entries", unit_scale=True, leave=False)
    if progress.done < bar.n:  # the other game's tables
        bar.reset()
    bar.total = progress.total
    bar.set_description(progress.table, refresh=False)
    bar.update(progress.done - bar.n)
