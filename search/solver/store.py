"""Tables in the user's cache: a line of JSON, then the values, compressed."""

import hashlib
import inspect
import json
import logging
import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from search.compiler.cache import cache_folder
from search.compiler.sources import source_digest
from search.solver.material import Endings, Material
from search.storage.atomic import atomic_file
from search.storage.checked import parse_json

FORMAT = 2
_MAX_HEADER = 1 << 16  # bytes

log = logging.getLogger("rexlab")


class Store:
    """One game's tables. A table that other code made is as good as absent."""

    def __init__(self, endings: Endings) -> None:
        self._endings = endings
        code = Path(__file__).with_name("tablebase.py"), Path(inspect.getfile(type(endings)))
        # The record's type names a hash of the game's source, a user's mutators included.
        self._rules = _digest(f"{endings.game.dtype.names} {source_digest(code)}".encode())
        self._unsaved: dict[Material, np.ndarray] = {}

    def path(self, material: Material) -> Path:
        name = self._endings.name
        label = re.sub(r"[^\w+-]", "_", f"{name[:60]}-{self._endings.write(material)}")
        digest = _digest(f"{name} {material.code} {material.lasting}".encode())[:12]
        return cache_folder("tables") / f"{label}-{digest}.v{FORMAT}.table"

    def has(self, material: Material) -> bool:
        """Whether the table seems to be there. Only `load` finds all damage."""
        try:
            with self.path(material).open("rb") as file:
                header = parse_json(file.readline(_MAX_HEADER), dict[str, Any], "a table")
            return material in self._unsaved or self._is_current(header, material)
        except (OSError, ValueError):
            return material in self._unsaved

    def load(self, material: Material) -> np.ndarray | None:
        if material in self._unsaved:
            return self._unsaved[material]
        path = self.path(material)
        try:
            line, _, payload = path.read_bytes().partition(b"\n")
            header = parse_json(line, dict[str, Any], path)
            if not self._is_current(header, material):
                return None
            if header["sha256"] == _digest(payload):
                entries = self._endings.entries(material)
                data = zlib.decompress(payload, bufsize=entries)
                return np.frombuffer(data, f"<u{len(data) // entries}")
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError):
            pass
        log.warning("The table %s is damaged, and will be rebuilt.", path)
        return None

    def save(self, material: Material, values: np.ndarray) -> None:
        path = self.path(material)
        payload = zlib.compress(values.astype(f"<u{values.itemsize}", copy=False).data, 1)
        header = {**self._header(material), "sha256": _digest(payload)}
        try:
            with atomic_file(path) as file:
                file.write(json.dumps(header).encode() + b"\n")
                file.write(payload)
        except OSError as error:
            log.warning("Could not keep a table, so it stays in memory: %s", error)
            self._unsaved[material] = values

    def _header(self, material: Material) -> dict[str, Any]:
        endings = self._endings
        letters = [endings.letter(piece) for piece in material.pieces]
        whites, layout = len(material.army(0)), endings.layout(material)[0]
        return {
            "format": FORMAT,
            "game": endings.name,
            "pieces": letters[:whites] + [letter.lower() for letter in letters[whites:]],
            "lasting": material.lasting,
            "squares": layout["squares"][: layout["square_count"]].tolist(),
            "anchors": layout["kept"][: layout["kept_count"]].tolist(),
            "symmetries": list(map(list, endings.symmetries(material) if material.pieces else ())),
            "rules": self._rules,
        }

    def _is_current(self, header: dict[str, Any], material: Material) -> bool:
        return all(header.get(key) == value for key, value in self._header(material).items())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
