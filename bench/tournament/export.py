"""A run's games as PGN, and its results as CSV."""

from __future__ import annotations

import csv
import math
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.formats.output import Output
from bench.formats.pgn_export import pgn
from bench.formats.stored import find_games, is_selfplay, is_stored_run, stored_games
from bench.tournament.rate import rate
from bench.tournament.records import GameRecord
from search.inputs.errors import InputError, quoted, unknown

TABLES = ("games", "standings", "pairs")
_GAME_COLUMNS = (
    *("index", "pair", "game", "white", "black", "result", "reason", "termination", "detail"),
    *("opening_plies", "duration", "start"),
)


def export_run(
    run: str | os.PathLike[str], out: str | os.PathLike[str], table: str = "games"
) -> int:
    """Write the format that `out`'s ending names, and return the number of games or rows."""
    source, path = find_games(run), Path(os.path.expanduser(out))
    kind = path.suffix.lower()
    if table == "games" and not is_stored_run(source):
        raise InputError(f"{source} is not a stored run: give a run's folder, or its games.jsonl")
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    if kind not in (".pgn", ".csv"):
        raise InputError(f"cannot tell the format of {quoted(str(out))}: end it in .pgn or .csv")
    if kind == ".pgn" and table != "games":
        raise InputError(f"PGN holds games: write the {table} to a .csv file")
    output = Output(path, inputs=[source])
    count, event = 0, "rexlab self-play" if is_selfplay(source) else "rexlab tournament"
    with output.open() as file:
        writer = csv.writer(_Utf8(file))
        for item in stored_games(source, in_order=True) if kind == ".pgn" else _rows(source, table):
            if isinstance(item, GameRecord):
                file.write(pgn(item, event).encode(errors="replace"))
            else:
                if not count:
                    writer.writerow(item)
                writer.writerow(map(spreadsheet_cell, item.values()))
            count += 1
        if not count:
            raise InputError(f"{source} holds no finished game, so {path} is not written")
    return count


class _Utf8:
    def __init__(self, file: Any) -> None:
        self.write = lambda text: file.write(text.encode(errors="replace"))


def _rows(source: Path, table: str) -> Iterator[dict[str, Any]]:
    if table == "games":
        for record in stored_games(source, in_order=True):
            row = {column: getattr(record, column) for column in _GAME_COLUMNS}
            # Spreadsheets take 1-0 for a date, so the result is given as a number too.
            points = {"1-0": 1, "0-1": 0}.get(record.result, 0.5)
            yield row | {"plies": len(record.moves), "white_score": points}
    elif table == "standings":
        for standing in rate(source).standings:
            yield asdict(standing) | {"forfeits": sum(standing.forfeits.values())}
    else:
        for match in rate(source).pairs:
            row = {"first": match.first, "second": match.second} | asdict(match)
            counts = row.pop("pentanomial")
            yield row | {f"pairs_{points / 2:g}": count for points, count in enumerate(counts)}


def spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value  # a spreadsheet would run it as a formula
    return value
