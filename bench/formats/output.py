"""The one way in which a command writes a file for the user. It loses none of theirs."""

from __future__ import annotations

import filecmp
import json
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import IO

from bench.jobs.folder import RUN_FILE, is_run_state
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file
from search.storage.checked import read_json

log = logging.getLogger("rexlab")

GENERATOR = "rexlab, which may replace this file"
"""Our pages and plots name this as their maker."""
RESULTS_FILE = ".results.json"
"""In a run's folder: the hash of each file that `write_result` wrote there."""

Name = str | os.PathLike[str]


class Output:
    """A file to write. Making one checks it and touches nothing, so make it before the work.

    It is refused if it is one of the `inputs` (paths, or specs that name files), a network, or a
    file of a run. Any other earlier file with different content is kept beside the new one.
    `replaces` says whether the earlier file is the command's own, which needs no such care.
    """

    def __init__(
        self,
        name: Name,
        *endings: str,
        inputs: Iterable[Name | None] = (),
        replaces: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        self.path = Path(os.path.expanduser(name))
        self._inputs, self._replaces = [os.fspath(each) for each in inputs if each], replaces
        if endings and self.path.suffix.lower() not in endings:
            raise self._refusal(f"its name must end in {' or '.join(endings)}")
        self._check()

    def __str__(self) -> str:
        return str(self.path)

    def open(self) -> AbstractContextManager[IO[bytes]]:
        """The file appears only when the block ends without an error."""
        target = Path(os.path.realpath(self.path))

        def ready(draft: Path) -> None:
            # The work may have been long, so what is there now is looked at afresh.
            if target.exists() and not self._replaces(target):
                _keep(target, draft)

        return atomic_file(target if self.path.is_symlink() else self.path, ready)

    def write(self, content: bytes) -> None:
        with self.open() as file:
            file.write(content)

    def _check(self) -> None:
        target = Path(os.path.realpath(self.path))
        if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
            raise self._refusal("its folder does not exist, or cannot be written to")
        if run := _run_of(target):
            raise self._refusal(f"it belongs to the run in {run}. Choose another name")
        if not target.exists():
            return
        if not target.is_file():
            raise self._refusal("it is a folder" if target.is_dir() else "it is not a plain file")
        if self._replaces(target):
            return
        if any(_same(target, part) for text in self._inputs for part in _parts(text)):
            raise self._refusal("this command reads it. Choose another name")
        if is_network(target):
            raise self._refusal("it is a network. Choose another name")

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"cannot write {self.path}: {cause}")


def is_network(path: Path) -> bool:
    with suppress(PermissionError), path.open("rb") as file:
        return b"rexlab network" in file.read(40)
    return False


def is_our_picture(path: Path) -> bool:
    """Whether a file is a page or a plot that rexlab made."""
    with suppress(PermissionError):
        return GENERATOR.encode() in path.read_bytes()
    return False


def write_result(folder: Path, name: str, content: bytes) -> None:
    """Write a report, table or plot into a run's folder, in place of the one that the run wrote.

    A file of that name that the user has put there or changed is kept beside it.
    """
    path, written = folder / name, _results(folder)

    def ready(draft: Path) -> None:
        if path.exists() and not (path.is_file() and _hash(path.read_bytes()) == written.get(name)):
            _keep(path, draft)

    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path, ready) as file:
        file.write(content)
    if written.get(name) != _hash(content):
        with atomic_file(folder / RESULTS_FILE) as file:
            file.write(json.dumps(written | {name: _hash(content)}).encode())


def _keep(path: Path, draft: Path) -> None:
    """Move a file aside, unless the draft says the same. Its ending stays, so that it opens."""
    with suppress(PermissionError):
        if filecmp.cmp(path, draft, shallow=False):
            return
    for number in count(1):
        kept = path.with_name(f"{path.stem}.earlier-{number}{path.suffix}")
        with suppress(FileExistsError):
            kept.mkdir() if path.is_dir() else kept.touch(exist_ok=False)  # claims the name
            path.replace(kept)
            log.warning("The earlier %s is kept as %s.", path.name, kept)
            return


def _run_of(path: Path) -> Path | None:
    for folder in (folder for folder in path.parents if os.path.isfile(folder / RUN_FILE)):
        name = path.relative_to(folder).as_posix()
        if is_run_state(name) or name in _results(folder):
            return folder
    return None


def _results(folder: Path) -> dict[str, str]:
    with suppress(InputError):
        return read_json(folder / RESULTS_FILE, dict[str, str])
    return {}


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()


def _parts(spec: str) -> Iterator[str]:
    """Every stretch of a spec that could be a path, which may itself hold the separators."""
    cuts = [-1, *(found.start() for found in re.finditer("[:,=+]", spec)), len(spec)]
    for place, start in enumerate(cuts):
        yield from (spec[start + 1 : end].strip() for end in cuts[place + 1 : place + 9])


def _same(path: Path, name: str) -> bool:
    with suppress(OSError, ValueError):
        return path.samefile(os.path.expanduser(name))
    return False
