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


@dataclass
class _Apply(Work[list[Any], list[Any]]):
    game: str
    user_files: UserFiles
    function: Callable[[Game, Any], Any]

    def open(self) -> None:
        self._game = self.user_files.game(self.game)

    def do(self, job: list[Any]) -> list[Any]:
        return [self.function(self._game, item) for item in job]


def apply(
    pool: Pool, game: Game, function: Callable[[Game, Any], Any], items: list[Any]
) -> Iterator[list[Any]]:
    """The results of `function(game, item)` in order, a few at a time."""
    size = max(1, min(ITEMS_PER_JOB, len(items) // (4 * pool.size)))
    jobs = (items[at : at + size] for at in range(0, len(items), size))
    work = _Apply(game.spec, UserFiles.pack(game, ()), function)
    with closing(in_order(pool, work, jobs)) as results:
        yield from results


def remembered(path: Path, items: list[Any], compute: Callable[[], list[Any]]) -> list[Any]:
    """The results that a file holds for these items. One that is damaged is made again."""
    with suppress(InputError, KeyError):
        stored = read_json(path, dict[str, Any], FORMAT)
        if stored["items"] == json.loads(json.dumps(items)):
            return stored["results"]
    text = json.dumps({"format": FORMAT, "items": items, "results": compute()})
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        file.write(text.encode())
    return json.loads(text)["results"]


def analysed(scoring: str, function: Callable[[Analyst, Any], Any], game: Game, item: Any) -> Any:
    return function(analyst_for(game, scoring), item)


@lru_cache(maxsize=1)
def analyst_for(game: Game, scoring: str) -> Analyst:
    return Analyst(game, lambda n: cast(AlphaBeta, make_bot(f"alphabeta:nodes={n},{scoring}")))
