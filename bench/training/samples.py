"""Labelled positions, in memory and in shards on disk."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from search.inputs.errors import InputError
from search.storage.atomic import atomic_file

SHUFFLED_POSITIONS = 4_000_000  # are in memory at once, at about 60 bytes each


class Samples(NamedTuple):
    """The fields of `ActiveRows`, and the score that each mover can expect, from 0 to 1."""

    rows: np.ndarray
    counts: np.ndarray
    turns: np.ndarray
    phases: np.ndarray
    linear: np.ndarray
    targets: np.ndarray


class Shard(NamedTuple):
    path: Path
    positions: int


_TYPES = (np.uint16, np.uint16, np.uint8, np.uint8, np.float32, np.float32)


def joined(parts: Sequence[Samples]) -> Samples:
    empty = [np.empty(0, kind) for kind in _TYPES]
    return Samples(*map(np.concatenate, zip(empty, *parts, strict=True)))


def write_shard(path: Path, samples: Samples) -> None:
    content = io.BytesIO()
    np.savez(content, **samples._asdict())
    with atomic_file(path) as file:
        file.write(content.getbuffer())


def read_shard(path: Path, rows: int) -> Samples:
    """The trainer checks no bounds, so this does, for a network with so many `rows`."""
    try:
        with np.load(path) as stored:
            samples = Samples(*(stored[name] for name in Samples._fields))
        typed = all(
            a.dtype == kind and a.ndim == 1 for a, kind in zip(samples, _TYPES, strict=True)
        )
        if not typed or len(set(map(len, samples[1:]))) > 1:
            raise ValueError("its arrays do not match")
        limits = ((samples.rows, rows - 1), (samples.counts, rows), (samples.turns, 63))
        if samples.counts.sum() != len(samples.rows) or any(
            a.max(initial=0) > n for a, n in limits
        ):
            raise ValueError("its features are not this game's")
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"cannot read the shard {path}: {error}.\n"
            "To go on from the network so far, give it as --start, with another --out."
        ) from None
    return samples


def shuffled_blocks(
    shards: Sequence[Shard], rows: int, rng: np.random.Generator
) -> Iterator[Samples]:
    """The shards again and again, in a new order each time, joined into blocks of bounded size."""
    blocks = -(-sum(shard.positions for shard in shards) // SHUFFLED_POSITIONS)
    while True:
        for chosen in np.array_split(rng.permutation(len(shards)), min(blocks, len(shards))):
            yield joined([read_shard(shards[index].path, rows) for index in chosen])
