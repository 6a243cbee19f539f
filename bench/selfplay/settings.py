"""Everything that decides the games of self-play."""

from dataclasses import dataclass

from search.inputs.arguments import MAX_SEED, whole

MAX_GAMES = 100_000_000
MAX_SHARD_GAMES = 4096


@dataclass(frozen=True)
class SelfPlay:
    """`opening_plies` random moves begin each game, by default as many as in a tournament.

    A shard holds `shard_games` games: by default a 32nd of them all, and at most 256.
    """

    game: str
    bot: str
    games: int = 100
    seed: int = 0
    opening_plies: int | None = None
    max_plies: int = 2000
    shard_games: int | None = None

    def __post_init__(self) -> None:
        whole("the number of games", self.games, 1, MAX_GAMES)
        whole("the seed", self.seed, 0, MAX_SEED)
        whole("the most plies in a game", self.max_plies, 1, 100_000)
        if self.opening_plies is not None:
            whole("the plies of an opening", self.opening_plies, 0, 200)
        if self.shard_games is not None:
            whole("the games in a shard", self.shard_games, 1, MAX_SHARD_GAMES)
