"""The files of games that a user names. A sweep or a study stands for all its matches."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bench.formats.stored import find_games
from bench.jobs.folder import RUN_FILE, read_run
from bench.tournament.records import GAMES_FILE
from search.inputs.errors import InputError

Names = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Source(NamedTuple):
    path: Path
    """What `find_games` gives."""
    run: str
    """What tables call it: its folder, as the user wrote the way there."""
    within: Path | None = None
    """The folder of the larger run that it is a match of."""


def find_sources(names: Names) -> list[Source]:
    given = [names] if isinstance(names, str | os.PathLike) else names
    sources = [source for name in given for source in _sources(Path(os.path.expanduser(name)))]
    if not sources:
        raise InputError("name at least one run")
    if len({source.path.resolve() for source in sources}) < len(sources):
        raise InputError("a file is given twice, which would count its games twice")
    return sources


def _sources(name: Path) -> list[Source]:
    folder = name.parent if name.name == RUN_FILE else name
    run = os.path.isdir(folder) and read_run(folder)
    has_matches = run and run.get("kind") not in ("tournament", "selfplay")
    if has_matches and (matches := sorted(folder.glob(f"*/**/{GAMES_FILE}"))):
        return [Source(find_games(path), path.parent.as_posix(), folder) for path in matches]
    path = find_games(name)
    return [Source(path, (path.parent if path.name == GAMES_FILE else path).as_posix())]


def distinct_names(sources: Iterable[Source]) -> dict[Source, dict[str, str]]:
    """For each match of a larger run, the bots whose names need the match's folder added.

    Such runs use one name for bots with other limits, and in other games. These are not one player.
    """
    seats: dict[str, dict[tuple[str, str], list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in sources:
        if source.within and (run := read_run(source.path.parent)):
            settings = run["settings"]
            for name, spec in zip(run.get("names", ()), settings.get("bots", ()), strict=False):
                seats[name][settings.get("game", ""), spec].append(source)
    renamed: dict[Source, dict[str, str]] = defaultdict(dict)
    for name, players in seats.items():
        for matches in players.values() if len(players) > 1 else ():
            for match in matches:
                renamed[match][name] = f"{name} ({matches[0].run})"
    return renamed
