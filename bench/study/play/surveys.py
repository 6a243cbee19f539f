"""The analyst that each worker keeps for a survey."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from bench.bots import make_bot
from search.alphabeta.bot import AlphaBeta
from search.game.base import Game
from search.study.analyst import Analyst


def analysed(function: Callable[[Analyst, Any], Any], scoring: str, game: Game, item: Any) -> Any:
    return function(analyst_for(game, scoring), item)


@lru_cache(maxsize=1)
def analyst_for(game: Game, scoring: str) -> Analyst:
    return Analyst(game, lambda n: cast(AlphaBeta, make_bot(f"alphabeta:nodes={n},{scoring}")))
