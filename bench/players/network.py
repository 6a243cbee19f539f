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
from typing import TYPE_CHECKING

from search.bots.base import Bot, Choice, Clock
from search.inputs.errors import InputError, quoted
from search.inputs.settings import Reader, boolean, integer, number, read_settings
from search.mcts.guidance import Guidance

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State
    from search.mcts.guided import Evaluator, GuidedSearch
    from search.mcts.roots import Searched

_READERS: dict[str, Reader] = {
    **dict.fromkeys(("file", "function", "weights", "name"), str),
    **dict.fromkeys(("sims", "considered"), integer),
    "root": str.lower,
    **dict.fromkeys(("noise", "decisive"), boolean),
    **dict.fromkeys(("temperature", "c", "value_scale", "alpha", "noise_share"), number),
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

    def __init__(self, file: Path, function: str, weights: Path | None, guidance: Guidance) -> None:
        self._file, self._function, self._weights = file, function, weights
        self._guidance, self._seed = guidance, 0
        self._search: GuidedSearch | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> NetworkBot:
        values = read_settings("network", settings, _READERS)
        if "file" not in values:
            raise InputError(
                "the network bot needs a file, such as network:file=net.py,weights=net.pt"
            )
        file = _existing(values.pop("file"))
        weights = _existing(values.pop("weights")) if "weights" in values else None
        return cls(file, values.pop("function", "load"), weights, Guidance(**values))

    def prepare(self, game: Game) -> None:
        if self._search and self._search.encoding.game == game:
            return
        from search.mcts.guided import GuidedSearch

        try:
            with _PRINTS_TO_STDERR:
                search = GuidedSearch(game, self._load(game), self._guidance)
                start = game.start()
                search.encoding.move(start, search.run([start]).actions[0])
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

    def search(self, states: Sequence[State]) -> Searched:
        """Search several positions at once, which is much quicker than one by one."""
        self.prepare(states[0].game)
        assert self._search
        with _PRINTS_TO_STDERR:
            return self._search.run(states)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        from search.evaluation import LOGIT_SCORE

        found = self.search([state])
        assert self._search
        score = 2 * LOGIT_SCORE * math.atanh(max(-0.9999, min(0.9999, found.values.item())))
        move = self._search.encoding.move(state, found.actions[0])
        return Choice(move, round(score), None, int(found.visits.sum()))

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
