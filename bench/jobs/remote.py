"""What runs on a Dask worker.

Each of its threads hands its jobs to a process of its own, the same as a local worker. So
threads do not share an interpreter lock, and a crash does not take Dask with it.

Dask sends these functions by name, never as bytecode, which another Python would crash on.
"""

from __future__ import annotations

import pickle
import sys
import threading
from typing import NamedTuple

from bench.jobs.versions import files_digest
from bench.jobs.worker import Worker
from search.compiler.packages import our_packages
from search.inputs.errors import InputError

IDLE_SECONDS = 15.0
"""A process that gets no job for this long is ended, since its run may have been killed."""
_LOADED = files_digest("bench/jobs")
"""The code that a Dask worker itself imports, and keeps until it is restarted."""


class Installation(NamedTuple):
    """The files decide: a checkout and an installed copy of the same files play the same games."""

    python: str
    source: str
    loaded: str


def installation() -> Installation:
    """What a new process on this machine would run. Files can change under a Dask worker."""
    return Installation("{}.{}".format(*sys.version_info), files_digest(*our_packages()), _LOADED)


def require_same(worker: str, theirs: Installation, ours: Installation) -> None:
    if theirs.python != ours.python:
        raise InputError(
            f"the worker {worker} runs Python {theirs.python}, but this is Python {ours.python}.\n"
            "Dask needs the same version everywhere: install it there, or stop that worker."
        )
    if theirs.source != ours.source:
        raise InputError(
            f"the worker {worker} has other rexlab files ({theirs.source}) than this process "
            f"({ours.source}).\nInstall the same version there, or stop that worker."
        )
    if theirs.loaded != ours.loaded:
        raise InputError(f"the worker {worker} began with another version of rexlab: restart it")


def play(token: str, wanted: Installation, work: bytes, job: bytes) -> bytes:
    """The task that Dask runs. A worker may get one before the client has checked it."""
    from distributed import get_worker

    dask_worker = get_worker()
    process = _Process.take(token, dask_worker.local_directory)
    try:
        if not process.used:
            require_same(dask_worker.address, installation(), wanted)
        process.used = True
        process.worker.submit(work, pickle.loads(job))
        result = pickle.dumps(process.worker.result())
        # Any job may import more of the files, so its result counts only if they are still right.
        require_same(dask_worker.address, installation(), wanted)
    except BaseException:
        process.end()
        raise
    process.leave()
    return result


def end_processes(token: str) -> None:
    _Process.end_all(token)


class _Process:
    """A process on this Dask worker, which belongs to one pool."""

    _lock = threading.Lock()
    _all: set[_Process] = set()  # noqa: RUF012

    def __init__(self, token: str, scratch: str) -> None:
        # Dask clears its own scratch folder, which a process that is killed cannot do.
        self.token, self.worker = token, Worker(TMPDIR=scratch)
        self.used = False
        self.idle: threading.Timer | None = None

    @classmethod
    def take(cls, token: str, scratch: str) -> _Process:
        with cls._lock:
            idle = (process for process in cls._all if process.token == token and process.idle)
            process = next(idle, None) or cls(token, scratch)
            if process.idle:
                process.idle.cancel()
            process.idle = None
            cls._all.add(process)
            return process

    def leave(self) -> None:
        with self._lock:
            self.idle = threading.Timer(IDLE_SECONDS, self._expire)
            self.idle.daemon = True
            self.idle.start()

    def end(self) -> None:
        with self._lock:
            self._all.discard(self)
        self.worker.kill()

    @classmethod
    def end_all(cls, token: str) -> None:
        with cls._lock:
            for process in [process for process in cls._all if process.token == token]:
                cls._all.discard(process)
                process.worker.interrupt()

    def _expire(self) -> None:
        with self._lock:
            if self.idle is not threading.current_thread():
                return  # it was taken just in time
            self._all.discard(self)
        self.worker.kill()
