"""The command that measures the games beside their peers."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.common import Json, Position, print_json, print_table
from bench.games import GAMES

if TYPE_CHECKING:
    from bench.profiling.results import Change, Part, Profile

TASKS_HELP = "Such as perft,alphabeta,mcts-random. By default all: see docs/profiling.md."


def profile(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default the plain games.")
    ] = None,
    tasks: Annotated[str | None, typer.Option(help=TASKS_HELP)] = None,
    peers: Annotated[
        str | None, typer.Option(help="Such as stockfish,openspiel, or none. By default all.")
    ] = None,
    repeats: Annotated[int, typer.Option(help="Rounds of every measure.")] = 5,
    seconds: Annotated[float, typer.Option(help="For one measure in one round.")] = 0.3,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the profile.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with a saved profile.")
    ] = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a .png, .svg or .pdf.")
    ] = None,
    position: Position = None,
    breakdown: Annotated[
        bool, typer.Option("--breakdown", help="Also say where each task's time goes.")
    ] = False,
    json: Json = False,
) -> None:
    """Measure speed, compile time and memory, beside each peer that is installed."""
    from tqdm import tqdm

    from bench.formats.output import Output
    from bench.profiling import results, run

    before = results.read_profile(baseline) if baseline else None
    for path in filter(None, (out, chart)):
        Output(path, inputs=(baseline, *(games or ())))
    if chart:
        from bench.profiling.chart import chart_format, draw_profile

        chart_format(chart)
    with tqdm(total=1, disable=None, bar_format="{l_bar}{bar}| {elapsed}", leave=False) as bar:
        found = run.profile(
            games or GAMES, _names(tasks), repeats, seconds, _names(peers),
            lambda done: bar.update(done - bar.n), position, breakdown,
        )  # fmt: skip
    if out:
        found.save(out)
    if chart:
        draw_profile(found, chart)
    changes = found.changes(before) if before else []
    if json:
        return print_json({**found.to_json(), "changes": [asdict(change) for change in changes]})
    _print(found, changes)
    if before:
        _print_caveats(found, before, changes)


def _names(text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [name for name in text.split(",") if name.strip().lower() not in ("", "none")]


def _print(found: Profile, changes: list[Change]) -> None:
    ratios = {(ratio.game, ratio.task, ratio.peer): ratio for ratio in found.ratios()}
    changed = {(change.game, change.task, change.engine): change for change in changes}
    header = ["task", "engine", "median", "spread", "ours ÷ peer", "by position"]
    for game in dict.fromkeys(row.game for row in found.rows):
        lines, rows = [], [row for row in found.rows if row.game == game]
        for row in rows:
            key = game, row.task, row.engine
            ratio, change = ratios.get(key), changed.get(key)
            spread = f"{row.spread:.0%}" if len(row.rounds) > 1 else ""
            line = ["" if ratio else row.task, row.engine, _figure(row.median, row.unit), spread]
            line.append(f"{_short(ratio.ratio)}×" if ratio else "")
            line.append(" ".join(map(_short, ratio.positions.values())) if ratio else "")
            if change:
                line.append(f"{'' if change.clear else '? '}{change.ratio - 1:+.1%}")
            lines.append(line)
        print(f"{game}\n")
        print_table(header + ["since baseline"] * bool(changes), lines, text=2)
        print("", *dict.fromkeys(f"{row.note}." for row in rows if row.note), "", sep="\n")
        _print_parts([part for part in found.parts if part.game == game])
    print("{processor}, {cores} cores.".format_map(found.machine))
    for peer, reason in found.skipped.items():
        print(f"Skipped {peer}: {reason}")


def _print_parts(parts: list[Part]) -> None:
    """A column for each task. A part that has pieces is shown with their sum."""
    if not parts:
        return
    samples, groups = Counter[str](), dict[str, dict[str, dict[str, float]]]()
    for part in parts:
        group, _, piece = part.part.partition(": ")
        samples[part.task] += part.samples
        for label in (group, f"  {piece}") if piece else (group,):
            shares = groups.setdefault(group, {}).setdefault(label, {})
            shares[part.task] = shares.get(part.task, 0) + part.share
    lines = [
        [label, *(f"{shares[task]:.1%}" if task in shares else "" for task in samples)]
        for labels in groups.values()
        for label, shares in labels.items()
    ]
    print_table(["share of the time", *samples], [*lines, ["samples", *samples.values()]])
    print()


def _print_caveats(found: Profile, before: Profile, changes: list[Change]) -> None:
    if not changes:
        print("The baseline has none of these games and tasks.")
    if not all(change.clear for change in changes):
        print("A change marked ? may be noise. More rounds on an idle machine tell more.")
    if before.machine != found.machine:
        print("The baseline is from another kind of machine.")
    if before.settings.get("seconds") != found.settings["seconds"]:
        print("The baseline was taken with other --seconds, so its trees may differ.")


def _short(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def _figure(number: float, unit: str) -> str:
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size and unit.endswith("/s"):
            return f"{_short(number / size)}{prefix} {unit}"
    return f"{_short(number)} {unit}"
