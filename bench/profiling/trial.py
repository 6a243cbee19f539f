"""What a measure is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

Position = TypeVar("Position")
Burst = Callable[[], tuple[float, float]]
"""Does some work, and returns how much it did and the seconds that the work alone took."""


class Missing(Exception):
    """A peer cannot be measured. The message says why, and how to get it."""


class Ready(NamedTuple):
    """A measure that is set up and warm: for each position, a function that takes one sample."""

    samplers: Mapping[str, Callable[[], float]]
    note: str = ""


@dataclass(frozen=True)
class Trial:
    """One game's positions, and the seconds for one sample of them all."""

    game: Game
    states: Mapping[str, State]
    seconds: float
    cleanup: ExitStack = field(default_factory=ExitStack)

    @property
    def share(self) -> float:
        """The seconds for each position."""
        return self.seconds / len(self.states)

    def rates(
        self, positions: Mapping[str, Position], burst: Callable[[Position], Burst], note: str = ""
    ) -> Ready:
        """Sample each position by repeating its burst until its share of the time is used."""
        seconds = self.seconds / len(positions)
        samplers = {name: partial(_rate, burst(item), seconds) for name, item in positions.items()}
        return Ready(samplers, note)


Measure = Callable[[Trial], Ready | None]
"""Does all slow set-up. It returns None for a game that is none of its business."""


def timed(work: Callable[[], float]) -> Burst:
    """The burst of a function that returns how much it did. It is run once now, to warm it."""
    work()

    def burst() -> tuple[float, float]:
        started = perf_counter()
        done = work()
        return done, perf_counter() - started

    return burst


def _rate(burst: Burst, seconds: float) -> float:
    done = used = 0.0
    deadline = perf_counter() + seconds
    while not (done and used) or perf_counter() < deadline:
        count, took = burst()
        done, used = done + count, used + took
    return done / used
