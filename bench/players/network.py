"""The `network` bot: a guided search around the evaluator that a user's file makes."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import TYPE_CHECKING, Any

from search.bots.base import MAX_SECONDS, Bot, Choice, Clock, TimeControl
from search.game.codes import LOGIT_SCORE
from search.inputs.arguments import whole
from search.inputs.errors import InputError, quoted, within
from search.inputs.settings import Reader, boolean, integer, number, read_settings
from search.mcts.guidance import Guidance

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State
    from search.mcts.batched import BatchedSearch
    from search.mcts.guided import Evaluator
    from search.mcts.roots import Searched

DEFAULT_BATCH, MAX_BATCH = 16, 1024

_READERS: dict[str, Reader] = {
    **dict.fromkeys(("file", "function", "weights", "name"), str),
    **dict.fromkeys(("sims", "considered", "batch"), integer),
    "root": str.lower,
    **dict.fromkeys(("noise", "decisive", "reuse"), boolean),
    **dict.fromkeys(("temperature", "c", "value_scale", "alpha", "noise_share"), number),
    "time": number,
    "tc": TimeControl.parse,
}


class _PrintsToStderr:
    """As `redirect_stdout`, which would stay in force if two threads left it out of order."""

    def __init__(self) -> None:
        self._lock, self._inside = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._stdout, sys.stdout = sys.stdout, sys.stderr
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.stdout = self._stdout


_PRINTS_TO_STDERR = _PrintsToStderr()


class NetworkBot(Bot):
    """The file's `function(game, weights)` returns the evaluator. It runs in this process."""

    name = "network"

    def __init__(
        self,
        file: Path,
        function: str,
        weights: Path | None,
        time: float | None = None,
        tc: TimeControl | None = None,
        batch: int = DEFAULT_BATCH,
        reuse: bool = True,
        **guidance: Any,
    ) -> None:
        if time is not None:
            within("time", time, 0.001, MAX_SECONDS)
        if (time or tc) and guidance.get("root") == "gumbel" and "sims" not in guidance:
            raise InputError("root=gumbel must know its budget: give sims too")
        self.seconds, self.time_control, self._sims = time, tc, guidance.get("sims")
        self._batch, self._reuse = whole("batch", batch, 1, MAX_BATCH), reuse
        self._file, self._function, self._weights = file, function, weights
        self._guidance, self._seed = Guidance(**guidance), 0
        self._search: BatchedSearch | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> NetworkBot:
        values = read_settings("network", settings, _READERS)
        if "file" not in values:
            raise InputError(
                "the network bot needs a file, such as network:file=net.py,weights=net.pt"
            )
        file = _existing(values.pop("file"))
        weights = _existing(values.pop("weights")) if "weights" in values else None
        return cls(file, values.pop("function", "load"), weights, **values)

    def prepare(self, game: Game) -> None:
        if self._search and self._search.encoding.game == game:
            return
        from search.mcts.batched import BatchedSearch

        try:
            with _PRINTS_TO_STDERR:
                evaluate = self._load(game)
                search = BatchedSearch(game, evaluate, self._guidance, self._batch, self._reuse)
                search.search(game.start(), 1, None)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
            cause = str(error) if isinstance(error, InputError) else cause
            raise InputError(f"bot {quoted(self.name)} cannot start: {cause}") from error
        self._search = search
        self.new_game(self._seed)

    def new_game(self, seed: int = 0) -> None:
        self._seed = seed % 2**63
        if self._search:
            self._search.reseed(self._seed)
            self._search.forget()

    def search(self, states: Sequence[State]) -> Searched:
        """Search several positions at once, which is much quicker than one by one."""
        self.prepare(states[0].game)
        assert self._search
        with _PRINTS_TO_STDERR:
            return self._search.run(states)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        from search.bots.engine import allot

        self.prepare(state.game)
        assert self._search
        seconds = allot(self.seconds, self.time_control, clock)
        sims = self._sims if self.seconds or self.time_control else self._guidance.sims
        with _PRINTS_TO_STDERR:
            move, value, made = self._search.search(state, sims, seconds[0] if seconds else None)
        score = 2 * LOGIT_SCORE * math.atanh(max(-0.9999, min(0.9999, value)))
        return Choice(state.game.write_move(state.packed, move), round(score), None, made)

    def close(self) -> None:
        self._search = None

    def _load(self, game: Game) -> Evaluator:
        if str(self._file.parent) not in sys.path:
            sys.path.append(str(self._file.parent))  # for the modules beside it
        name = f"rexlab_network_{self._file.stem}"
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = path = str(self._file)
        code = SourceFileLoader(name, path).source_to_code(self._file.read_bytes(), path)
        exec(code, vars(module))
        function = getattr(module, self._function, None)
        if not callable(function):
            raise InputError(f"{self._file.name} has no function {self._function}(game, weights)")
        return function(game, self._weights)


def _existing(text: str) -> Path:
    path = Path(os.path.expanduser(text))
    if not os.path.isfile(path):
        raise InputError(f"the network bot has no file {quoted(text, 200)}")
    return path.absolute()
