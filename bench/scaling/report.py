"""A scaling run's files: its figures as JSON and CSV, and its curves as a plot."""

from __future__ import annotations

import io
from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bench.formats.output import write_result
from bench.scaling.results import Curves, Point
from bench.tournament.export import csv_table

FORMAT = 1
FILES = ("scaling.json", "scaling.csv", "scaling.svg")
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "osD^v"


def save(curves: Curves) -> None:
    for name, content in zip(FILES, (_json, _csv, _plot), strict=True):
        write_result(Path(curves.folder), name, content(curves))


def _json(curves: Curves) -> bytes:
    figures = {key: value for key, value in asdict(curves).items() if key != "folder"}
    return msgspec.json.format(msgspec.json.encode({"format": FORMAT, **figures}))


def _csv(curves: Curves) -> bytes:
    return csv_table([[each.name for each in fields(Point)], *map(astuple, curves.rows)])


def _plot(curves: Curves) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4.6), layout="constrained")
    axes, slopes = figure.subplots(), {slope.bot: slope for slope in curves.slopes}
    timed = [row for row in curves.rows if row.seconds]
    drawn: dict[str, Any] = {}
    for place, bot in enumerate(dict.fromkeys(row.bot for row in timed)):
        rows = [
            (row.seconds, row.elo, row.elo_low, row.elo_high) for row in timed if row.bot == bot
        ]
        seconds, elo, low, high = np.array(rows).T
        times, colour, label = 1000 * seconds, _COLOURS[place % len(_COLOURS)], bot
        bars = np.nan_to_num([elo - low, high - elo], posinf=0)
        marker = _MARKERS[place % len(_MARKERS)]
        dots = axes.errorbar(times, elo, bars, fmt=marker, color=colour, elinewidth=1)
        if slope := slopes.get(bot):
            doublings = np.log2(times) - np.log2(times).mean()
            axes.plot(times, elo.mean() + slope.elo_per_doubling * doublings, color=colour)
            label += f": {slope.elo_per_doubling:+.0f} Elo a doubling"
        drawn[label] = dots
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="measured time for a move, ms", ylabel="Elo, with 95% intervals")
    axes.set_title(curves.game, parse_math=False, wrap=True)
    axes.grid(color="#e3e6e9")
    axes.spines[["top", "right"]].set_visible(False)
    legend = figure.legend([*drawn.values()], [*drawn], loc="outside lower center", frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    figure.savefig(picture := io.BytesIO(), format="svg")
    return picture.getvalue()
