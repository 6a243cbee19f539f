"""Fitting a network to samples with AdamW."""

import math
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from search.compiler.jit import Array, inline
from search.evaluation.network import as_shapes
from search.kernel.memory import allocate
from search.kernel.vectors import load, plus, store

Weights = dict[str, np.ndarray]

PARTS = 4  # of a batch. The sum is then the same on any number of threads
FEWEST_STEPS, BATCH_SIZES = 2000, (256, 8192)
WARM_UP = 0.04  # of the steps
MOMENTUM, SECOND_MOMENTUM = 0.9, 0.995
MAX_DECAY = 3.0
_FLOOR = 1e-12  # keeps the moments of an unused weight from becoming denormal, which is slow


@dataclass(frozen=True)
class Model:
    """The value or the policy. `scales` and `limits` have a number for each of its `tables`."""

    tables: Any
    """The named tuple in which its kernel takes the weights, each flat."""
    add_gradient: Callable[..., float]
    """Takes the weights, the slopes, a block of samples, its index and the samples to learn."""
    index: Callable[[Any], tuple[np.ndarray, ...]]
    scales: Any
    """The integer that stands for 1."""
    limits: Any
    by_square: tuple[str, ...]
    """The tables whose rows come in blocks of 64 squares: a plane, or half of a wide one."""

    def in_floats(self, tables: Mapping[str, np.ndarray]) -> Weights:
        scales = self.scales._asdict().items()
        return {name: (tables[name] / scale).astype(np.float32) for name, scale in scales}

    def in_integers(self, weights: Weights) -> dict[str, np.ndarray]:
        each = zip(self.tables._fields, self.scales, self.limits, strict=True)
        return {
            name: np.rint(np.clip(weights[name], -limit, limit) * scale).astype(np.int16)
            for name, scale, limit in each
        }


def starts_of(counts: np.ndarray) -> np.ndarray:
    """Where each of some lists begins if they follow each other, and where the last ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


@inline
def add_to(array: Array, index: int, vector: Array) -> None:
    store(array, index, plus(load(array, index), vector))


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
        self._mean, self._square, self._step = np.zeros((3, *shape), np.float32)
        self._steps = 0

    def step(self, slope: np.ndarray, rate: float) -> np.ndarray:
        """What to take off the weights. All is done in place, which is twice as quick."""
        mean, square, step = self._mean, self._square, self._step
        self._steps += 1
        mean *= MOMENTUM
        mean += slope
        mean += _FLOOR
        square *= SECOND_MOMENTUM
        square += np.square(slope, out=step)
        square += _FLOOR
        np.divide(mean, np.sqrt(square, out=step), out=step)
        terms, squares = ((1 - m**self._steps) / (1 - m) for m in (MOMENTUM, SECOND_MOMENTUM))
        step *= rate * math.sqrt(squares) / terms
        return step


def fit(
    model: Model,
    start: Weights,
    blocks: Iterator[Any],
    schedule: Schedule,
    rng: np.random.Generator,
    threads: int = 1,
    progress: Callable[[], object] = lambda: None,
) -> tuple[Weights, float | None]:
    """The new weights, and their loss over the last tenth of the batches, if there was a sample.

    A kind of piece means much the same on every square. So all the squares of a plane also take a
    step together, and decay toward their mean, which gives a rare square a sound weight.
    """
    size = sum(table.size for table in start.values())
    flat, *slopes = (allocate(size, np.float32, "the network") for _ in range(1 + PARTS))
    shapes = {name: start[name].shape for name in model.tables._fields}
    flat[:] = np.concatenate([start[name].ravel() for name in shapes])
    views = [as_shapes(array, shapes) for array in (flat, *slopes)]
    weights, slope = views[:2]
    tables = [model.tables(*map(np.ravel, each.values())) for each in views]
    adam = _Adam(flat.shape)
    shared = {
        name: _Adam(_by_plane(weights[name]).sum(1, keepdims=True).shape)
        for name in model.by_square
    }

    def learn(data: Any, part: int, chosen: np.ndarray) -> float:
        slopes[part].fill(0)
        return model.add_gradient(tables[0], tables[1 + part], *data, chosen)

    batch = int(np.clip(schedule.samples // FEWEST_STEPS, *BATCH_SIZES))
    steps, losses = max(schedule.samples // batch, 1), []
    decay = min(schedule.forgetting / (schedule.rate * steps / 2), MAX_DECAY)
    with ThreadPoolExecutor(min(threads, PARTS)) as pool:
        run = pool.map if threads > 1 else map
        batches = _batches(model, blocks, batch, rng)
        for step, (data, chosen) in zip(range(steps), batches, strict=False):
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
            for table, limit in zip(weights.values(), model.limits, strict=True):
                np.clip(table, -limit, limit, out=table)
            progress()
    return weights, float(np.mean(losses[-max(len(losses) // 10, 1) :])) if losses else None


def _by_plane(table: np.ndarray) -> np.ndarray:
    return table.reshape(-1, 64, table.shape[-1])


def _batches(
    model: Model, blocks: Iterator[Any], size: int, rng: np.random.Generator
) -> Iterator[tuple[tuple[Any, ...], np.ndarray]]:
    for block in blocks:
        data, order = (block, *model.index(block)), rng.permutation(len(block.counts))
        for chosen in np.array_split(order, max(len(order) // size, 1)):
            yield data, np.sort(chosen)
