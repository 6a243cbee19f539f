"""Shuffled batches from shards, in bounded memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bench.selfplay.shards import Batch, Samples, read_arrays, shards_in
from search.inputs.arguments import MAX_SEED, whole
from search.inputs.errors import InputError

Source = str | os.PathLike[str]


class ShardReader:
    """The shards that some folders or files hold now. Each pass gives every position once.

    A shard that is named twice, or both by itself and by its folder, is read once.
    Shards are drawn at random until they hold `buffer` positions, which are shuffled together.
    Only the last batch of a pass can be short, and every pass has an order of its own.
    """

    planes: tuple[str, ...]
    actions: int
    """The size of the action space."""

    def __init__(
        self,
        source: Source | Iterable[Source],
        batch_size: int = 256,
        seed: int = 0,
        *,
        buffer: int = 200_000,
    ) -> None:
        self._batch_size = whole("the batch size", batch_size, 1, 100_000)
        self._seed = whole("the seed", seed, 0, MAX_SEED)
        self._buffer = whole("the buffer", buffer, 1, 10**9)
        sources = [source] if isinstance(source, str | os.PathLike) else list(source)
        named = (path for each in sources for path in _shards(Path(each).expanduser()))
        self.paths = list({path.resolve(): path for path in named}.values())
        if not self.paths:
            raise InputError("give at least one folder or shard to read")
        self._passes = self.positions = 0
        for path in self.paths:
            planes, actions, played = read_arrays(path, "planes", "action_count", "actions")
            if path is self.paths[0]:
                self.planes, self.actions = tuple(planes.tolist()), int(actions)
            if (tuple(planes.tolist()), int(actions)) != (self.planes, self.actions):
                raise InputError(f"{path} has other planes or actions than {self.paths[0]}")
            self.positions += len(played)

    def __len__(self) -> int:
        """The batches in a pass."""
        return -(-self.positions // self._batch_size)

    def __iter__(self) -> Iterator[Batch]:
        self._passes += 1
        return self.part([self._passes])

    def dataset(self) -> Any:
        """These batches as a PyTorch `IterableDataset`, for a `DataLoader` with no batch size."""
        from bench.selfplay.dataset import ShardDataset

        return ShardDataset(self)

    def part(self, entropy: Sequence[int], number: int = 0, parts: int = 1) -> Iterator[Batch]:
        """One of several parts of a pass. Those with the same entropy share the shards out."""
        rng = np.random.default_rng([self._seed, *entropy])
        order = rng.permutation(len(self.paths))[number::parts]
        held, count = list[Samples](), 0
        for index in order:
            held.append(Samples(*read_arrays(self.paths[index], *Samples._fields)))
            count += len(held[-1].actions)
            last = index == order[-1]
            if count >= self._buffer or last:
                pool, rows = Samples.join(held), rng.permutation(count)
                held.clear()
                end = count if last else count - count % self._batch_size
                for first in range(0, end, self._batch_size):
                    yield pool.take(rows[first : first + self._batch_size]).unpack(self.actions)
                held, count = [pool.take(rows[end:])], count - end


def _shards(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"there is no folder or shard {path}")
    if found := shards_in(path):
        return list(found.values())
    raise InputError(f"{path} holds no shard: write some with rexlab selfplay")
