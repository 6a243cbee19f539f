"""Everything that decides a run of the tuner."""

import shlex
from dataclasses import dataclass

from bench.games import make_game
from search.inputs.errors import InputError, within

MAX_GAMES = 1_000_000  # in all rounds. The samples of each take about 25 kB


@dataclass(frozen=True)
class Tuning:
    """`games` is for each round, and `nodes` for each move of the last round."""

    game: str
    games: int = 1500
    rounds: int = 9
    nodes: int = 3000
    seed: int = 0
    start: str | None = None
    """A game whose shipped weights are refined. Without one, tuning starts from the rules."""

    def __post_init__(self) -> None:
        game = make_game(self.game)
        terms, from_base = game.evaluation.terms, self.start == game.family
        if (
            self.start is not None
            and not from_base
            and make_game(self.start).evaluation.terms is not terms
        ):
            raise InputError(
                f"{self.game} cannot start from {self.start}, which has other features"
            )
        within("the number of rounds", self.rounds, 1, 100)
        within("the games of a round", self.games, 1, MAX_GAMES // self.rounds)
        within("nodes", self.nodes, 1, 10**7)

    @property
    def command(self) -> str:
        flags = (f"--{name} {getattr(self, name)}" for name in ("games", "rounds", "nodes", "seed"))
        start = f" --start {shlex.quote(self.start)}" if self.start else ""
        return f"rexlab tune {shlex.quote(self.game)}{start} {' '.join(flags)}"
