"""A pool of processes on this machine, and the choice between it and a cluster."""

from __future__ import annotations

import pickle
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

from bench.jobs.base import Pool as Pool
from bench.jobs.base import note_death
from bench.jobs.worker import Job, Result, Work, Worker, WorkerDied
from search.inputs.errors import InputError, within

MAX_WORKERS = 512


class LocalPool(Pool):
    """Processes on this machine, started when there is first a job for them."""

    job_seconds = 0.2

    def __init__(self, workers: int | None = None) -> None:
        self.size = min(usable_cores(), MAX_WORKERS) if workers is None else workers
        within("the number of workers", self.size, 1, MAX_WORKERS)
        self._idle: list[Worker] = []

    def run(self, work: Work[Job, Result], jobs: Iterable[Job]) -> Generator[Result, None, None]:
        pickled, waiting = pickle.dumps(work), iter(jobs)
        busy: dict[Any, tuple[Worker, Job, int]] = {}

        def start(job: Job, deaths: int = 0) -> None:
            worker = self._idle.pop() if self._idle else Worker()
            busy[worker.connection] = worker, job, deaths
            worker.submit(pickled, job)

        def fill() -> None:
            for _, job in zip(range(self.size - len(busy)), waiting, strict=False):
                start(job)

        try:
            fill()
            while busy:
                for connection in wait(list(busy)):
                    worker, job, deaths = busy[connection]
                    try:
                        result = worker.result()
                    except WorkerDied as death:
                        del busy[connection]
                        note_death(str(death), deaths)
                        start(job, deaths + 1)
                        continue
                    self._idle.append(busy.pop(connection)[0])
                    fill()  # first, so that the worker does not wait for our caller
                    yield result
        finally:
            for worker, _, _ in busy.values():
                worker.kill()
            self._idle = [worker for worker in self._idle if worker.release()]

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()


def in_order(
    pool: Pool, work: Work[Job, Result], jobs: Iterable[Job]
) -> Generator[Result, None, None]:
    """Results in the order of their jobs, so that the workers make no difference."""
    held, due = dict[int, Result](), 0
    with closing(pool.run(_Numbered(work), enumerate(jobs))) as results:
        for number, result in results:
            held[number] = result
            while due in held:
                yield held.pop(due)
                due += 1


@dataclass
class _Numbered(Work[tuple[int, Job], tuple[int, Result]]):
    work: Work[Job, Result]

    def open(self) -> None:
        self.work.open()

    def do(self, job: tuple[int, Job]) -> tuple[int, Result]:
        return job[0], self.work.do(job[1])

    def close(self) -> None:
        self.work.close()


def usable_cores() -> int:
    """The cores that this process may run on, within a container's CPU quota."""
    from loky import cpu_count

    return int(cpu_count())


def make_pool(workers: int | None = None, scheduler: str | None = None) -> Pool:
    """Local workers, one for each core by default, or those of the Dask scheduler at an address."""
    if scheduler is None:
        return LocalPool(workers)
    if workers is not None:
        raise InputError("--workers is for local runs: a cluster uses every worker that it has")
    from bench.jobs.cluster import ClusterPool

    return ClusterPool(scheduler)
