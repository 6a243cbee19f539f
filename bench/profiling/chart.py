"""A profile as a picture: a panel for each task, and a bar for each game and engine."""

import math
import os
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, MaxNLocator

from bench.formats.output import GENERATOR, Output, is_our_picture
from bench.profiling.results import Profile, Row
from search.inputs.errors import InputError

FORMATS = ("png", "svg", "pdf")
COLUMNS = 3


def chart_format(path: Path) -> str:
    suffix = path.suffix[1:].lower()
    if suffix not in FORMATS:
        raise InputError(f"{path}: a chart's name must end in .png, .svg or .pdf")
    return suffix


def draw_profile(profile: Profile, name: str | os.PathLike[str]) -> None:
    """Bars are medians, and whiskers reach the slowest and the fastest round."""
    path = Path(os.path.expanduser(name))
    kind = chart_format(path)
    tasks = list(dict.fromkeys(row.task for row in profile.rows))
    engines = dict.fromkeys(row.engine for row in profile.rows)
    colours = {engine: f"C{index}" for index, engine in enumerate(engines)}
    columns = min(len(tasks), COLUMNS)
    lines = math.ceil(len(tasks) / columns)
    figure = Figure(figsize=(max(4.4 * columns, 6), 2.7 * lines + 0.8), layout="constrained")
    for index, task in enumerate(tasks, 1):
        rows = [row for row in profile.rows if row.task == task]
        _panel(figure.add_subplot(lines, columns, index), rows, colours)
    keys = [Patch(color=colour, label=engine) for engine, colour in colours.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=3 * columns, frameon=False)
    figure.suptitle("{processor}, {cores} cores".format_map(profile.machine), parse_math=False)
    with Output(path, replaces=is_our_picture).open() as file:
        figure.savefig(file, format=kind, dpi=130, metadata={"Creator": GENERATOR})


def _panel(axes: Axes, rows: list[Row], colours: dict[str, str]) -> None:
    games = list(dict.fromkeys(row.game for row in rows))
    thickness = 0.8 / len({row.engine for row in rows})
    for line, game in enumerate(games):
        bars = [row for row in rows if row.game == game]
        for index, row in enumerate(bars):
            place = line + (index - (len(bars) - 1) / 2) * thickness
            whiskers = [[row.median - min(row.rounds)], [max(row.rounds) - row.median]]
            axes.barh(place, row.median, thickness, xerr=whiskers, color=colours[row.engine])
    axes.set_yticks(range(len(games)), games, parse_math=False)
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.set_title(f"{rows[0].task} ({rows[0].unit})", loc="left", fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
