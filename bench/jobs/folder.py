"""A run's folder: its settings in run.json, and its lock."""

from __future__ import annotations

import json
import logging
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from bench.jobs.inputs import Inputs, changed, digest, with_new_reads
from bench.jobs.origin import origin
from bench.jobs.versions import release, versions
from bench.stats.sprt import Sprt
from search.inputs.errors import InputError
from search.storage import reads
from search.storage.atomic import atomic_file
from search.storage.checked import checked, read_json

log = logging.getLogger("rexlab")

FORMAT = 1
RUN_FILE = "run.json"
LOCK_FILE = ".lock"
SOURCES = "sources"
_DOERS = ("command", "cpu")  # a run that is resumed with others notes them too
_STATE = re.compile(
    r"(run|tree|leads|progress)\.json|games\.jsonl|(start|generation-.*)\.nnue|shard-.*\.npz"
)


@dataclass(frozen=True)
class _Settings:
    games: int
    game: str = ""
    sprt: Sprt | None = None


@dataclass(frozen=True)
class _RunFile:
    """The fields that are read back. The other settings are only compared."""

    settings: _Settings
    kind: str = ""
    finished: bool = False
    names: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    inputs: Inputs = field(default_factory=dict)
    programs: dict[str, str | None] = field(default_factory=dict)
    resumed_with: list[dict[str, str]] = field(default_factory=list)
    resumed_by: list[dict[str, str]] = field(default_factory=list)


def read_run(folder: Path) -> dict[str, Any] | None:
    """What a folder's run.json holds, or None if it has none."""
    path = folder / RUN_FILE
    if not path.is_file():
        return None
    run = read_json(path, dict[str, Any], FORMAT)
    if sprt := checked(run, _RunFile, path).settings.sprt:
        run["settings"]["sprt"] = asdict(sprt)
    return run


def is_run_state(name: str) -> bool:
    """Whether a file of this name in a run's folder is one that the run resumes from."""
    return bool(_STATE.fullmatch(name))


class RunFolder:
    """Making one only checks the folder. Entering it creates, locks and describes it.

    A used folder takes only the settings that it holds, but for a larger `games`. Whatever the code
    in the setting `files` reads must stay the same too, and so must the files in `programs`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        kind: str,
        settings: Mapping[str, Any],
        programs: Mapping[str, Path] | None = None,
    ):
        self.path = Path(path).expanduser()
        self._programs = {name: digest(file) for name, file in (programs or {}).items()}
        self._settings = json.loads(json.dumps(settings))
        self._run: dict[str, Any] = {"format": FORMAT, "kind": kind, "versions": versions()}
        self._lock = FileLock(self.path / LOCK_FILE, timeout=0)
        if self._check():  # say now that it is in use, before any compiling
            self._acquire()
            self._lock.release()

    def __enter__(self) -> Self:
        self.path.mkdir(parents=True, exist_ok=True)
        self._acquire()
        try:
            now = origin()
            run = self._check() or self._run | now
            earlier = [run, *run.get("resumed_by", ())]
            if not any(all(each.get(key) == now[key] for key in _DOERS) for each in earlier):
                run.setdefault("resumed_by", []).append(now)
            if versions() not in (run.get("versions"), *run.get("resumed_with", ())):
                log.warning("%s was begun with other versions. %s lists both.", self.path, RUN_FILE)
                run.setdefault("resumed_with", []).append(versions())
            self._run = run | {"settings": self._settings}
            self.note(finished=False, **({"programs": self._programs} if self._programs else {}))
            self._note_reads()
            self._keep_sources()
        except BaseException:
            self._lock.release()
            raise
        reads.LISTENERS.append(self._note_reads)
        return self

    def __exit__(self, *_: object) -> None:
        reads.LISTENERS.remove(self._note_reads)
        self._lock.release()

    def note(self, **facts: Any) -> None:
        """Add to run.json."""
        self._run |= facts
        with atomic_file(self.path / RUN_FILE) as file:
            file.write(json.dumps(self._run, indent=2).encode() + b"\n")

    def _keep_sources(self) -> None:
        """Stored games cannot be replayed without the Python files that gave their rules."""
        for name, mark in self._settings.get("files", {}).items():
            source = Path(name).expanduser()
            copy = self.path / SOURCES / mark / source.name
            if source.suffix.lower() == ".py" and not copy.exists() and digest(source) == mark:
                copy.parent.mkdir(parents=True, exist_ok=True)
                with atomic_file(copy) as file:
                    file.write(source.read_bytes())

    def _note_reads(self) -> None:
        known = self._run.get("inputs", {})
        if (found := with_new_reads(known, self._settings.get("files", ()))) != known:
            self.note(inputs=found)

    def _acquire(self) -> None:
        if not _try_lock(self._lock):
            raise InputError(
                f"{self.path} is in use by another run: wait for it, or choose another --out"
            )

    def _check(self) -> dict[str, Any] | None:
        nearest = next(path for path in (self.path, *self.path.parents) if os.path.exists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file: --out takes a folder")
        if not os.access(nearest, os.W_OK):
            raise InputError(f"{nearest} cannot be written to: choose another --out")
        run = read_run(self.path)
        if run is None:
            if any(self.path.glob("*.jsonl")):
                raise InputError(f"{self.path} has games but no {RUN_FILE}: choose another --out")
            for name in filter(is_run_state, (each.name for each in self.path.glob("*"))):
                raise InputError(f"{self.path} has {name} but no {RUN_FILE}: choose another --out")
            return None
        stored = {"kind": run.get("kind"), **run["settings"]}
        for key, wanted in {"kind": self._run["kind"], **self._settings}.items():
            held = stored.get(key)
            if held != wanted and not (key == "games" and wanted > held):
                raise InputError(
                    f"{self.path} holds a run with {key} = {json.dumps(held)}, not "
                    f"{json.dumps(wanted)}.\nUse the same settings, or choose another --out."
                )
        then = (run.get("programs") or self._programs).values()
        swapped = (name for name, now in self._programs.items() if now not in then)
        for file in chain(swapped, changed(run.get("inputs", {}))):
            raise InputError(
                f"{self.path} holds a run that depends on {file}, which has changed since.\n"
                "Put the earlier file back, or choose another --out."
            )
        return run


def default_folder(
    label: str, settings: Mapping[str, Any], programs: Mapping[str, Path] | None = None
) -> Path:
    """Where a run goes if the user does not say: its interrupted folder, or else a new one."""
    home = Path("runs") if os.access(".", os.W_OK) else user_data_path("rexlab") / "runs"
    engines = list(map(digest, (programs or {}).values()))
    mark = sha256(json.dumps([settings, release(), *engines]).encode()).hexdigest()[:6]
    paths = (home / (f"{label}-{mark}" + (f"-{n}" if n > 1 else "")) for n in count(1))
    return next(path for path in paths if _is_free(path, settings))


def _is_free(path: Path, settings: Mapping[str, Any]) -> bool:
    if not path.exists():
        return True
    lock = FileLock(path / LOCK_FILE, timeout=0)
    if not _try_lock(lock):
        return False
    try:
        run = read_run(path)
    except InputError:
        return False
    finally:
        lock.release()
    if run and (run.get("finished") or any(changed(run.get("inputs", {})))):
        return False
    return not run or run["settings"]["games"] == settings["games"]


def _try_lock(lock: BaseFileLock) -> bool:
    """Take the lock, unless another run holds it."""
    try:
        lock.acquire()
    except Timeout:
        return False
    except (OSError, NotImplementedError) as error:
        raise OSError(
            f"cannot lock {lock.lock_file}: {getattr(error, 'strerror', None) or error}.\n"
            "Choose an --out on another file system, such as a local disk."
        ) from None
    return True
