"""A network's weights, and its file.

The file is one line of JSON, then the tables of `shapes` and of `policy.shapes` as little-endian
16-bit integers, and last the SHA-256 of all that came before. Format 1 has no policy.
"""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from search.evaluation import policy
from search.evaluation.evaluator import FULL_TRUST
from search.evaluation.nnue import MAX_HIDDEN, MAX_WORDS
from search.evaluation.weights import MAX_WEIGHT, as_tables, from_tables
from search.game.base import Game
from search.game.board import FULL, LARGEST
from search.inputs.errors import InputError
from search.kernel.vectors import LANES
from search.storage.checked import Damaged, parse_json

FORMAT = 2
KIND = "rexlab network"
MAX_FILE_BYTES = 64_000_000
MAX_OUTPUT = 127  # times a clipped accumulator, this still fits 16 bits
_DIGEST_BYTES = 32


def shapes(planes: int, cells: int, hidden: int) -> dict[str, tuple[int, ...]]:
    """Each table of a network. An axis of two runs over the opening and the ending."""
    rows = 2 * planes * cells
    return {
        "rows": (rows, hidden),
        "bias": (hidden,),
        "outputs": (2, 2 * hidden),  # for the mover's accumulator, then for the opponent's
        "direct": (rows, 2),
        "tempo": (2,),
        "trust": (1,),  # what the linear score is multiplied by
    }


@dataclass(frozen=True)
class _Head:
    game: str
    variant: str
    command: str | None
    earlier_commands: tuple[str, ...]
    positions: int
    hidden: int
    planes: tuple[str, ...]
    linear: dict[str, Any] | None
    policy: bool = False
    cells: int = FULL.cells


@dataclass(frozen=True, eq=False)
class Network:
    """A trained evaluation. `commands` made it, each from the result of the one before.

    One with no hidden unit is its linear weights and nothing more.
    """

    game: str
    variant: str
    planes: tuple[str, ...]
    tables: Mapping[str, np.ndarray] = field(repr=False)
    linear: Mapping[str, Any] | None = field(default=None, repr=False)
    """The linear weights whose score it adds to, as tables, or None if it stands alone."""
    positions: int = 0
    commands: tuple[str, ...] = ()
    policy: Mapping[str, np.ndarray] | None = field(default=None, repr=False)
    """The tables that say which moves are likely to be best."""

    @property
    def hidden(self) -> int:
        return len(self.tables["bias"])

    @property
    def cells(self) -> int:
        """The bits of each plane."""
        return len(self.tables["direct"]) // (2 * len(self.planes))

    def to_bytes(self) -> bytes:
        head = {
            "kind": KIND,
            "format": FORMAT,
            "game": self.game,
            "variant": self.variant,
            "command": self.commands[-1] if self.commands else None,
            "earlier_commands": self.commands[:-1],
            "positions": self.positions,
            "hidden": self.hidden,
            "planes": self.planes,
            "cells": self.cells,
            "policy": self.policy is not None,
            "linear": self.linear,
        }
        tables = [self.tables[name] for name in shapes(len(self.planes), self.cells, self.hidden)]
        if self.policy:
            tables += [self.policy[name] for name in policy.shapes(len(self.planes), self.cells)]
        numbers = (table.astype("<i2").tobytes() for table in tables)
        content = b"".join([json.dumps(head).encode(), b"\n", *numbers])
        return content + sha256(content).digest()

    def lent_to(self, game: Game, name: str) -> "Network":
        """The network of the unchanged game, for one with changed pieces. It sees no added kind."""
        offsets = game.evaluation.offsets
        network = self._with_planes_of(game, name)
        if offsets is None or ":" in self.variant:
            return network
        # The changes count in full, however little the network trusts its linear weights.
        trust = max(int(self.tables["trust"][0]), 1) if self.linear else FULL_TRUST
        unchanged = from_tables(self.linear or {}, game, name, borrowed=True) - offsets
        weights = np.clip(unchanged + offsets * FULL_TRUST // trust, -MAX_WEIGHT, MAX_WEIGHT)
        return replace(
            network,
            variant=f"{self.variant}: lent to {game.spec}",
            tables={**network.tables, "trust": np.array([trust], np.int16)},
            linear=as_tables(game, weights),
        )

    def _with_planes_of(self, game: Game, name: str) -> "Network":
        """A game may have more planes, after the network's. Those count for nothing."""
        planes = game.evaluation.planes
        if planes[: len(self.planes)] != self.planes or self.cells != game.size.cells:
            raise InputError(
                f"{name} is a network for {self.game}, whose features are not those of {game.spec}"
            )
        if planes == self.planes:
            return self
        added = ((0, 2 * self.cells * (len(planes) - len(self.planes))), (0, 0))
        rows = {table: np.pad(self.tables[table], added) for table in ("rows", "direct")}
        moves = self.policy and {**self.policy, "rows": np.pad(self.policy["rows"], added)}
        return replace(self, planes=planes, tables={**self.tables, **rows}, policy=moves)

    def linear_weights(self, game: Game) -> np.ndarray:
        """Of shape (features, 2). They are all zero if the network stands alone."""
        return from_tables(self.linear or {}, game, f"the network for {self.game}")


def variant_of(game: Game) -> str:
    return game.evaluation.variant or game.family


def linear_network(game: Game, weights: np.ndarray) -> Network:
    """Linear weights, of shape (features, 2), as a network that adds nothing to them."""
    planes = game.evaluation.planes
    wanted = shapes(len(planes), game.size.cells, 0)
    tables = {name: np.zeros(shape, np.int16) for name, shape in wanted.items()}
    tables["trust"][:] = FULL_TRUST
    return Network(game.spec, variant_of(game), planes, tables, as_tables(game, weights))


def shipped_network(game: Game) -> Network:
    if game.evaluation.network_file is None:
        raise InputError(
            f"{game.spec} has no network of its own: make one with `rexlab train`, "
            "or use eval=tuned"
        )
    return read_shipped(game.evaluation.network_file).lent_to(game, "the shipped network")


def network_for(game: Game, file: str | os.PathLike[str]) -> Network:
    """Read a network that was trained for this game, with any of its options."""
    network = read_network(file)
    # Format 1 knew a user's rules by their name alone, without the hash that now follows it.
    unmarked = re.sub(r" #[0-9a-f]{12}", "", variant_of(game))
    is_old = network.policy is None and ".py" in network.game.lower()
    if network.variant != variant_of(game) and not (is_old and network.variant == unmarked):
        raise InputError(f"{file} is a network for {network.game}, not for {game.spec}")
    return network._with_planes_of(game, str(file))


def read_network(file: str | os.PathLike[str]) -> Network:
    path = Path(os.path.expanduser(file))
    try:
        if path.stat().st_size > MAX_FILE_BYTES or not path.is_file():
            raise InputError(f"{path} is not a network file of at most {MAX_FILE_BYTES:,} bytes")
        stored = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the network {path}: {error.strerror}") from None
    content, digest = stored[:-_DIGEST_BYTES], stored[-_DIGEST_BYTES:]
    line, _, tables = content.partition(b"\n")
    if KIND.encode() not in stored[:40]:
        raise InputError(f"{path} is not a rexlab network: make one with `rexlab train`")
    if sha256(content).digest() != digest:
        raise Damaged(path, "its checksum does not match, so it was cut short or changed")
    is_first = parse_json(line, dict[str, Any], path).get("format") == 1
    head = parse_json(line, _Head, path, 1 if is_first else FORMAT)
    try:
        return _parsed(head, np.frombuffer(tables, "<i2"))
    except ValueError as error:
        raise Damaged(path, str(error)) from None


read_shipped = cache(read_network)


def _parsed(head: _Head, numbers: np.ndarray) -> Network:
    """The kernels check no bounds, so a size that they have no room for is refused here."""
    planes, hidden = head.planes, head.hidden
    if hidden not in range(0, MAX_HIDDEN + 1, LANES) or not 0 < 2 * len(planes) <= MAX_WORDS:
        raise ValueError(f"no network has {hidden} hidden units and {len(planes)} planes")
    if head.cells not in (FULL.cells, LARGEST.cells):
        raise ValueError(f"no network has planes of {head.cells} bits")
    inputs = len(planes), head.cells
    wanted = shapes(*inputs, hidden), policy.shapes(*inputs) if head.policy else {}
    first, second = (sum(map(math.prod, each.values())) for each in wanted)
    if len(numbers) != first + second:
        raise ValueError(f"it holds {len(numbers):,} weights, not {first + second:,}")
    tables, moves = map(as_shapes, np.split(numbers, [first]), wanted)
    if np.abs(tables["outputs"].astype(int)).max(initial=0) > MAX_OUTPUT:
        raise ValueError(f"an output weight is beyond ±{MAX_OUTPUT}")
    commands = tuple(filter(None, [*head.earlier_commands, head.command]))
    facts = head.linear, head.positions, commands
    return Network(head.game, head.variant, planes, tables, *facts, moves or None)


def as_shapes(flat: np.ndarray, wanted: Mapping[str, tuple[int, ...]]) -> dict[str, np.ndarray]:
    """Views of one array, as tables that follow each other."""
    parts = np.split(flat, np.cumsum([math.prod(shape) for shape in wanted.values()], dtype=int))
    return {name: part.reshape(wanted[name]) for name, part in zip(wanted, parts, strict=False)}
