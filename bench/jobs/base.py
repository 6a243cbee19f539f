"""What every pool offers: workers that do jobs side by side, and whose death costs only time."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from typing import Self

from bench.jobs.worker import Job, JobFailed, Result, Work

log = logging.getLogger("rexlab")

MAX_DEATHS = 10
"""A job that outlives this many workers is taken to be what kills them."""


class Pool(ABC):
    """Workers for one run at a time. A pool may serve many runs, and saves their start-up."""

    size: int
    """How many jobs run at once."""
    job_seconds: float
    """How long a job should take for the cost of sending it to vanish."""

    @abstractmethod
    def run(self, work: Work[Job, Result], jobs: Iterable[Job]) -> Generator[Result, None, None]:
        """Yield each job's result once, as they finish. Jobs are drawn only as they are needed.

        Close the generator to abandon the jobs that are running.
        """

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def note_death(how: str, earlier_deaths: int) -> None:
    if earlier_deaths + 1 >= MAX_DEATHS:
        raise JobFailed(f"{MAX_DEATHS} workers died on the same job; the last {how}")
    log.warning("A worker %s. Its job is started again.", how)
