"""The command that compares two games."""

from __future__ import annotations

import shlex
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.cli.common import GameSpec, Json, Seed, print_json
from bench.games import make_game, mutator_names
from search.inputs.errors import InputError

if TYPE_CHECKING:
    from bench.comparison.compare import Comparison, Difference, MutatorRow

WIDTH = 96
_CAUTION = "This is a search, not a proof: a difference may lie beyond it."


def compare(
    first: GameSpec,
    second: GameSpec,
    mutators: Annotated[
        str | None, typer.Option(help="Add each in turn to both games: all, or a list with commas.")
    ] = None,
    depth: Annotated[int, typer.Option(help="Plies to which every line is walked.")] = 4,
    positions: Annotated[
        int | None,
        typer.Option(help="Positions to check beyond that: 10 million, or 2 million a mutator."),
    ] = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Find where two games differ, with a short witness of each cause."""
    from tqdm import tqdm

    from bench.comparison import compare as comparing

    games = make_game(first), make_game(second)
    names = None if mutators is None else _names(mutators)
    if positions is None:
        positions = comparing.POSITIONS if mutators is None else comparing.POSITIONS_PER_MUTATOR
    runs = 1 if mutators is None else 1 + len(names or mutator_names())
    total = max(positions, 0) * runs
    with tqdm(total=total, unit=" positions", unit_scale=True, disable=None, leave=False) as bar:
        if mutators is None:
            found = comparing.compare(*games, depth, positions, seed, bar.update)
        else:
            rows = comparing.compare_mutators(*games, names, depth, positions, seed, bar.update)
    if mutators is None:
        return print_json(_comparison_json(found)) if json else _print_comparison(found)
    specs = [game.spec for game in games]
    return print_json({"games": specs, **_table_json(rows)}) if json else _print_table(specs, rows)


def _names(text: str) -> list[str] | None:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise InputError("--mutators takes `all`, or mutators with commas between them")
    return None if text.strip().lower() == "all" else names


def _comparison_json(found: Comparison) -> dict[str, Any]:
    fields = asdict(found)
    for difference in fields["differences"]:
        if difference["position"] is None:
            del difference["position"]
        elif not difference["moves"]:
            del difference["moves"]
    return {**fields, "positions_checked": found.positions_checked}


def _table_json(rows: list[MutatorRow]) -> dict[str, Any]:
    table = [
        {
            "mutator": row.mutator,
            "same": not row.comparison.differences if row.comparison else None,
            "refusal": row.refusal,
            "differences": [],
            "positions_checked": 0,
            **(_comparison_json(row.comparison) if row.comparison else {}),
        }
        for row in rows
    ]
    return {
        "mutators": table,
        "differences": [
            {"mutator": row["mutator"], **item} for row in table for item in row["differences"]
        ],
        "positions_checked": sum(row["positions_checked"] for row in table),
    }


def _print_comparison(found: Comparison) -> None:
    for number, difference in enumerate(found.differences, 1):
        print(_wrapped(f"{number}. {difference.kind}: ", difference.explanation, 3), end="\n\n")
        print(textwrap.indent(_side_by_side(found.games, difference.boards), "   "), end="\n\n")
        print(f"   {_length(difference)}")
        for game in found.games:
            print(f"   {_show_command(game, difference)}")
        print()
    count = len(found.differences)
    summary = (
        f"Found {count or 'no'} difference{'s' * (count > 1)} between {' and '.join(found.games)}"
        f" in {found.positions_checked:,} positions: all {found.exhaustive:,} within {found.depth}"
        f" plies of the start, {found.in_random_games:,} in random games and"
        f" {found.from_generated:,} from generated positions. {_CAUTION}"
    )
    print(_wrapped("", summary, 0))


def _print_table(games: list[str], rows: list[MutatorRow]) -> None:
    width = max(len(row.mutator) for row in rows) + 2
    print(f"{'mutator':<{width}}{'verdict':<11}why")
    for row in rows:
        verdict, reasons = _verdict(row)
        for index, reason in enumerate(reasons):
            head = "" if index else f"{row.mutator:<{width}}{verdict}"
            print(_wrapped(f"{head:<{width + 11}}", reason, width + 11 + 2 * (len(reasons) > 1)))
    example = shlex.join(f"{game}+{rows[0].mutator}" for game in games)
    print(f"\n{_CAUTION}\nFor a row's witnesses: rexlab compare {example}")


def _verdict(row: MutatorRow) -> tuple[str, list[str]]:
    if row.comparison is None:
        return "refused", [f"{row.refusal}."]
    differences = row.comparison.differences
    if not differences:
        return "the same", [f"No difference in {row.comparison.positions_checked:,} positions."]
    # The row names the mutator, so the sentences need not.
    own = [
        item.explanation.replace(f"+{row.mutator}", "")
        for item in differences
        if not item.inherited
    ]
    if not own:
        return "different", ["Only as the games differ without it."]
    return "different", own if len(own) == 1 else [f"- {reason}" for reason in own]


def _length(difference: Difference) -> str:
    plies = len(difference.moves)
    source = "the start" if difference.position is None else "a generated position"
    least = ", and no witness is shorter" if difference.least else ""
    return f"{plies} {'ply' if plies == 1 else 'plies'} from {source}{least}:"


def _show_command(game: str, difference: Difference) -> str:
    words = ["rexlab", "show", game]
    if difference.position is not None:
        words += ["--position", difference.position]
    if difference.moves:
        words += ["--moves", " ".join(difference.moves)]
    return shlex.join(words)


def _side_by_side(titles: tuple[str, ...], boards: tuple[str, ...]) -> str:
    left, right = (
        [title, *board.splitlines()] for title, board in zip(titles, boards, strict=True)
    )
    width = max(map(len, left)) + 6
    return "\n".join(f"{one:<{width}}{other}" for one, other in zip(left, right, strict=True))


def _wrapped(head: str, text: str, indent: int) -> str:
    return textwrap.fill(
        text,
        max(WIDTH, indent + 50),
        initial_indent=head,
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
        break_long_words=False,
    )
