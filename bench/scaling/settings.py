"""What a scaling run plays: each bot at each budget."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bench.bots import make_bot
from bench.players.effort import Effort
from bench.tournament.settings import Referee, Tournament
from search.inputs.errors import InputError, quoted

BUDGETS = (1, 2, 4, 8)
GAMES = 24
# A bot of these kinds that names no limit starts from one millisecond a move.
_TIMED = dict.fromkeys(("alphabeta", "asif", "handicap", "mcts", "uci"), ("time", 0.001))


class Player(NamedTuple):
    """One bot at one budget, which is None for a bot without a limit to multiply."""

    bot: str
    budget: float | None
    spec: str


@dataclass(frozen=True)
class Scaling:
    """`budgets` multiply each bot's limit. Every two players meet for `games` games."""

    game: str
    bots: Sequence[str]
    budgets: Sequence[float] = BUDGETS
    games: int = GAMES
    seed: int = 0
    openings: str | os.PathLike[str] | None = None
    opening_plies: int | None = None
    referee: Referee = field(default_factory=Referee)

    def __post_init__(self) -> None:
        if isinstance(self.bots, str) or not self.bots:
            raise InputError("scaling takes a list of one or more bots")
        distinct = len(set(self.budgets)) == len(self.budgets) > 1
        if not (distinct and all(0 < budget < math.inf for budget in self.budgets)):
            raise InputError("the budgets must be two or more different numbers above 0")

    def players(self) -> list[Player]:
        """Bot by bot, from the least budget up."""
        names = [make_bot(spec).name for spec in self.bots]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"two bots are named {quoted(twice)}: give one its own name=")
        players = [
            player
            for name, spec in zip(names, self.bots, strict=True)
            for player in self._players(name, spec)
        ]
        if not any(player.budget for player in players):
            raise InputError(
                "none of these bots can think longer: give one a limit of nodes, sims or time"
            )
        return players

    def _players(self, name: str, spec: str) -> list[Player]:
        effort, budgets = Effort(spec, _TIMED), sorted(self.budgets)
        if effort.knob is None:
            return [Player(name, None, spec)]
        limits = list(map(effort.effort, budgets))
        if None in limits or len(set(limits)) < len(limits):
            raise InputError(
                f"these budgets are too small for {quoted(name)}: each must give another "
                f"{effort.knob}=, of at least 1 node or 0.001 seconds"
            )
        named = name != spec.strip()
        return [
            Player(name, budget, effort.spec(budget, f"×{budget:g}" if named else None))
            for budget in budgets
        ]

    def tournament(self, players: Sequence[Player]) -> Tournament:
        return Tournament(
            self.game,
            [player.spec for player in players],
            self.games,
            self.seed,
            self.openings,
            opening_plies=self.opening_plies,
            referee=self.referee,
        )
