"""What the searching bots share: their evaluation, their limits and their use of time."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from search.bots.base import MAX_SECONDS, Bot, Clock, TimeControl
from search.evaluation.choice import EvaluationChoice
from search.evaluation.network import Network
from search.evaluation.weights import weights_for
from search.game.base import Game
from search.inputs.errors import InputError, within
from search.inputs.settings import Reader, number, read_settings
from search.kernel.stopping import stop_flag

RESERVE_SECONDS = 0.05  # kept on the clock against a late thread or a slow pipe
MOVES_TO_PLAN_FOR = 20
LONGEST_SHARE = 4  # a move may take this many times its share of the clock


def _source(text: str) -> str:
    return text if text.lower().endswith(".py") else text.lower()


class Engine(Bot):
    """A bot that evaluates positions, in memory that it sets up once for each game."""

    kind: ClassVar[str]
    readers: ClassVar[Mapping[str, Reader]] = {"eval": _source, "net": str, "weights": str}
    timed_readers: ClassVar[Mapping[str, Reader]] = {"time": number, "tc": TimeControl.parse}

    def __init__(
        self,
        eval: str | None = None,
        weights: str | np.ndarray | None = None,
        time: float | None = None,
        tc: TimeControl | None = None,
        net: str | os.PathLike[str] | Network | None = None,
    ) -> None:
        self._choice = EvaluationChoice(eval, weights, net)
        if time is not None:
            within("time", time, 0.001, MAX_SECONDS)
        self.name, self.seconds, self.time_control = self.kind, time, tc
        self._game: Game | None = None
        self._seed = 0
        self._stop = stop_flag()

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        return cls(**read_settings(cls.kind, settings, {**cls.readers, "name": str}))

    def borrow_weights(self, lender: Game) -> None:
        """Play with the shipped weights of another game, which must have the same features."""
        if self._choice.weights is not None:
            raise InputError(f"give either eval={lender.spec} or weights=FILE, not both")
        self._choice = replace(self._choice, weights=weights_for(lender))

    def borrow_network(self, network: Network) -> None:
        """Play with the network of any game that has the same features."""
        self._choice = replace(self._choice, net=network)

    def check(self, game: Game) -> None:
        self._choice.load(game)

    def prepare(self, game: Game) -> None:
        if self._game and game == self._game and game.dtype == self._game.dtype:
            self._game = game  # a copy of the bot has a copy of the game
        else:
            self._evaluation, self._game = self._choice.load(game), None
            self._set_up(game)
            _ = game.play_kernel  # a line is spelt with it, so it must not be loaded on the clock
            self._game = game
            self._forget()

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        if self._game is not None:
            for evaluator in self._evaluators():
                self._evaluation.attach(evaluator)

    def new_game(self, seed: int = 0) -> None:
        self._seed = seed
        if self._game is not None:
            self._forget()

    def stop(self, stopped: bool = True) -> None:
        """End a search from another thread. `search` stays stopped until `stop(False)`."""
        self._stop[0] = stopped

    def _allot(self, clock: Clock | None) -> tuple[float, float] | None:
        return allot(self.seconds, self.time_control, clock)

    @abstractmethod
    def _set_up(self, game: Game) -> None:
        """Allocate and compile."""

    @abstractmethod
    def _evaluators(self) -> Iterable[np.ndarray]:
        """Those that `_set_up` made. A copy of the bot gives them its own weights."""

    @abstractmethod
    def _forget(self) -> None:
        """Return to the state before any game."""


def allot(
    seconds: float | None, control: TimeControl | None, clock: Clock | None
) -> tuple[float, float] | None:
    """The seconds that a move should take, and the most that it may, if time limits it."""
    if clock is None and control is not None:
        clock = control.start()
    if clock is None:
        return None if seconds is None else (seconds, seconds)
    share, most = share_of(clock)
    return min(share, seconds or share), min(most, seconds or most)


def share_of(clock: Clock) -> tuple[float, float]:
    """The seconds that a move should take on a clock, and the most that it may."""
    usable = max(clock.remaining - RESERVE_SECONDS, clock.remaining / 10, 0)
    moves = min(clock.moves_to_go or MOVES_TO_PLAN_FOR, MOVES_TO_PLAN_FOR)
    share = usable / moves + 0.75 * clock.increment
    most = min(LONGEST_SHARE * share, usable * (0.8 if moves == 1 else 0.4))
    return min(share, 0.9 * most), most
