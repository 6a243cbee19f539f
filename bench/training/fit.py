"""Fitting a network to samples with AdamW."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bench.training.backprop import Tables, add_gradient
from bench.training.model import LIMITS, Weights, views
from bench.training.samples import Samples
from search.kernel.memory import allocate

PARTS = 4  # of a batch. The sum is then the same on any number of threads
FEWEST_STEPS, BATCH_SIZES = 2000, (256, 8192)
WARM_UP = 0.04  # of the steps
MOMENTUM, SECOND_MOMENTUM = 0.9, 0.995
MAX_DECAY = 3.0
BY_SQUARE = ("rows", "direct")


@dataclass(frozen=True)
class Schedule:
    """`samples` counts a position once for each time that it is learnt from.

    Weight decay alone would shrink a weight by a factor of e to the power `forgetting`.
    """

    samples: int
    rate: float
    forgetting: float


class _Adam:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._mean, self._square = np.zeros((2, *shape), np.float32)
        self._steps = 0

    def step(self, slope: np.ndarray, rate: float) -> np.ndarray:
        """What to take off the weights."""
        self._steps += 1
        self._mean += (1 - MOMENTUM) * (slope - self._mean)
        self._square += (1 - SECOND_MOMENTUM) * (slope * slope - self._square)
        rate *= math.sqrt(1 - SECOND_MOMENTUM**self._steps) / (1 - MOMENTUM**self._steps)
        return rate * self._mean / (np.sqrt(self._square) + 1e-5)


def fit(
    start: Weights,
    blocks: Iterator[Samples],
    schedule: Schedule,
    rng: np.random.Generator,
    threads: int = 1,
    progress: Callable[[], object] = lambda: None,
) -> tuple[Weights, float]:
    """The new weights, and their mean squared error over the last tenth of the batches.

    A kind of piece means much the same on every square. So all the squares of a plane also take a
    step together, and decay toward their mean, which gives a rare square a sound weight.
    """
    size = sum(table.size for table in start.values())
    flat, *slopes = (allocate(size, np.float32, "the network") for _ in range(1 + PARTS))
    flat[:] = np.concatenate([table.ravel() for table in start.values()])
    limits = np.concatenate([np.full(t.size, LIMITS[n], np.float32) for n, t in start.items()])
    weights, slope = views(flat, start), views(slopes[0], start)
    tables = [Tables(*map(np.ravel, views(array, start).values())) for array in (flat, *slopes)]
    adam = _Adam(flat.shape)
    shared = {
        name: _Adam(_by_plane(weights[name]).sum(1, keepdims=True).shape) for name in BY_SQUARE
    }

    def learn(data: Any, part: int, chosen: np.ndarray) -> float:
        slopes[part].fill(0)
        arguments: Any = tables[0], tables[1 + part], *data, chosen
        return add_gradient(*arguments)

    batch = int(np.clip(schedule.samples // FEWEST_STEPS, *BATCH_SIZES))
    steps, losses = max(schedule.samples // batch, 1), []
    decay = min(schedule.forgetting / (schedule.rate * steps / 2), MAX_DECAY)
    with ThreadPoolExecutor(min(threads, PARTS)) as pool:
        run = pool.map if threads > 1 else map
        for step, (data, chosen) in zip(range(steps), _batches(blocks, batch, rng), strict=False):
            loss = sum(run(partial(learn, data), range(PARTS), np.array_split(chosen, PARTS)))
            losses.append(loss / len(chosen))
            for other in slopes[1:]:
                slopes[0] += other
            done = (step + 1) / (steps + 1)
            rate = schedule.rate * min(done / WARM_UP, 1 - done)
            flat -= adam.step(slopes[0], rate)
            for name, together in shared.items():
                table = _by_plane(weights[name])
                mean = table.mean(1, keepdims=True)
                step_together = together.step(
                    _by_plane(slope[name]).sum(1, keepdims=True), rate / 2
                )
                table *= 1 - rate * decay
                table += rate * decay * mean - step_together
            np.clip(flat, -limits, limits, out=flat)
            progress()
    return weights, float(np.mean(losses[-max(len(losses) // 10, 1) :]))


def _by_plane(table: np.ndarray) -> np.ndarray:
    return table.reshape(-1, 64, table.shape[-1])


def _batches(
    blocks: Iterator[Samples], size: int, rng: np.random.Generator
) -> Iterator[tuple[tuple[np.ndarray, ...], np.ndarray]]:
    for block in blocks:
        starts = np.concatenate([[0], np.cumsum(block.counts, dtype=np.int64)])
        order = rng.permutation(len(block.counts))
        for chosen in np.array_split(order, max(len(order) // size, 1)):
            yield (block.rows, starts, *block[2:]), np.sort(chosen)
