"""Everything that decides a study's games."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from bench.games import CONTROL
from search.inputs.arguments import MAX_SEED
from search.inputs.errors import InputError, unknown, within

DEFAULT_GAMES = ("eeex", "jurassic")
DEFAULT_BOT = "alphabeta"
MAX_SUBJECTS = 6
MAX_GAMES = 20_000  # in one match. The resampling of each takes 8 kB


@dataclass(frozen=True)
class Budget:
    """Fixed counts for each game, so that a study gives the same result on any machine.

    A count of 0 leaves its part out. Every count of games is even.
    """

    games: int
    """Self-play behind the general measures."""
    nodes: int
    """For each move of those games. Other matches use a multiple of it."""
    level_games: int = 0
    """Self-play at each other thinking time."""
    ladder_games: int = 0
    """For each doubling of the nodes."""
    duel_games: int = 0
    """Alpha-beta against MCTS."""
    duel_seconds: float = 0.002
    experiment_games: int = 0
    """The size of a game's largest experiment. Its others are shares of this."""

    def __post_init__(self) -> None:
        within("the games of a budget", self.games, 2, MAX_GAMES)
        within("the nodes of a budget", self.nodes, 16, 10**8)
        within("duel_seconds", self.duel_seconds, 0.001, 3600)
        for name in ("games", "level_games", "ladder_games", "duel_games", "experiment_games"):
            within(name, getattr(self, name), 0, MAX_GAMES)
            if getattr(self, name) % 2:
                raise InputError(f"{name} must be even, not {getattr(self, name)}")


BUDGETS = {
    "quick": Budget(480, 512, 60, 80, 20, 0.002, 994),
    "full": Budget(3500, 3000, 300, 300, 120, 0.005, 5680),
}


@dataclass(frozen=True)
class Study:
    """Each of `games` is compared with `against`. `budget` is quick, full or a `Budget`."""

    games: Sequence[str] = DEFAULT_GAMES
    against: str = CONTROL
    budget: str | Budget = "quick"
    bot: str = DEFAULT_BOT
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.games, str) or not 1 <= len(self.games) <= MAX_SUBJECTS:
            raise InputError(f"a study takes a list of 1 to {MAX_SUBJECTS} games")
        if isinstance(self.budget, str) and self.budget.lower() not in BUDGETS:
            raise unknown("budget", self.budget, BUDGETS)
        within("the seed", self.seed, 0, MAX_SEED)

    @property
    def counts(self) -> Budget:
        return BUDGETS[self.budget.lower()] if isinstance(self.budget, str) else self.budget

    @property
    def budget_name(self) -> str:
        return self.budget.lower() if isinstance(self.budget, str) else "custom"

    @property
    def command(self) -> str:
        """What repeats the study: a command, or a call if the budget has no name."""
        if not isinstance(self.budget, str):
            text = repr(self).replace("budget=Budget(", "budget=bench.Budget(", 1)
            return f'bench.run_study(bench.{text}, "DIR")'
        words = ["rexlab", "study", *self.games, "--against", self.against]
        words += ["--budget", self.budget_name, "--bot", self.bot, "--seed", str(self.seed)]
        return shlex.join([*words, "--out", "DIR"])
