"""A pool on a Dask cluster. bench/jobs/remote.py is the workers' end."""

from __future__ import annotations

import logging
import pickle
import queue
import re
import uuid
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from bench.jobs.base import Pool, note_death
from bench.jobs.remote import end_processes, installation, play, require_same
from bench.jobs.versions import release
from bench.jobs.worker import Job, JobFailed, Result, Work, WorkerDied
from search.inputs.arguments import how_to_install
from search.inputs.errors import InputError, quoted

log = logging.getLogger("rexlab")

CONNECT_SECONDS = 10
POLL_SECONDS = 1.0
JOBS_PER_THREAD = 2
_ADDRESS = re.compile(r"((tcp|tls)://)?(\[[\da-fA-F:.]+\]|[\w.-]+):(?P<port>\d{1,5})")


class ClusterPool(Pool):
    """The workers of a running scheduler. They may come and go, and need no shared disk."""

    job_seconds = 1.0

    def __init__(self, address: str) -> None:
        match = _ADDRESS.fullmatch(address)
        if not match or not 0 < int(match["port"]) < 2**16:
            raise InputError(f"{quoted(address)} is not an address such as tcp://127.0.0.1:8786")
        try:
            from distributed import Client
        except ImportError:
            raise InputError(f"--scheduler needs Dask: {how_to_install('cluster')}") from None
        try:
            with warnings.catch_warnings(record=True) as mismatches:
                self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, RuntimeError, TypeError):
            raise InputError(
                f"no Dask scheduler answers at {address}: start one with `dask scheduler`"
            ) from None
        self._address, self._token = address, uuid.uuid4().hex
        # The files as this process first saw them, which are those that its runs record.
        self._wanted = installation()._replace(source=release()["source"])
        self._admitted: set[str] = set()
        try:
            self.size = self._threads = -1
            self._survey()
        except BaseException:
            self._disconnect()
            raise
        for mismatch in mismatches:  # only now, so that a refusal stands alone
            log.warning("Dask warns: %s", mismatch.message)

    def run(self, work: Work[Job, Result], jobs: Iterable[Job]) -> Generator[Result, None, None]:
        from distributed import KilledWorker

        client, waiting, pickled_work = self._client, iter(jobs), pickle.dumps(work)
        # A task rather than scattered data, so that Dask can make it again if its holder is lost.
        with self._asking():
            shared = client.submit(bytes, pickled_work, pure=False)
        running: dict[Any, tuple[bytes, int]] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def start(job: bytes, deaths: int = 0) -> None:
            with self._asking():
                future = client.submit(play, self._token, self._wanted, shared, job, pure=False)
                running[future] = job, deaths
                future.add_done_callback(finished.put)

        try:
            while True:
                if monotonic() > self._surveyed + POLL_SECONDS:
                    self._survey()
                room = JOBS_PER_THREAD * self.size - len(running)
                for _, job in zip(range(room), waiting, strict=False):
                    start(pickle.dumps(job))
                if not running:
                    return
                try:
                    future = finished.get(timeout=POLL_SECONDS)
                except queue.Empty:
                    continue
                pickled, deaths = running.pop(future)
                try:
                    result = future.result()
                except (WorkerDied, KilledWorker) as death:
                    note_death(str(death) if isinstance(death, WorkerDied) else "was lost", deaths)
                    start(pickled, deaths + 1)
                    continue
                except (InputError, ChildProcessError, MemoryError):
                    raise
                except Exception as error:
                    self._survey()  # a worker without our code, or a lost scheduler, says why
                    raise self._failed(error) from error
                yield pickle.loads(result)
        finally:
            if running:
                self._end_processes(list(running))

    def close(self) -> None:
        self._end_processes([])
        self._disconnect()

    def _disconnect(self) -> None:
        # A client that is still trying to reach a lost scheduler logs a traceback as it closes.
        dask_log = logging.getLogger("distributed.client")
        level = dask_log.level
        dask_log.setLevel(logging.CRITICAL)
        try:
            self._client.close()
        finally:
            dask_log.setLevel(level)

    def _survey(self) -> None:
        """Count the workers' threads, and check the version of each worker that is new."""
        with self._asking():
            workers = self._client.nthreads()
            new = list(workers.keys() - self._admitted)
            found = self._client.run(installation, workers=new, on_error="return") if new else {}
        for worker, answer in found.items():
            if isinstance(answer, OSError):  # it has just left
                continue
            if isinstance(answer, Exception):
                raise InputError(
                    f"the worker {worker} cannot run this version of rexlab: {answer}.\n"
                    "Install the same version there, or stop that worker."
                )
            require_same(worker, answer, self._wanted)
            self._admitted.add(worker)
        threads = sum(workers.values())
        if self._threads and not threads:
            log.warning("Waiting for a worker: start one with `dask worker %s`.", self._address)
        self._threads, self.size, self._surveyed = threads, max(threads, 1), monotonic()

    def _end_processes(self, futures: list[Any]) -> None:
        with suppress(JobFailed), self._asking():
            self._client.cancel(futures)
            self._client.run(end_processes, self._token, on_error="ignore")

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Dask reports a lost scheduler by many kinds of exception, some of them bare."""
        if self._client.status != "running":
            raise self._failed()
        try:
            yield
        except Exception as error:
            raise self._failed(error) from error

    def _failed(self, error: Exception | None = None) -> JobFailed:
        if self._client.status != "running" or isinstance(error, OSError | CancelledError):
            return JobFailed(f"the scheduler at {self._address} is gone: the same command resumes")
        return JobFailed(
            f"Dask failed at {self._address}: {type(error).__name__}: {error}\n"
            "Check that the scheduler has the same versions of Python, Dask and rexlab as this."
        )
