"""What a run of the trainer has done so far, as it is kept in its folder."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from search.storage.atomic import atomic_file
from search.storage.checked import read_json

FORMAT = 1
CHECKPOINT_FILE = "progress.json"


@dataclass(frozen=True)
class Match:
    """The first player's lead in Elo, with its 95% interval. A bound that is unknown is None."""

    games: int
    elo: float
    elo_low: float | None
    elo_high: float | None


@dataclass(frozen=True)
class Generation:
    """One point of the learning curve. `match` was against the best so far, at equal time.

    Generation 0 is a similar game's network, tried as it is. A `trial` is a further network of its
    generation, in another shape.
    """

    number: int
    seconds: float
    games: int
    positions: int
    hidden: int
    loss: float | None
    match: Match
    kept: bool
    linear: bool | None = None
    """Whether it adds to the linear evaluation."""
    policy_loss: float | None = None
    trial: bool = False


@dataclass
class Checkpoint:
    """`shards` holds the positions in each. `result` is the best network against the start."""

    format: int = FORMAT
    start: str | None = None
    """What the run began from: `net`, or the name of linear weights."""
    seconds: float = 0.0
    games: int = 0
    playing_seconds: float = 0.0
    seconds_per_sample: float = 3e-6
    shards: list[int] = field(default_factory=list)
    curve: list[Generation] = field(default_factory=list)
    result: Match | None = None

    @property
    def positions(self) -> int:
        return sum(self.shards)

    @property
    def fitted(self) -> int:
        return self.curve[-1].number if self.curve else 0

    @property
    def best(self) -> Generation | None:
        """The last that won its match."""
        return next((step for step in reversed(self.curve) if step.kept), None)

    @property
    def latest(self) -> Generation | None:
        """The one that the next fit sets out from."""
        return next((step for step in reversed(self.curve) if step.kept or not step.trial), None)

    def save(self, folder: Path) -> None:
        with atomic_file(folder / CHECKPOINT_FILE) as file:
            file.write(msgspec.json.encode(self) + b"\n")


def read_checkpoint(folder: Path) -> Checkpoint:
    path = folder / CHECKPOINT_FILE
    return read_json(path, Checkpoint, FORMAT) if path.exists() else Checkpoint()
