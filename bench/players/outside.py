"""What bots in another process share: a limit on waiting, and the ways in which they fail."""

from __future__ import annotations

from typing import TYPE_CHECKING

from search.bots.base import MAX_SECONDS, Bot, Clock, TimeControl
from search.inputs.errors import InputError, within
from search.inputs.settings import Reader, number

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from search.game.state import State

CRASH = "crash"
STALL = "stall"
TIME_FORFEIT = "time forfeit"
ILLEGAL_MOVE = "illegal move"

DEFAULT_TIMEOUT = 30.0
START_SECONDS = 300.0
"""The least time that a bot gets to load or compile."""
READERS: dict[str, Reader] = {"tc": TimeControl.parse, "timeout": number}


class BotFault(ChildProcessError):
    """A bot failed in a way that loses its game."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return BotFault, (self.reason, str(self))


class OutsideBot(Bot):
    """After a fault its process is gone, and `prepare` starts another."""

    margin = 0.0
    """The seconds by which the referee lets a clock be overrun."""
    opponent_clock: Clock | None = None
    """Kept up to date by the referee, if the opponent has a clock."""

    def __init__(self, tc: TimeControl | None, timeout: float) -> None:
        within("timeout", timeout, 0.001, MAX_SECONDS)
        self.time_control = tc
        self.timeout = timeout

    def files(self) -> dict[str, Path]:
        """The files that decide how it plays and are not sent to workers, by a name for each."""
        return {}

    def follow(self, start: State, moves: list[str], state: State) -> None:
        """Hear how the game came to the state that `think` is about to get."""

    def patience(self, clock: Clock | None) -> float:
        """How long to wait for a move."""
        return clock.remaining + self.margin if clock else self.timeout

    def silence(self, seconds: float, clock: Clock | None = None) -> BotFault:
        if clock:
            return BotFault(TIME_FORFEIT, f"no move in the {seconds:.3f} s that it had left")
        return BotFault(STALL, f"no answer in {seconds:g} s (the bot's timeout= sets this)")


def programs_of(bots: Iterable[Bot]) -> dict[str, Path]:
    outside = (bot for bot in bots if isinstance(bot, OutsideBot))
    return {name: file for bot in outside for name, file in bot.files().items()}


def legal_move(state: State, move: str) -> str:
    """A bot's answer as the game spells it."""
    try:
        outcome = state.play(move).outcome
    except InputError as error:
        raise BotFault(ILLEGAL_MOVE, str(error)) from None
    return move if outcome and outcome.reason == "resignation" else state.spell(move)
