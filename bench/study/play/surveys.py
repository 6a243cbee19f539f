"""A survey's results, which are stored, and the analyst that each worker keeps for it."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from bench.bots import make_bot
from search.alphabeta.bot import AlphaBeta
from search.game.base import Game
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file
from search.storage.checked import read_json
from search.study.analyst import Analyst

FORMAT = 1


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
