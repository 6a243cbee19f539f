"""The user's files that a game and its bots name, packed to travel with the work."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from bench.bots import make_bot
from bench.games import make_game
from bench.players.kept import is_kept, keep, kept_path
from search.inputs.errors import InputError
from search.inputs.settings import split_settings
from search.storage.atomic import atomic_file

if TYPE_CHECKING:
    from search.bots.base import Bot
    from search.game.base import Game

FILE_SETTINGS = ("file", "weights", "net", "eval", "rules", "plugin")
_PARTS = re.compile(r"(\+|(?<=\.py):)", re.IGNORECASE)  # of a game's spec, where a path may end
MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class UserFiles:
    """File contents by the path that names them. Workers make games and bots through this."""

    files: dict[str, bytes]

    @classmethod
    def pack(cls, game: Game, bots: Iterable[str]) -> UserFiles:
        paths = [part for part in _PARTS.split(game.spec) if str(_path(part)) in game.files]
        for spec in bots:
            settings = split_settings(spec.partition(":")[2])
            paths += [value for key, value in settings.items() if key.lower() in FILE_SETTINGS]
        files = {}
        for path in filter(lambda path: _path(path).is_file(), paths):
            if _path(path).stat().st_size > MAX_BYTES:
                raise InputError(f"{path} is over {MAX_BYTES >> 20} MB, too large to send")
            files[path] = _path(path).read_bytes()
        return cls(files)

    @property
    def digests(self) -> dict[str, str]:
        return {path: sha256(content).hexdigest()[:16] for path, content in self.files.items()}

    def game(self, spec: str) -> Game:
        return make_game("".join(map(self._unpack, _PARTS.split(spec))))

    def bot(self, spec: str) -> Bot:
        kind, _, text = spec.partition(":")
        return make_bot(f"{kind}:{self.settings(text)}")

    def settings(self, text: str) -> str:
        """A bot's settings, with the paths that its files have on this machine."""
        return ",".join(
            f"{key}={self._unpack(value) if key.lower() in FILE_SETTINGS else value}"
            for key, value in split_settings(text).items()
        )

    def _unpack(self, path: str) -> str:
        """The path itself if it has the same content here, and otherwise that of a copy."""
        content = self.files.get(path)
        if content is None or _holds(_path(path), content):
            return path
        if is_kept(path):
            return keep(content)
        from search.compiler.cache import writable_folder

        copy = writable_folder("user-files") / self.digests[path] / Path(path).name
        if not _holds(copy, content):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(copy) as file:
                file.write(content)
        return str(copy)


def _path(text: str) -> Path:
    return kept_path(text) if is_kept(text) else Path(os.path.expanduser(text))


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False
