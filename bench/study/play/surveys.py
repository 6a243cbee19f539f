"""Calling a function on the workers for each of many items, and storing the results."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from bench.bots import make_bot
from bench.jobs.pool import Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from search.alphabeta.bot import AlphaBeta
from search.game.base import Game
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file
from search.storage.checked import read_json
from search.study.analyst import Analyst

FORMAT = 1
ITEMS_PER_JOB = 12

Task = Callable[[str, Game, Any], Any]
"""It is given the setting for a bot's evaluation, the game and one item."""


@dataclass
class _Apply(Work[list[Any], list[Any]]):
    game: str
    scoring: str
    user_files: UserFiles
    function: Task

    def open(self) -> None:
        self._given = self.user_files.settings(self.scoring), self.user_files.game(self.game)

    def do(self, job: list[Any]) -> list[Any]:
        return [self.function(*self._given, item) for item in job]


def apply(
    pool: Pool, game: Game, scoring: str, function: Task, items: list[Any]
) -> Iterator[list[Any]]:
    """The function's result for each item, in order, a few at a time."""
    size = max(1, min(ITEMS_PER_JOB, len(items) // (4 * pool.size)))
    jobs = (items[at : at + size] for at in range(0, len(items), size))
    work = _Apply(game.spec, scoring, UserFiles.pack(game, [f"alphabeta:{scoring}"]), function)
    with closing(in_order(pool, work, jobs)) as results:
        yield from results


def remembered(
    path: Path, items: list[Any], compute: Callable[[list[Any]], list[Any]]
) -> list[Any]:
    """The results for these items. Those that the file holds for the first of them are kept."""
    known: list[Any] = []
    with suppress(InputError, KeyError, TypeError):  # a damaged file is made again
        stored = read_json(path, dict[str, Any], FORMAT)
        if stored["items"][: len(items)] == json.loads(json.dumps(items[: len(stored["items"])])):
            known = list(stored["results"][: len(items)])
    if len(known) == len(items):
        return known
    results = known + compute(items[len(known) :])
    text = json.dumps({"format": FORMAT, "items": items, "results": results})
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        file.write(text.encode())
    return json.loads(text)["results"]


def analysed(function: Callable[[Analyst, Any], Any], scoring: str, game: Game, item: Any) -> Any:
    return function(analyst_for(game, scoring), item)


@lru_cache(maxsize=1)
def analyst_for(game: Game, scoring: str) -> Analyst:
    return Analyst(game, lambda n: cast(AlphaBeta, make_bot(f"alphabeta:nodes={n},{scoring}")))
