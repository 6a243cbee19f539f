"""A profile's figures, its file, and how two of them compare."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import geometric_mean, median
from typing import Any

from bench.formats.output import Output
from bench.formats.text import require_file
from bench.profiling.noise import Load, noise
from search.storage.checked import Damaged, read_json

FORMAT = 1
OURS = "rexlab"
MAX_FILE_BYTES = 20_000_000


def is_rate(unit: str) -> bool:
    return unit.endswith("/s")


@dataclass(frozen=True)
class Row:
    """One engine at one task. `samples` holds, for each position, the figure of every round."""

    game: str
    task: str
    engine: str
    unit: str
    samples: Mapping[str, tuple[float, ...]]
    note: str = ""
    loads: tuple[Load, ...] = ()
    """How busy the machine was, before and after each round."""

    @property
    def rounds(self) -> list[float]:
        """The geometric mean over the positions, so that each weighs the same in a ratio."""
        return [geometric_mean(figures) for figures in zip(*self.samples.values(), strict=True)]

    @property
    def median(self) -> float:
        return median(self.rounds)

    @property
    def spread(self) -> float:
        """The range of the rounds, as a part of their median."""
        return (max(self.rounds) - min(self.rounds)) / self.median


@dataclass(frozen=True)
class Ratio:
    """Our median over a peer's. `low` and `high` are the extremes of the single rounds."""

    game: str
    task: str
    peer: str
    ratio: float
    low: float
    high: float
    positions: dict[str, float]


@dataclass(frozen=True)
class Change:
    """A median over the baseline's. It is `clear` if neither chance nor the machine explains it."""

    game: str
    task: str
    engine: str
    ratio: float
    clear: bool


@dataclass(frozen=True)
class Part:
    """A share of one task's time, and the number of samples that fell in it."""

    game: str
    task: str
    part: str
    share: float
    samples: int


@dataclass(frozen=True)
class Profile:
    """`skipped` says why each missing peer is missing."""

    rows: tuple[Row, ...]
    skipped: dict[str, str]
    settings: dict[str, Any]
    machine: dict[str, Any]
    versions: dict[str, str]
    parts: tuple[Part, ...] = ()

    def ratios(self) -> list[Ratio]:
        ours = {(row.game, row.task): row for row in self.rows if row.engine == OURS}
        return [_ratio(ours[row.game, row.task], row) for row in self.rows if row.engine != OURS]

    def changes(self, baseline: Profile) -> list[Change]:
        """For each row that both profiles have."""
        before = {(row.game, row.task, row.engine, row.unit): row for row in baseline.rows}
        changes = []
        for new in self.rows:
            if old := before.get((new.game, new.task, new.engine, new.unit)):
                ratio = new.median / old.median
                margin = noise((old.rounds, new.rounds), (old.loads, new.loads))
                clear = abs(math.log(ratio)) > margin
                changes.append(Change(new.game, new.task, new.engine, ratio, clear))
        return changes

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **asdict(self),
            "rows": [_row_json(row, "per_second") for row in self.rows if is_rate(row.unit)],
            "costs": [_row_json(row, "median") for row in self.rows if not is_rate(row.unit)],
            "ratios": [asdict(ratio) for ratio in self.ratios()],
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        Output(path).write(f"{json.dumps(self.to_json(), indent=1)}\n".encode())


def _ratio(ours: Row, peer: Row) -> Ratio:
    rounds = [own / theirs for own, theirs in zip(ours.rounds, peer.rounds, strict=True)]
    positions = {
        name: median(figures) / median(peer.samples[name])
        for name, figures in ours.samples.items()
        if name in peer.samples
    }
    ratio = ours.median / peer.median
    return Ratio(ours.game, ours.task, peer.engine, ratio, min(rounds), max(rounds), positions)


def _row_json(row: Row, median_name: str) -> dict[str, Any]:
    extremes = {"low": min(row.rounds), "high": max(row.rounds), "spread": row.spread}
    return {**asdict(row), median_name: row.median, **extremes}


@dataclass(frozen=True)
class _Saved:
    rows: tuple[Row, ...]
    costs: tuple[Row, ...]
    skipped: dict[str, Any]
    settings: dict[str, Any]
    machine: dict[str, Any]
    versions: dict[str, Any]
    parts: tuple[Part, ...] = ()


def read_profile(name: str | os.PathLike[str]) -> Profile:
    """A profile that `save`, `--out` or `--json` wrote."""
    saved = read_json(path := require_file(name), _Saved, FORMAT, MAX_FILE_BYTES)
    rows = saved.rows + saved.costs
    for row in rows:
        lengths = {len(figures) for figures in row.samples.values()}
        figures = (figure for figures in (*row.samples.values(), *row.loads) for figure in figures)
        if len(lengths) != 1 or 0 in lengths or not all(0 < each < math.inf for each in figures):
            raise Damaged(path, f"{row.task} lacks a positive figure for each round")
    return Profile(rows, saved.skipped, saved.settings, saved.machine, saved.versions, saved.parts)
