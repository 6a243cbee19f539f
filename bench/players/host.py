"""The far side of a `python:` bot: loads the user's class and calls it."""

from __future__ import annotations

import os
import random
import sys
import traceback
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from bench.jobs.worker import Work
from bench.players.outside import CRASH, ILLEGAL_MOVE, BotFault, legal_move
from search.bots.base import WIN_SCORE, Choice, Clock
from search.inputs.errors import InputError, quoted, unknown
from search.storage import reads

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

MODULE = "rexlab_user_bot"
MAX_COUNT = 10**15


@dataclass
class Host(Work[tuple[str, tuple[Any, ...]], Any]):
    """A job is the name of one of the methods below, with its arguments."""

    path: Path
    class_name: str | None
    arguments: dict[str, Any]
    _bot: Any = None

    def do(self, job: tuple[str, tuple[Any, ...]]) -> Any:
        method, arguments = job
        try:
            return getattr(self, method)(*arguments)
        except BotFault:
            raise
        except (Exception, SystemExit) as error:
            raise BotFault(CRASH, self._describe(error)) from None

    def prepare(self, game: Game) -> None:
        _seed_libraries(0)  # so that every process builds the same bot
        self._bot = self._load()(**self.arguments)
        # Load the kernels behind a state's methods now, off the clock.
        start, moves = game.opening(0, 1)
        start.play_all(moves)
        self._optional("check", game)
        self._optional("prepare", game)

    def new_game(self, seed: int) -> None:
        _seed_libraries(seed)
        self._optional("new_game", seed)

    def think(self, state: State, clock: Clock | None) -> Choice:
        bot = self._bot
        answer = bot.think(state, clock) if hasattr(bot, "think") else bot.choose(state)
        move, *numbers = answer if isinstance(answer, Choice) else Choice(answer)
        if not isinstance(move, str):
            raise BotFault(ILLEGAL_MOVE, f"a move is text, not {quoted(repr(move))}")
        # Many searches score a win as infinity.
        limits = (WIN_SCORE, MAX_COUNT, MAX_COUNT)
        score, depth, nodes = map(_whole, numbers, limits)
        return Choice(legal_move(state, str(move)), score, depth, nodes)

    def close(self) -> None:
        self._optional("close")

    def _load(self) -> type:
        reads.watch()
        # Compiled libraries open files unheard, so any setting that names a file counts as read.
        named = (os.path.abspath(v) for v in self.arguments.values() if isinstance(v, str))
        reads.add([(os.path.abspath(self.path), name, False) for name in named])
        sys.path.append(str(self.path.parent))  # for the modules beside it
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = str(self.path)
        loader = SourceFileLoader(MODULE, module.__file__)
        exec(loader.source_to_code(self.path.read_bytes(), module.__file__), vars(module))
        bots = {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type) and (hasattr(value, "choose") or hasattr(value, "think"))
        }
        own = [name for name, value in bots.items() if value.__module__ == MODULE]
        if self.class_name in bots:
            return bots[self.class_name]
        if not own:
            raise InputError(f"{self.path.name} has no class with a choose(state) method")
        if self.class_name:
            raise unknown("bot class", self.class_name, own)
        if len(own) > 1:
            raise InputError(f"{self.path.name} has several bots: add class={' or '.join(own)}")
        return bots[own[0]]

    def _optional(self, method: str, *arguments: Any) -> None:
        if hasattr(self._bot, method):
            getattr(self._bot, method)(*arguments)

    def _describe(self, error: BaseException) -> str:
        """The error on one line, with the last place in the user's file that it passed."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
        if isinstance(error, InputError) and not lines:
            return str(error)
        place = f" ({self.path.name}, line {lines[-1]})" if lines else ""
        return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{place}"


def _seed_libraries(seed: int) -> None:
    import numpy as np

    random.seed(seed)
    np.random.seed(seed % 2**32)


def _whole(number: float | None, limit: int) -> int | None:
    if number is None or number != number:
        return None
    return int(max(-limit, min(number, limit)))
