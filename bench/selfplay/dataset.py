"""A reader as a PyTorch dataset."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from bench.selfplay.shards import Batch
from search.inputs.arguments import extra

with extra("torch"):
    import torch
    from torch.utils.data import IterableDataset, get_worker_info


class Reader(Protocol):
    def part(self, entropy: Sequence[int], number: int = 0, parts: int = 1) -> Iterator[Batch]: ...


class ShardDataset(IterableDataset):
    """Whole batches of tensors. A loader's workers take different shards."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._passes = reader, 0

    def __iter__(self) -> Iterator[Batch]:
        self._passes += 1
        if worker := get_worker_info():
            # A worker's count of passes dies with it, but the loader's seed is new for each pass.
            entropy = [self._passes, (worker.seed - worker.id) % 2**64]
            batches = self._reader.part(entropy, worker.id, worker.num_workers)
        else:
            batches = self._reader.part([self._passes])
        return (Batch._make(map(torch.from_numpy, batch)) for batch in batches)
