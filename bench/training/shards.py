"""Games of self-play, in memory and in the shards of a training folder."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from search.inputs.errors import InputError
from search.storage.atomic import atomic_file

FORMAT = 2  # a shard of format 1 names none, and holds the arrays of `ValueSamples`

Arrays = TypeVar("Arrays", bound=tuple[Any, ...])


class Games(NamedTuple):
    """Games one after the other. `moves` and `scores` have an entry for each ply."""

    starts: np.ndarray
    """Positions, as text."""
    lengths: np.ndarray
    results: np.ndarray
    """White's points."""
    moves: np.ndarray
    """The identity bits of each move."""
    scores: np.ndarray
    """For the mover."""

    @classmethod
    def of(cls, start: str, moves: Sequence[int], scores: Sequence[int], result: float) -> Self:
        return cls(*map(np.array, ([start], [len(moves)], [result], moves, scores), _TYPES))


_TYPES = (np.str_, np.int32, np.float32, np.int32, np.int16)


def joined(parts: Sequence[Arrays]) -> Arrays:
    """Named tuples of arrays, end to end."""
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def write_shard(path: Path, games: Games) -> None:
    with atomic_file(path) as file:
        np.savez_compressed(file, format=FORMAT, **games._asdict())


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A shard's arrays by name. A ValueError within is reported as damage to it."""
    try:
        with np.load(path) as stored:
            if (version := stored.get("format", 1)) not in (1, FORMAT):
                raise ValueError(f"it has format {version}, so upgrade rexlab")
            yield stored
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"cannot read the shard {path}: {error}.\n"
            "To go on from the network so far, give it as --start, with another --out."
        ) from None


def checked(stored: Any, names: Sequence[str], kinds: Sequence[Any]) -> list[np.ndarray]:
    arrays = [stored[name] for name in names]
    if any(a.dtype.type != kind or a.ndim != 1 for a, kind in zip(arrays, kinds, strict=True)):
        raise ValueError("its arrays are not of the right types")
    return arrays


def stored_games(stored: Any) -> Games:
    """Kernels check no bounds, so this does. Whether the moves are legal shows in the replay."""
    games = Games(*checked(stored, Games._fields, _TYPES))
    whole = len(games.starts) == len(games.lengths) == len(games.results) > 0
    plies = games.lengths.sum()
    if not whole or games.lengths.min() < 0 or not plies == len(games.moves) == len(games.scores):
        raise ValueError("its arrays do not match")
    return games
