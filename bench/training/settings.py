"""Everything that decides a run of the trainer."""

import shlex
from dataclasses import dataclass

from search.inputs.arguments import MAX_SEED, whole
from search.inputs.errors import InputError, within

MAX_MINUTES = 525_600
WIDTHS = range(32, 513, 32)


@dataclass(frozen=True)
class Training:
    """The run ends after `minutes`, or sooner after `generations`.

    `start` is a network file, a game whose shipped network is borrowed, or `tuned` or `rules`.
    Without one it is the game's default evaluation. A move's search begins no depth past `nodes`.
    """

    game: str
    minutes: float = 10
    start: str | None = None
    nodes: int = 250
    generations: int | None = None
    seed: int = 0
    first_games: int = 400
    """The games of the first generation. Later ones grow with the data."""
    alone: bool = False
    """Whether the network is the whole evaluation from the first. Otherwise it has to earn that."""
    hidden: int | None = None
    """The width of the network. Without one it grows with the data."""

    def __post_init__(self) -> None:
        within("--minutes", self.minutes, 0.01, MAX_MINUTES)
        whole("--nodes", self.nodes, 1, 10**6)
        whole("the seed", self.seed, 0, MAX_SEED)
        whole("--first-games", self.first_games, 2, 10**8)
        if self.hidden is not None and self.hidden not in WIDTHS:
            raise InputError(f"--hidden must be a multiple of 32 from 32 to 512, not {self.hidden}")
        if self.generations is not None:
            whole("--generations", self.generations, 1, 10_000)

    def command(self, out: str) -> str:
        """Flags at their defaults are spelt out too, since a later release may change those."""
        flags = {"out": out, "minutes": f"{self.minutes:g}", "start": self.start}
        words = ["rexlab", "train", self.game]
        for name in (*flags, "nodes", "hidden", "generations", "first_games", "seed"):
            if (value := flags.get(name, getattr(self, name, None))) is not None:
                words += [f"--{name.replace('_', '-')}", str(value)]
        return shlex.join(words + ["--alone"] * self.alone)
