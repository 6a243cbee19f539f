"""A sweep's table: as text, JSON, CSV and a plot."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bench.formats.output import write_result
from bench.tournament.export import csv_table

FORMAT = 1
FILES = ("sweep.json", "sweep.csv", "sweep.svg")


class Column(NamedTuple):
    title: str
    scale: float = 1
    written: str = "{:.0f}"


MEASURES = {
    "elo": Column("Elo", written="{:+.0f}"),
    "white_score": Column("White's score, %", 100),
    "draw_rate": Column("draws, %", 100),
    "length": Column("plies"),
    "deal_share": Column("deal's share of variance, %", 100),
    "doubling_elo": Column("Elo for twice the thinking", written="{:+.0f}"),
}


@dataclass(frozen=True)
class Swept:
    """A row has `settings`, and each measure with its 95% interval as `NAME_low` and `NAME_high`.

    A measure that does not apply is None.
    """

    rows: tuple[dict[str, Any], ...]
    seconds: float
    folder: str

    @property
    def measures(self) -> list[str]:
        return [key for key in MEASURES if any(row.get(key) is not None for row in self.rows)]

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The header and the cells, for people."""
        header = [
            *self.rows[0]["settings"],
            "games",
            *(MEASURES[key].title for key in self.measures),
            *["meets the aims"] * ("meets" in self.rows[0]),
        ]
        return header, [
            [
                *(value or "(none)" for value in row["settings"].values()),
                f"{row['games']:,}",
                *(_cell(row, key) for key in self.measures),
                *([_verdict(row)] if "meets" in row else []),
            ]
            for row in self.rows
        ]

    def save(self) -> None:
        for name, content in zip(FILES, (self._json(), self._csv(), self._plot()), strict=True):
            write_result(Path(self.folder), name, content)

    def _json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode({"format": FORMAT, "rows": self.rows}))

    def _csv(self) -> bytes:
        keys = [key for key in self.rows[0] if key != "settings"]
        names = (f"{name} setting" if name in keys else name for name in self.rows[0]["settings"])
        lines = ([*row["settings"].values(), *map(row.get, keys)] for row in self.rows)
        return csv_table([[*names, *keys], *lines])

    def _plot(self) -> bytes:
        from matplotlib.figure import Figure

        labels = [", ".join(v or "(none)" for v in row["settings"].values()) for row in self.rows]
        width = 2.6 * len(self.measures) + 0.08 * max(map(len, labels)) + 0.5
        figure = Figure(figsize=(width, 1.3 + 0.28 * len(labels)), layout="constrained")
        panels = figure.subplots(1, len(self.measures), sharey=True)
        for key, axes in zip(self.measures, panels, strict=True):
            for place, row in enumerate(self.rows):
                if found := _scaled(row, key):
                    axes.plot(found[1:], [place, place], "-", found[0], place, "o", color="#0072b2")
            axes.set_xlabel(MEASURES[key].title)
            axes.grid(color="#e3e6e9")
            axes.spines[["top", "right"]].set_visible(False)
        panels[0].set_yticks(range(len(labels)), labels, parse_math=False)
        panels[0].set_ylim(len(labels) - 0.5, -0.5)
        panels[0].set_ylabel(", ".join(self.rows[0]["settings"]), parse_math=False)
        figure.suptitle("Dots are estimates, and lines are 95% intervals", fontsize="medium")
        figure.savefig(drawn := io.BytesIO(), format="svg")
        return drawn.getvalue()


def _verdict(row: dict[str, Any]) -> str:
    return "yes, on fresh games" if row["confirmed"] else "yes" if row["meets"] else "no"


def _scaled(row: dict[str, Any], key: str) -> list[float]:
    parts = (row[name] for name in (key, f"{key}_low", f"{key}_high"))
    return [] if row[key] is None else [MEASURES[key].scale * part for part in parts]


def _cell(row: dict[str, Any], key: str) -> str:
    written = MEASURES[key].written
    texts = [written.format(part) if math.isfinite(part) else "?" for part in _scaled(row, key)]
    return "{} ({} to {})".format(*texts) if texts else "n/a"
