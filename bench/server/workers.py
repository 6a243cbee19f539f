"""The threads that work out answers, and when they stop."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic
from typing import Any

from bench.server.answers import QUESTIONS, Answers

# Each kind of work has its own threads, so that a long one keeps no quick one waiting.
SLOW = ("search", "reply", "puzzle")
AT_ONCE, MOST_WAITING = 4, 50  # requests of each kind, and of all
POLL_SECONDS, CLOSING_SECONDS = 0.05, 2


class Unavailable(Exception):
    """The request was not answered, and may be sent again."""


class Workers:
    def __init__(self) -> None:
        self.closing: Callable[[], bool] = lambda: False
        self._jobs: dict[Future[Any], tuple[str, Answers]] = {}
        self._waiting = 0

    async def answer(
        self, question: str, answers: Answers, gone: Callable[[], Awaitable[bool]]
    ) -> Any:
        """The work stops when its asker is `gone`, or the server closes."""
        lane = question if question in SLOW else "quick"
        if self._waiting >= MOST_WAITING:
            raise Unavailable("the server is busy: try again")
        self._waiting += 1
        try:
            while (
                sum(own == lane and not job.done() for job, (own, _) in self._jobs.items())
                >= AT_ONCE
            ):
                if self.closing() or await gone():
                    raise Unavailable("the request was given up")
                await asyncio.sleep(POLL_SECONDS)
        finally:
            self._waiting -= 1
        job = _start(lambda: QUESTIONS[question](answers))
        self._jobs[job], result = (lane, answers), asyncio.wrap_future(job)
        while (await asyncio.wait([result], timeout=POLL_SECONDS))[1]:
            if self.closing():
                result.cancel()
                raise Unavailable("the server is closing")
            if await gone():
                answers.stop()
        del self._jobs[job]
        return result.result()

    def close(self) -> None:
        """Let the bots close. What cannot be stopped, such as the compiler, is left behind."""
        deadline = monotonic() + CLOSING_SECONDS
        while wait(self._jobs, POLL_SECONDS).not_done and monotonic() < deadline:
            for _, answers in self._jobs.values():
                answers.stop()


def _start(work: Callable[[], Any]) -> Future[Any]:
    """On a daemon thread, for which Ctrl-C need not wait as it would for an executor's."""
    job: Future[Any] = Future()
    job.set_running_or_notify_cancel()

    def run() -> None:
        try:
            job.set_result(work())
        except BaseException as error:
            job.set_exception(error)

    Thread(target=run, daemon=True).start()
    return job
