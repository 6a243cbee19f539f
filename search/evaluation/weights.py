"""Weights files, and where a bot's weights come from."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from search.game.base import Game
from search.inputs.errors import InputError, unknown
from search.storage.checked import read_json

FORMAT = 1
MAX_WEIGHT = 10_000
MAX_FILE_BYTES = 10_000_000
SOURCES = ("tuned", "rules")


@dataclass(frozen=True)
class _File:
    game: str
    weights: dict[str, Any]
    variant: str = ""


def weights_for(game: Game, source: str = "tuned", file: str | None = None) -> np.ndarray:
    """A game's weights, of shape (features, 2): from a file, as shipped, or from the rules."""
    if file is not None:
        return read_weights(Path(os.path.expanduser(file)), game)
    if source not in SOURCES:
        raise unknown("evaluation", source, SOURCES)
    return game.evaluation.from_rules if source == "rules" else _shipped(game)


@cache
def _shipped(game: Game) -> np.ndarray:
    evaluation = game.evaluation
    if evaluation.tuned_file is None:
        return evaluation.from_rules
    weights = read_weights(evaluation.tuned_file, game)
    for name in evaluation.untuned:
        evaluation.terms.table(weights, name)[:] = evaluation.terms.table(
            evaluation.from_rules, name
        )
    return weights


def read_weights(path: Path, game: Game) -> np.ndarray:
    """Read weights made for this game, or for the plain game that it is a variant of."""
    stored = read_json(path, _File, FORMAT, MAX_FILE_BYTES)
    own = stored.game == game.spec or stored.variant == game.evaluation.variant
    shipped = path == game.evaluation.tuned_file
    if not (own or shipped) and stored.game not in (game.family, game.name):
        raise InputError(f"{path} holds weights for {stored.game}, not for {game.spec}")
    return from_tables(stored.weights, game, str(path), borrowed=not own)


def from_tables(
    tables: Mapping[str, Any], game: Game, path: str, borrowed: bool = False
) -> np.ndarray:
    """Weights from their named tables. `borrowed` ones were made for the unchanged pieces."""
    # A table that a later release adds is missing from older files, and counts for nothing.
    terms, offsets = game.evaluation.terms, game.evaluation.offsets if borrowed else None
    weights = np.zeros((terms.size, 2), np.int32) if offsets is None else offsets.copy()
    for name, values in tables.items():
        if name not in terms.shapes:
            raise InputError(f"{path}: {unknown('table', name, terms.shapes)}")
        table = _checked(path, name, values, terms.shapes[name], offsets is not None)
        terms.table(weights, name)[: len(table)] += table.astype(np.int32)
    return weights


def _checked(path: str, name: str, values: Any, shape: tuple[int, ...], short: bool) -> np.ndarray:
    try:
        table = np.stack([np.array(values[stage], float) for stage in ("opening", "ending")], -1)
        length = min(len(table), shape[0]) if short else shape[0]
        if table.shape == (length, *shape[1:], 2) and (np.abs(table) <= MAX_WEIGHT).all():
            return np.rint(table)
    except (TypeError, ValueError, KeyError, OverflowError):
        pass
    raise InputError(
        f"{path}: {name} needs `opening` and `ending` tables of shape {shape}, "
        f"with numbers within ±{MAX_WEIGHT:,}"
    )


def as_tables(game: Game, weights: np.ndarray) -> dict[str, Any]:
    terms = game.evaluation.terms
    stages = {
        name: np.moveaxis(terms.table(weights, name), -1, 0).tolist() for name in terms.shapes
    }
    return {name: {"opening": both[0], "ending": both[1]} for name, both in stages.items()}


def weights_text(game: Game, weights: np.ndarray, origin: Mapping[str, Any]) -> str:
    """A weights file: JSON with one line for each table. `origin` says how they were made."""
    head = {"format": FORMAT, "game": game.name + game.spec.removeprefix(game.family), **origin}
    if game.evaluation.offsets is not None:  # they serve its rules under any name, or `armies`
        head["variant"] = game.evaluation.variant
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    tables = [f'    "{name}": {json.dumps(t)}' for name, t in as_tables(game, weights).items()]
    return "\n".join(["{", *lines, '  "weights": {', ",\n".join(tables), "  }", "}", ""])
