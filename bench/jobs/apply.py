"""Calling a function on the workers for each of many items."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from bench.jobs.pool import Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from search.game.base import Game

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
