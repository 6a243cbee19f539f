"""What a bot is, and what it reports."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from time import perf_counter
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from search.bots.locking import LOCK, exclusive, lock_of
from search.game.codes import LOGIT_SCORE, WIN_SCORE
from search.inputs.arguments import whole
from search.inputs.errors import InputError, within

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

MAX_SECONDS = 86_400
MAX_LINES = 500
MAX_PERIOD_MOVES = 10_000

# `stop` and `line` are left out: other threads call them during a search.
_EXCLUSIVE = ("prepare", "new_game", "think", "search", "search_lines", "close")


@dataclass(frozen=True)
class TimeControl:
    """`base` seconds for the game or for every `moves` moves, and seconds added after each move."""

    base: float
    increment: float = 0.0
    moves: int | None = None

    def __post_init__(self) -> None:
        within("the base time", self.base, 0 if self.increment >= 0.001 else 0.001, MAX_SECONDS)
        within("the increment", self.increment, 0, MAX_SECONDS)
        if self.moves is not None:
            within("the moves of a time control", self.moves, 1, MAX_PERIOD_MOVES)

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        """Read `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as cutechess and fastchess write it."""
        period, slash, times = text.rpartition("/")
        base, plus, increment = times.partition("+")
        minutes, colon, seconds = base.rpartition(":")
        try:
            moves = int(period) if slash and period not in ("inf", "infinite") else 0
            parts = float(minutes) if colon else 0.0, float(seconds.removesuffix("s"))
            added = float(increment.removesuffix("s")) if plus else 0.0
            if colon and "-" in base:
                raise ValueError
        except ValueError:
            raise ValueError(
                "expected [MOVES/][MINUTES:]SECONDS[+INCREMENT], such as 10+0.1, 40/60 or 1:30+1"
            ) from None
        return cls(60 * parts[0] + parts[1], added, moves or None)

    def start(self) -> Clock:
        """The clock before the first move. With no base time, that move gets the increment."""
        return Clock(self.base or self.increment, self.increment, self.moves)

    def after(self, clock: Clock, spent: float) -> Clock:
        """The clock after a move. What is left of a period is carried into the next."""
        remaining, to_go = max(clock.remaining - spent, 0) + self.increment, clock.moves_to_go
        if to_go == 1:
            return Clock(remaining + self.base, self.increment, self.moves)
        return Clock(remaining, self.increment, to_go and to_go - 1)


class Clock(NamedTuple):
    """The mover's clock, in seconds. `moves_to_go` counts this move, until more time is added."""

    remaining: float
    increment: float = 0.0
    moves_to_go: int | None = None


class Choice(NamedTuple):
    """A bot's move. `score` is for the mover, in units of which a chess pawn is about 100."""

    move: str
    score: int | None = None
    depth: int | None = None
    nodes: int | None = None


@dataclass(frozen=True)
class Line:
    """One move of the root, and what is expected after it. Only MCTS has `visits`."""

    move: str
    score: int | None
    win_in: int | None
    pv: tuple[str, ...]
    visits: int | None = None

    @classmethod
    def of(cls, pv: tuple[str, ...], score: int | None, visits: int | None = None) -> Line:
        return cls(pv[0], score, win_in(score), pv, visits)


@dataclass(frozen=True)
class Analysis:
    """What a search found. `win_in` counts plies to a proven end, negative for a loss."""

    best: str
    pv: tuple[str, ...]
    depth: int | None
    nodes: int | None
    seconds: float
    score: int | None
    win_in: int | None
    lines: tuple[Line, ...] = ()
    """The best moves, best first."""


class Bot(ABC):
    """A player of any game. One bot plays one game at a time: threads that share it take turns."""

    name: str = "bot"
    time_control: TimeControl | None = None
    """If set, whoever runs the game keeps this bot's clock and passes it to `think`."""
    _think_lock: ClassVar[str] = LOCK

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        built_in = cls.__module__.startswith(("search.", "bench."))
        # A user's `think` has a lock of its own, and the user's other methods have none: they
        # may wait for a thread that runs the built-in search, as a bot that ponders does.
        lock = LOCK if built_in else f"{LOCK}_of_subclass"
        for name in _EXCLUSIVE if built_in else ("think",):
            if isinstance(method := vars(cls).get(name), FunctionType):
                setattr(cls, name, exclusive(method, lock))
        if "think" in vars(cls):
            cls._think_lock = lock

    def check(self, game: Game) -> None:  # noqa: B027
        """Raise InputError if this bot cannot play the game. Compiles and starts nothing."""

    def prepare(self, game: Game) -> None:  # noqa: B027
        """Do all slow set-up, such as compiling, so that none of it runs on a clock."""

    def new_game(self, seed: int = 0) -> None:  # noqa: B027
        """Forget earlier games. What follows depends only on the seed and the positions."""

    def close(self) -> None:  # noqa: B027
        """Release what `prepare` started."""

    @abstractmethod
    def think(self, state: State, clock: Clock | None = None) -> Choice:
        """Pick a move, and say what is known about it."""

    def choose(self, state: State) -> str:
        """Pick a move."""
        return self.think(state).move

    def analyse(self, state: State, multipv: int = 1) -> Analysis:
        """Search the position, and report the lines after the best `multipv` moves."""
        whole("multipv", multipv, 1, MAX_LINES)
        with lock_of(self, self._think_lock):  # so that the line is this search's
            self.prepare(state.game)
            started = perf_counter()
            (move, score, depth, nodes), lines = self._think_of_lines(state, multipv)
            seconds = perf_counter() - started
        return Analysis(move, lines[0].pv, depth, nodes, seconds, score, win_in(score), lines)

    def _think_of_lines(self, state: State, count: int) -> tuple[Choice, tuple[Line, ...]]:
        if count > 1:
            raise InputError(f"{self.name} gives one line: only alphabeta and mcts give several")
        choice = Choice(*self.think(state))
        line = Line(choice.move, choice.score, win_in(choice.score), self.line(state, choice.move))
        return choice, (line,)

    def line(self, state: State, best: str) -> tuple[str, ...]:
        """The principal variation behind the last move that was chosen."""
        return (best,)


def win_in(score: int | None) -> int | None:
    """The plies to the end that a score proves, negative for a loss."""
    if score is None or abs(score) < WIN_SCORE - 1000:
        return None
    return WIN_SCORE - score if score > 0 else -WIN_SCORE - score


def expected_score(score: float) -> float:
    """What the mover can expect, from 0 for a sure loss to 1 for a sure win."""
    return (1 + math.tanh(score / (2 * LOGIT_SCORE))) / 2


def require_turn(state: State) -> None:
    if state.outcome is not None:
        raise InputError(f"there is no move to choose: the game is over, {state.outcome}")
