"""A user's own class as a bot. It runs in a process of its own, so nothing it does ends a run."""

from __future__ import annotations

import json
import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench.jobs.worker import Worker, WorkerDied
from bench.players.host import Host
from bench.players.outside import (
    CRASH,
    DEFAULT_TIMEOUT,
    READERS,
    START_SECONDS,
    BotFault,
    OutsideBot,
)
from search.bots.base import Choice, Clock, TimeControl, require_turn
from search.inputs.errors import InputError, quoted
from search.inputs.settings import read_settings

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

_READERS = {"file": str, "class": str, **READERS}


class PythonBot(OutsideBot):
    def __init__(
        self, host: Host, tc: TimeControl | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        super().__init__(tc, timeout)
        self._host = pickle.dumps(host)
        self._worker: Worker | None = None
        self._game: Game | None = None
        self._seed = 0
        self._begun = False
        """Whether this process has been told of a game."""

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> PythonBot:
        """Settings other than file, class, tc and timeout go to the class's constructor."""
        own = {key: text for key, text in settings.items() if key.lower() in _READERS}
        values = read_settings("python", own, _READERS)
        if "file" not in values:
            raise InputError(
                "the python bot needs a file, such as python:file=mybot.py,class=MyBot"
            )
        path = Path(os.path.expanduser(values.pop("file")))
        if not os.path.isfile(path):
            raise InputError(f"there is no bot file {quoted(str(path), 200)}")
        arguments = {key: _typed(text) for key, text in settings.items() if key not in own}
        return cls(Host(path.absolute(), values.pop("class", None), arguments), **values)

    def prepare(self, game: Game) -> None:
        if self._worker and game == self._game:
            return
        self.close()
        self._worker, self._game, self._begun = Worker(), game, False
        try:
            self._call("prepare", (game,), max(self.timeout, START_SECONDS))
        except (BotFault, InputError) as error:
            raise InputError(f"bot {quoted(self.name)} cannot start: {error}") from None

    def new_game(self, seed: int = 0) -> None:
        self._seed = seed
        if self._worker:
            self._begun = True
            self._call("new_game", (seed,), self.timeout)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        if not self._begun:
            self.new_game(self._seed)
        return self._call("think", (state, clock), self.patience(clock), clock)

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.release()
            worker.kill()

    def _call(
        self, method: str, arguments: tuple[Any, ...], seconds: float, clock: Clock | None = None
    ) -> Any:
        worker, self._worker = self._worker, None
        assert worker
        try:
            worker.submit(self._host, (method, arguments))
            if not worker.connection.poll(seconds):
                raise self.silence(seconds, clock)
            answer = worker.result()
            self._worker = worker
            return answer
        except WorkerDied as death:
            raise BotFault(CRASH, f"its process {death}") from None
        finally:
            if not self._worker:
                worker.kill()


def _typed(text: str) -> Any:
    """A number or a truth value where the text is one, and otherwise the text."""
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text
