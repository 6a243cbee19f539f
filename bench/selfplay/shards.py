"""A shard: some finished games, as one `.npz` file. docs/selfplay.md lists its arrays.

Positions are stored as their planes, and games as text. Neither depends on a game's record, and
reading needs nothing but numpy.
"""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from search.game.board import FULL, LARGEST, Size
from search.inputs.errors import InputError

FORMAT = 1
"""It also covers the meaning of the planes and actions."""
MAX_ACTIONS = 2**15  # an action is stored in an int16
_NAME = re.compile(r"shard-(\d{9})-(\d{9})\.npz")
_LAYOUT = {  # each array's kinds of numpy type, and its dimensions
    "planes": ("U", {1}),
    "action_count": ("iu", {0}),
    "boards": ("iu", {2, 3}),  # a large board has two words
    "levels": ("iu", {2}),
    **dict.fromkeys(("values", "outcomes", "policy"), ("fiu", {1})),
    **dict.fromkeys(("actions", "legal", "offsets"), ("iu", {1})),
}


class Batch(NamedTuple):
    """Positions to learn from. Values and outcomes are for the side to move."""

    observations: np.ndarray
    masks: np.ndarray
    policies: np.ndarray
    values: np.ndarray
    outcomes: np.ndarray
    actions: np.ndarray


class Samples(NamedTuple):
    """Packed positions. Position i has the entries from `offsets[i]` on of `legal` and `policy`."""

    boards: np.ndarray
    levels: np.ndarray
    values: np.ndarray
    outcomes: np.ndarray
    actions: np.ndarray
    legal: np.ndarray
    policy: np.ndarray
    offsets: np.ndarray

    @classmethod
    def join(cls, parts: Sequence[Samples]) -> Samples:
        *arrays, offsets = zip(*parts, strict=True)
        counts = np.concatenate(list(map(np.diff, offsets)))
        return cls._make([*map(np.concatenate, arrays), offsets_of(counts)])

    def take(self, rows: np.ndarray) -> Samples:
        counts = self.offsets[rows + 1] - self.offsets[rows]
        offsets = offsets_of(counts)
        entries = np.repeat(self.offsets[rows] - offsets[:-1], counts) + np.arange(offsets[-1])
        taken = [array[rows] for array in self[:5]]
        return Samples._make([*taken, self.legal[entries], self.policy[entries], offsets])

    def unpack(self, actions: int) -> Batch:
        size, boards, *words = self.boards.shape
        files, ranks = grid = LARGEST if words else FULL
        planes = np.empty((size, boards + self.levels.shape[1], ranks, files), np.uint8)
        packed = self.boards.astype("<u8").view(np.uint8).reshape(size, boards, grid.cells // 8)
        squares = np.unpackbits(packed, axis=2, count=ranks * files, bitorder="little")
        planes[:, :boards] = squares.reshape(size, boards, ranks, files)
        planes[:, boards:] = self.levels[:, :, None, None]
        masks, policies = np.zeros((size, actions), bool), np.zeros((size, actions), np.float32)
        entries = np.repeat(np.arange(size), np.diff(self.offsets)), self.legal
        masks[entries], policies[entries] = True, self.policy
        outcomes, played = self.outcomes.astype(np.float32), self.actions.astype(np.int64)
        return Batch(planes, masks, policies, self.values, outcomes, played)


def offsets_of(counts: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def pack_planes(observations: np.ndarray, boards: int) -> tuple[np.ndarray, np.ndarray]:
    """The bitboards of the planes that mark squares, and the number that each other one holds."""
    size, _, ranks, files = observations.shape
    grid = Size(files, ranks)
    squares = np.zeros((size, boards, grid.cells), np.uint8)
    squares[..., : ranks * files] = observations[:, :boards].reshape(size, boards, ranks * files)
    words = np.packbits(squares, axis=2, bitorder="little").view("<u8")
    return words if grid.is_wide else words[..., 0], observations[:, boards:, 0, 0].copy()


def shard_bytes(samples: Samples, **facts: object) -> bytes:
    file = io.BytesIO()
    arrays = {"format": FORMAT, **samples._asdict(), **facts}
    np.savez_compressed(file, **{name: np.asarray(a) for name, a in arrays.items()})  # type: ignore[arg-type]
    return file.getvalue()


def shard_name(games: range) -> str:
    return f"shard-{games.start:09}-{games.stop:09}.npz"


def shards_in(folder: Path) -> dict[range, Path]:
    """A folder's shards by the numbers of their games, in order."""
    named = ((_NAME.fullmatch(path.name), path) for path in sorted(folder.glob("shard-*.npz")))
    return {range(int(match[1]), int(match[2])): path for match, path in named if match}


def read_shard(path: Path) -> dict[str, np.ndarray]:
    """Every array of a shard. Reading them all is what checks the file's checksums."""
    content = path.read_bytes()
    try:
        with np.load(io.BytesIO(content)) as file:
            if (version := int(file["format"])) == FORMAT:
                shard = dict(file)
                _check_samples(shard)
                return shard
    except Exception as error:  # zipfile and numpy raise a dozen kinds, by the byte that is wrong
        raise damaged(path, str(error).partition("\n")[0][:100]) from None
    raise InputError(f"{path} has format {version}, not {FORMAT}: upgrade rexlab to read it")


def read_arrays(path: Path, *names: str) -> list[np.ndarray]:
    shard = read_shard(path)
    if missing := [name for name in names if name not in shard]:
        raise damaged(path, f"it has no array {missing[0]!r}")
    return [shard[name] for name in names]


def damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged, or is not a shard: {cause}.\n"
        "If it is deleted, the same selfplay command plays its games again."
    )


def _check_samples(shard: dict[str, np.ndarray]) -> None:
    """Raises ValueError unless the arrays fit together as `Samples` needs them to."""
    for name, (kinds, dimensions) in _LAYOUT.items():
        if name not in shard:
            raise ValueError(f"it has no array {name!r}")
        if shard[name].dtype.kind not in kinds or shard[name].ndim not in dimensions:
            raise ValueError(f"{name!r} has the wrong type or shape")
    samples = Samples._make(shard[name] for name in Samples._fields)
    if {len(array) for array in samples[:5]} != {len(samples.offsets) - 1}:
        raise ValueError("its arrays hold different numbers of positions")
    if samples.boards.shape[2:] not in ((), (2,)):
        raise ValueError("'boards' has the wrong type or shape")
    if samples.boards.shape[1] + samples.levels.shape[1] != len(shard["planes"]):
        raise ValueError("'boards' and 'levels' do not match 'planes'")
    offsets, entries = samples.offsets.astype(np.int64), {len(samples.legal), len(samples.policy)}
    if offsets[0] or (np.diff(offsets) < 0).any() or entries != {offsets[-1]}:
        raise ValueError("'offsets' does not match 'legal' and 'policy'")
    if not 0 < shard["action_count"] <= MAX_ACTIONS:
        raise ValueError("'action_count' is out of range")
    for name in ("actions", "legal"):
        if ((shard[name] < 0) | (shard[name] >= shard["action_count"])).any():
            raise ValueError(f"{name!r} has an action outside the action space")
