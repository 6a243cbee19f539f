"""Exhibits as SVG. Each is narrow enough for a phone, and series differ in shape as in colour."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from search.game.board import FILE_LETTERS
from search.study.estimates import SHARE, Estimate
from search.study.exhibits import Dots, Lines, Maps

INK, FAINT = "#22262b", "#e4e6e9"
# A grey for the control, and then the palette of Okabe and Ito.
COLOURS = ("#555b63", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = "osD^vPX"
WIDTH = 4.7  # inches
LABEL_WIDTH = 22  # characters
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rexlab",
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#9aa0a6",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": INK,
    "ytick.color": INK,
    "legend.frameon": False,
}
_PERCENT = FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}%")
_FONTS = "system-ui, 'Helvetica Neue', Arial, 'DejaVu Sans'"


def plot(exhibit: Dots | Lines | Maps, games: Sequence[str]) -> str:
    """A game has the colour of its place in `games`, in every plot."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        if isinstance(exhibit, Maps):
            figure = _maps(exhibit)
        else:
            figure = _dots(exhibit, games) if isinstance(exhibit, Dots) else _lines(exhibit, games)
        text = io.StringIO()
        metadata = {"Title": exhibit.title, "Date": None, "Creator": None}
        figure.savefig(text, format="svg", metadata=metadata)
    return text.getvalue().replace("'DejaVu Sans'", _FONTS)


def _style(name: str, names: Iterable[str], games: Sequence[str]) -> dict[str, Any]:
    """Series that are not games are a pair: the thing itself, and in grey what it is set beside."""
    place = games.index(name) if name in games else (1, 0, 2, 3)[list(names).index(name)]
    return {"color": COLOURS[place], "marker": MARKERS[place], "label": textwrap.shorten(name, 44)}


def _columns(points: Iterable[Estimate]) -> np.ndarray:
    return np.array([(point.value, *point.interval) for point in points]).reshape(-1, 3).T


def _finish(
    figure: Figure, axis: Any, points: list[Estimate], names: list[str], shown: str
) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if points[0].unit == SHARE:
        axis.set_major_formatter(_PERCENT)
    axis.grid(True)
    figure.supxlabel(f"{shown} are 95% intervals.", x=0.99, ha="right", size=8, color=COLOURS[0])
    if len(names) > 1:
        columns = max(1, min(len(names), 48 // (6 + max(map(len, names)))))
        figure.legend(loc="outside upper left", ncols=columns, handletextpad=0.3, borderpad=0)


def _dots(exhibit: Dots, games: Sequence[str]) -> Figure:
    series = {
        name: {label: point for label, point in points.items() if point.known}
        for name, points in exhibit.series.items()
    }
    labels = list(dict.fromkeys(label for points in series.values() for label in points))
    sharing = {label: [name for name in series if label in series[name]] for label in labels}
    row_height = 0.2 + 0.09 * max(map(len, sharing.values()))
    figure = Figure((WIDTH, 1.2 + row_height * max(len(labels), 2.5)), layout="constrained")
    axes = figure.subplots()
    for name, points in series.items():
        value, low, high = _columns(points.values())
        rows = [
            labels.index(label) + 0.7 * ((names.index(name) + 0.5) / len(names) - 0.5)
            for label in points
            for names in [sharing[label]]
        ]
        style = _style(name, series, games)
        axes.hlines(rows, low, high, color=style["color"], linewidth=1.6)
        axes.plot(value, rows, linestyle="none", markersize=5, clip_on=False, **style)
    for row in range(0, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f5f6f7", zorder=0, linewidth=0)
    if exhibit.reference is not None:
        axes.axvline(exhibit.reference, color=INK, linewidth=0.8, linestyle="--", zorder=1)
    elif axes.dataLim.x0 >= 0:
        axes.set_xlim(left=0)
    axes.set_yticks(range(len(labels)), [textwrap.fill(label, LABEL_WIDTH) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.set_xlabel(textwrap.fill(exhibit.axis, 38))
    axes.set_ylabel(exhibit.heading)
    known = [point for points in series.values() for point in points.values()]
    _finish(figure, axes.xaxis, known, list(series), "Bars")
    return figure


def _lines(exhibit: Lines, games: Sequence[str]) -> Figure:
    figure = Figure((WIDTH, 3.4), layout="constrained")
    axes, known = figure.subplots(), list[Estimate]()
    for name, all_points in exhibit.series.items():
        points = {x: point for x, point in all_points.items() if point.known}
        known += points.values()
        (value, low, high), style = _columns(points.values()), _style(name, exhibit.series, games)
        axes.fill_between(list(points), low, high, color=style["color"], alpha=0.14, linewidth=0)
        every = 1 + len(points) // 11
        axes.plot(list(points), value, markersize=4.5, linewidth=1.6, markevery=every, **style)
    if exhibit.doubling:
        ticks = sorted({x for points in exhibit.series.values() for x in points})
        axes.set_xscale("log", base=2)
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
    if exhibit.reference is None:
        axes.set_ylim(bottom=0)
    else:
        axes.axhline(exhibit.reference, color=INK, linewidth=0.8, linestyle="--", zorder=1)
    axes.set(xlabel=exhibit.heading, ylabel=exhibit.axis)
    _finish(figure, axes.yaxis, known, list(exhibit.series), "Bands")
    return figure


def _maps(exhibit: Maps) -> Figure:
    files, ranks = exhibit.size
    grids = {n: _columns(b)[0].reshape(-1, exhibit.size.step) for n, b in exhibit.boards.items()}
    boards = {name: squares[:ranks, :files] for name, squares in grids.items()}
    shares = next(iter(exhibit.boards.values()))[0].unit == SHARE
    rows = -(-len(boards) // 3)
    figure = Figure((WIDTH, 0.7 + 1.7 * rows), layout="constrained")
    grid = figure.subplots(rows, 3, squeeze=False)
    top = np.nanpercentile(np.abs(list(boards.values())), 99)
    colours, bottom = ("cividis", 0) if shares else ("RdBu", -top)
    for axes in grid.flat[len(boards) :]:
        axes.remove()
    for axes, (name, board) in zip(grid.flat, boards.items(), strict=False):
        image = axes.imshow(
            board, colours, vmin=bottom, vmax=top, origin="lower", interpolation="none"
        )
        axes.set_title(name, fontsize=9.5, pad=3)
        axes.set_xticks(range(files), FILE_LETTERS[:files])
        axes.set_yticks(range(ranks), [str(rank + 1) for rank in range(ranks)])
        axes.set_facecolor("#b9bdc2")
        axes.tick_params(length=0, labelsize=7, pad=2)
        axes.spines[:].set_visible(False)
    figure.colorbar(
        image,
        ax=list(grid.flat[: len(boards)]),
        location="bottom",
        aspect=40,
        extend="max" if shares else "both",
        label=exhibit.axis,
        format=_PERCENT if shares else None,
    )
    return figure
