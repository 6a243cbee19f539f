"""How much of a change in speed the machine could have caused.

The rounds of one profile share their load, so their spread says too little about another time's.
A fixed piece of work is therefore timed beside every measurement.
"""

import hashlib
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean, variance
from time import perf_counter, thread_time
from typing import NamedTuple

SECONDS = 0.025
LEAST_CHANGE = 0.05  # where code and data happen to lie in memory can make this much
CONFIDENCE = 0.99
UNKNOWN_LOAD = math.log(3)  # for a stored profile that does not say how busy the machine was
_BLOCK = bytes(1 << 16)  # hashing this lets other threads run


class Load(NamedTuple):
    """How the fixed work fared: its blocks a second, and the share of the time that it ran."""

    pace: float
    share: float


def measure_load(threads: int, seconds: float) -> Load:
    with ThreadPoolExecutor(threads) as pool:
        began = perf_counter()
        done = list(pool.map(_work, [began + min(seconds, SECONDS)] * threads))
        took = threads * (perf_counter() - began)
    return Load(sum(blocks for blocks, _ in done) / took, sum(used for _, used in done) / took)


def _work(deadline: float) -> tuple[int, float]:
    blocks, began = 0, thread_time()
    while not blocks or perf_counter() < deadline:
        hashlib.blake2b(_BLOCK)
        blocks += 1
    return blocks, thread_time() - began


def noise(rounds: Sequence[Sequence[float]], loads: Sequence[Sequence[Load]]) -> float:
    """The largest logarithm of a ratio that identical code might show between two profiles."""
    from scipy.special import stdtrit

    if min(map(len, rounds)) < 2:
        return math.inf
    error = math.sqrt(sum(variance(map(math.log, each)) / len(each) for each in rounds))
    chance = float(stdtrit(sum(map(len, rounds)) - 2, (1 + CONFIDENCE) / 2)) * error
    if not all(loads):
        return chance + UNKNOWN_LOAD
    before, after = (fmean(math.log(load.pace) for load in each) for each in loads)
    # The fixed work is slowed by a busy machine only roughly as the measured work is.
    waiting = max(-math.log(min(1, fmean(load.share for load in each))) for each in loads)
    return LEAST_CHANGE + chance + abs(after - before) + waiting / 2
