"""Everything that decides the games of `rexlab values`."""

from dataclasses import dataclass

from search.inputs.arguments import MAX_SEED, whole
from search.inputs.errors import InputError

DEFAULT_BOT = "alphabeta:nodes=1000"


@dataclass(frozen=True)
class Valuing:
    """Up to `rounds` rounds of `games` games, after `training_games` if the game needs them."""

    game: str
    bot: str = DEFAULT_BOT
    games: int = 800
    rounds: int = 6
    training_games: int = 4000
    seed: int = 0

    def __post_init__(self) -> None:
        whole("--games", self.games, 2, 5000)
        if self.games % 2:
            raise InputError(f"the number of games must be even, not {self.games}")
        whole("--rounds", self.rounds, 1, 20)
        whole("--training-games", self.training_games, 0, 10**7)
        whole("the seed", self.seed, 0, MAX_SEED)
