"""Running a kernel so that Ctrl-C or a deadline can end it."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from time import perf_counter
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")

_POLL_SECONDS = 0.1  # where a wait cannot be interrupted, Ctrl-C is noticed this often


def stop_flag() -> np.ndarray:
    """A flag for kernels to read with `raised`."""
    return np.zeros(1, np.uint8)


def run_stoppable(
    jobs: Sequence[Callable[[], Result]], stop: np.ndarray, deadline: float | None = None
) -> list[Result]:
    """Run each job on a thread, and raise `stop` at the `perf_counter` deadline or on Ctrl-C.

    Python handles a signal only between bytecodes, so the calling thread stays out of kernels.
    """
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            futures = [pool.submit(job) for job in jobs]
            while True:
                left = _POLL_SECONDS if deadline is None else deadline - perf_counter()
                if left <= 0:
                    stop[0], deadline = 1, None
                    continue
                done, running = wait(futures, min(left, _POLL_SECONDS), FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if not running:
                    return [future.result() for future in futures]
        except BaseException:
            stop[0] = 1
            raise
