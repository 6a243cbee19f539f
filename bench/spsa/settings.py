"""Everything that decides a run of SPSA."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from bench.tournament.settings import MAX_GAMES, Referee
from search.inputs.arguments import MAX_SEED, whole
from search.inputs.errors import InputError, quoted, within

MAX_VALUE = 10**15


@dataclass(frozen=True)
class Parameter:
    """A setting to tune, from `start`. It stays whole if `start`, `low` and `high` are all ints."""

    name: str
    start: int | float
    low: int | float
    high: int | float

    def __post_init__(self) -> None:
        if not -MAX_VALUE <= self.low < self.high <= MAX_VALUE:
            raise InputError(f"{self.name} needs limits within ±{MAX_VALUE:,}, the lower first")
        within(f"the start of {self.name}", self.start, self.low, self.high)

    @classmethod
    def parse(cls, text: str) -> Parameter:
        """Read `NAME=START,LOW,HIGH`."""
        name, _, numbers = text.partition("=")
        try:
            start, low, high = map(_number, numbers.split(","))
        except ValueError:
            raise InputError(
                f"{quoted(text)} is not of the form NAME=START,LOW,HIGH, such as c=0.4,0.05,1.5"
            ) from None
        return cls(name.strip(), start, low, high)

    @property
    def is_whole(self) -> bool:
        return all(isinstance(number, int) for number in (self.start, self.low, self.high))

    def setting(self, value: float) -> float:
        """The nearest value that the bot takes."""
        value = min(max(value, self.low), self.high)
        return round(value) if self.is_whole else float(f"{value:.6g}")


def _number(text: str) -> float:
    return int(text) if text.strip().lstrip("+-").isdigit() else float(text)


@dataclass(frozen=True)
class Spsa:
    """Each of `parameters` is a `Parameter`, its text, or the name of a constant.

    With none, the plug-in's constants are tuned, or else all of alphabeta's.
    `rate` scales the steps.
    """

    game: str
    bot: str
    parameters: Sequence[Parameter | str] = ()
    games: int = 2000
    rate: float = 0.02
    seed: int = 0
    referee: Referee = field(default_factory=Referee)

    def __post_init__(self) -> None:
        if whole("the number of games", self.games, 2, MAX_GAMES) % 2:
            raise InputError(f"the number of games must be even, not {self.games}")
        if isinstance(self.parameters, str):
            raise InputError("the parameters must be a list")
        within("the rate", self.rate, 1e-6, 1)
        whole("the seed", self.seed, 0, MAX_SEED)
