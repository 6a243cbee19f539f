"""The numbers behind every exhibit, as a table, as CSV and as JSON."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from bench.study.conclude.verdicts import Verdict
from bench.tournament.export import csv_table
from search.study.estimates import Estimate
from search.study.exhibits import Cell, Dots, Lines, Maps, Table

DIGITS = 6


def as_table(exhibit: Table | Dots | Lines | Maps) -> Table:
    """Without the rows in which nothing is known."""
    rows: Sequence[Sequence[Cell]]
    if isinstance(exhibit, Table):
        columns, rows = exhibit.columns, exhibit.rows
    elif isinstance(exhibit, Maps):
        columns = ["square", *exhibit.boards]
        rows = list(zip(exhibit.size.names, *exhibit.boards.values(), strict=True))
    else:
        series: list[Any] = list(exhibit.series.values())
        columns = [exhibit.heading, *exhibit.series]
        labels = dict.fromkeys(label for points in series for label in points)
        rows = [[label, *(points.get(label) for points in series)] for label in labels]
    return Table(exhibit.key, exhibit.title, columns, list(filter(_informs, rows)), exhibit.note)


def _informs(row: Sequence[Cell]) -> bool:
    known = [cell.known for cell in row if isinstance(cell, Estimate)]
    return any(known) or not known


def comparisons_table(verdicts: Sequence[Verdict]) -> Table:
    columns = [
        "game",
        "measure",
        "value",
        "reference",
        "gap",
        "effect size",
        "adjusted p",
        "on fresh openings",
        "verdict",
    ]
    rows: list[list[Cell]] = [
        [
            v.game,
            c.label,
            c.value,
            _reference(v),
            c.gap,
            v.effect,
            float(f"{v.adjusted:.2g}"),
            None if v.again is None else float(f"{v.again:.2g}"),
            v.direction,
        ]
        for v in verdicts
        for c in [v.claim]
    ]
    return Table("comparisons", "Every comparison", columns, rows)


def _reference(verdict: Verdict) -> Estimate:
    value, reference = verdict.claim.value, verdict.claim.reference
    return reference if isinstance(reference, Estimate) else value.map(lambda v: 0 * v + reference)


def number(value: float) -> float | None:
    return float(f"{value:.{DIGITS}g}") if math.isfinite(value) else None


def estimate_json(estimate: Estimate) -> dict[str, Any]:
    low, high = estimate.interval
    return {
        "value": number(estimate.value) if estimate.known else None,
        "low": number(low),
        "high": number(high),
        "unit": estimate.unit.name,
        "openings": int(estimate.openings),
    }


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    claim, (lead, detail) = verdict.claim, verdict.finding
    return {
        "game": verdict.game,
        "section": verdict.section,
        "measure": claim.key,
        "label": claim.label,
        "against": claim.against,
        "value": estimate_json(claim.value),
        "reference": estimate_json(_reference(verdict)),
        "gap": estimate_json(claim.gap),
        "effect_size": estimate_json(verdict.effect),
        "p": number(verdict.p),
        "p_adjusted": number(verdict.adjusted),
        "p_fresh": None if verdict.again is None else number(verdict.again),
        "differs": verdict.differs,
        "verdict": verdict.direction,
        "sentence": f"{lead} {detail}",
    }


def flat_rows(table: Table) -> Iterator[dict[str, Any]]:
    """An estimate takes three columns: its own, and the ends of its interval."""
    wide = {n for row in table.rows for n, cell in enumerate(row) if isinstance(cell, Estimate)}
    for row in table.rows:
        flat: dict[str, Any] = {}
        for n, (column, cell) in enumerate(zip(table.columns, row, strict=True)):
            if n in wide:
                found = estimate_json(cell if isinstance(cell, Estimate) else Estimate.missing())
                flat[column] = found["value"]
                flat |= {f"{column} {end}": found[end] for end in ("low", "high")}
            else:
                flat[column] = cell
        yield flat


def as_csv(rows: Sequence[dict[str, Any]]) -> bytes:
    return csv_table([list(rows[0]), *(row.values() for row in rows)])
