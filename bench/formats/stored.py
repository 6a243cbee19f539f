"""The games that rexlab has stored, for a tournament or in self-play."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from bench.formats.text import require_file
from bench.jobs.folder import RUN_FILE, read_run
from bench.selfplay.shards import read_arrays, shards_in
from bench.stats.tally import HALF_POINTS
from bench.tournament.records import ADJUDICATION, NORMAL, GameRecord, games_file, read_games
from search.inputs.errors import InputError

_COLUMNS = ("game_numbers", "opening_plies", "starts", "moves", "results", "reasons")


def find_games(name: str | os.PathLike[str]) -> Path:
    """A self-play folder, a tournament's games.jsonl, or whatever other file is named."""
    path = Path(os.path.expanduser(name))
    if not os.path.isdir(path):
        if require_file(path).name != RUN_FILE:
            return path
        path = path.parent
    selfplay = (read_run(path) or {}).get("kind") == "selfplay" or shards_in(path)
    return path if selfplay else games_file(path)


def is_selfplay(path: Path) -> bool:
    """Whether what `find_games` gave is a folder of shards, or one shard."""
    return path.is_dir() or path.suffix == ".npz"


def is_stored_run(path: Path) -> bool:
    if is_selfplay(path) or path.suffix == ".jsonl":
        return True
    with path.open("rb") as file:
        return b'{"' in file.read(5)


def stored_games(path: Path, in_order: bool = False) -> Iterator[GameRecord]:
    """The games of what `find_games` gave. Those of self-play always come in order."""
    if not is_selfplay(path):
        yield from read_games(path, in_order)
        return
    run = read_run(path if path.is_dir() else path.parent) or {}
    bot = str(run.get("settings", {}).get("bot", "?"))
    for shard in shards_in(path).values() if path.is_dir() else [path]:
        yield from _shard_games(shard, bot)


def _shard_games(path: Path, bot: str) -> Iterator[GameRecord]:
    spec, *columns = read_arrays(path, "game", *_COLUMNS)
    layout = [(column.dtype.kind, column.shape) for column in columns]
    wanted = [(kind, (columns[0].size,)) for kind in "iiUUUU"]
    if layout != wanted or not HALF_POINTS.keys() >= set(columns[4].tolist()):
        raise InputError(f"{path} is damaged: delete it, and run the same selfplay command again")
    for index, plies, start, moves, result, reason in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        yield GameRecord(
            *(index, index // 2, str(spec), bot, bot, start, moves.split(), result, reason),
            termination=ADJUDICATION if reason == "move limit" else NORMAL,
            opening_plies=plies,
        )
