"""The `Tournament` that a run's folder describes."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bench.formats.opening import Opening
from bench.jobs.folder import RUN_FILE, read_run
from bench.stats.sprt import Sprt
from bench.tournament.plan import openings_digest
from bench.tournament.settings import Referee, Tournament
from search.inputs.errors import InputError
from search.storage.checked import checked


@dataclass(frozen=True)
class _Stored:
    game: str
    bots: list[str]
    games: int
    seed: int
    openings: str | None = None
    shuffle: bool = False
    opening_plies: int | None = None
    random_plies: int | None = None
    openings_per_deal: int | None = None
    gauntlet: bool = False
    unpaired: bool | None = None
    twins: list[tuple[int, int]] | None = None
    sprt: Sprt | None = None


def read_tournament(folder: str | os.PathLike[str]) -> Tournament:
    """The settings that resume a stored tournament, or play it again in another folder."""
    path = Path(os.path.expanduser(folder))
    path = path if path.name == RUN_FILE else path / RUN_FILE
    run = read_run(path.parent)
    if run is None or run.get("kind") != "tournament":
        raise InputError(f"{path.parent} is not a tournament's folder")
    stored = checked(run["settings"], _Stored, path)
    tournament = Tournament(
        stored.game,
        stored.bots,
        stored.games,
        stored.seed,
        _openings(run, path) if stored.openings else None,
        stored.shuffle,
        stored.opening_plies,
        stored.gauntlet,
        stored.sprt,
        checked(run["settings"], Referee, path),
        False if stored.unpaired else None,
        stored.random_plies or 0,
        stored.openings_per_deal or 1,
    )
    return replace(tournament, paired=True) if tournament.twins and not stored.twins else tournament


def _openings(run: dict[str, Any], path: Path) -> str | list[Opening | str]:
    kind: Any = str | list[Opening | str] | None
    book = checked(run.get("book"), kind, path)
    if book is None:
        raise InputError(f"{path} is from an earlier rexlab, which kept no list of openings")
    if openings_digest(book) != run["settings"]["openings"]:
        what = f"the book {book}" if isinstance(book, str) else "its list of openings"
        raise InputError(f"{path}: {what} has changed since the run")
    return book
