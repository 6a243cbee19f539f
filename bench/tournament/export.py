"""Runs' games as PGN, and their tables as CSV."""

from __future__ import annotations

import codecs
import csv
import io
import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import IO, Any

from bench.formats.output import Output
from bench.formats.pgn_export import pgn
from bench.formats.stored import is_selfplay, is_stored_run, stored_games
from bench.games import make_game
from bench.tournament.plies import plies, positions
from bench.tournament.rate import rate
from bench.tournament.records import GameRecord
from bench.tournament.sources import Names, Source, find_sources
from search.inputs.errors import InputError, quoted, unknown

TABLES = ("games", "moves", "standings", "pairs")
_GAME_COLUMNS = (
    *("index", "pair", "game", "white", "black", "result", "reason", "termination", "detail"),
    *("opening_plies", "duration", "start"),
)
_SHARED_COLUMNS = _GAME_COLUMNS[:6]


def export_run(run: Names, out: str | os.PathLike[str], table: str = "games") -> int:
    """Write one run or several, in the format that `out`'s ending names.

    This returns the number of games or rows.
    """
    runs = [run] if isinstance(run, str | os.PathLike) else list(run)
    sources, path = find_sources(runs), Path(os.path.expanduser(out))
    kind = path.suffix.lower()
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    for source in sources if table in ("games", "moves") else ():
        if not is_stored_run(source.path):
            raise InputError(
                f"{source.path} is not a stored run: give a run's folder, or its games.jsonl"
            )
    if kind not in (".pgn", ".csv"):
        raise InputError(f"cannot tell the format of {quoted(str(out))}: end it in .pgn or .csv")
    if kind == ".pgn" and table != "games":
        raise InputError(f"PGN holds games: write the {table} to a .csv file")
    with Output(path, inputs=[source.path for source in sources]).open() as file:
        if kind == ".pgn":
            count = _write_pgn(file, sources)
        else:
            count = _write_csv(file, _rows(runs, sources, table))
        if not count:
            named = " + ".join(map(str, runs))
            raise InputError(f"{named} holds no finished game, so {path} is not written")
    return count


def _write_pgn(file: IO[bytes], sources: list[Source]) -> int:
    count = 0
    for source, record in _games(sources):
        event = "rexlab self-play" if is_selfplay(source.path) else "rexlab tournament"
        event += f", {source.run}" if len(sources) > 1 else ""
        file.write(pgn(record, event).encode(errors="replace"))
        count += 1
    return count


def _write_csv(file: IO[bytes], rows: Iterator[dict[str, Any]]) -> int:
    count, writer = 0, csv.writer(codecs.getwriter("utf-8")(file, "replace"))
    for count, row in enumerate(rows, 1):
        if count == 1:
            writer.writerow(row)
        writer.writerow(map(spreadsheet_cell, row.values()))
    return count


def _games(sources: list[Source]) -> Iterator[tuple[Source, GameRecord]]:
    return ((each, record) for each in sources for record in stored_games(each.path, in_order=True))


def _rows(runs: Names, sources: list[Source], table: str) -> Iterator[dict[str, Any]]:
    if table == "games":
        for source, record in _games(sources):
            row = {column: getattr(record, column) for column in _GAME_COLUMNS}
            added = {"plies": len(record.moves), "white_score": _points(record), "run": source.run}
            yield row | added
    elif table == "moves":
        yield from _moves(sources)
    elif table == "standings":
        for standing in rate(runs).standings:
            yield asdict(standing) | {"forfeits": sum(standing.forfeits.values())}
    else:
        for match in rate(runs).pairs:
            row = {"first": match.first, "second": match.second} | asdict(match)
            counts = row.pop("pentanomial")
            yield row | {f"pairs_{points / 2:g}": count for points, count in enumerate(counts)}


def _moves(sources: list[Source]) -> Iterator[dict[str, Any]]:
    game_for = cache(make_game)
    for source, record in _games(sources):
        shared = {"run": source.run} | {name: getattr(record, name) for name in _SHARED_COLUMNS}
        shared["white_score"] = _points(record)
        try:
            game = game_for(record.game)
            for ply, position in zip(plies(record, game), positions(record, game), strict=True):
                yield shared | ply._asdict() | {"position": position}
        except InputError as error:
            cause = f"{source.run}: game {record.index} cannot be replayed: {error}"
            raise InputError(cause) from None


def _points(record: GameRecord) -> float | None:
    """White's. Spreadsheets take 1-0 for a date, so the result is given as a number too."""
    return {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}.get(record.result)


def csv_table(lines: Iterable[Iterable[Any]]) -> bytes:
    """A small table as a file's content. Its first line names the columns."""
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_cell, line) for line in lines)
    return text.getvalue().encode(errors="replace")


def spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value  # a spreadsheet would run it as a formula
    return value
