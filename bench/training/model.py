"""A network in floats: made new, taken from its integers, widened, and rounded back."""

import math
from collections.abc import Mapping

import numpy as np

from search.evaluation.evaluator import FULL_TRUST
from search.evaluation.network import MAX_OUTPUT, Network, shapes
from search.evaluation.nnue import HIDDEN_SCALE, OUTPUT_SCALE
from search.game.codes import LOGIT_SCORE

Weights = dict[str, np.ndarray]

SCALES = {
    "rows": HIDDEN_SCALE,
    "bias": HIDDEN_SCALE,
    "outputs": OUTPUT_SCALE,
    "direct": LOGIT_SCORE,
    "tempo": LOGIT_SCORE,
    "trust": FULL_TRUST,
}
# 64 rows and the bias at their limits still fit an accumulator's 16 bits.
LIMITS = {
    "rows": 1.97,
    "bias": 1.97,
    "outputs": MAX_OUTPUT / OUTPUT_SCALE,
    "direct": 30,
    "tempo": 30,
    "trust": 4,
}

# Hidden units by the positions that they need. Too wide a network learns its games by heart.
WIDTHS = {32: 0, 64: 1_000_000, 128: 5_000_000, 256: 40_000_000, 512: 200_000_000}

_NEW_ROWS, _NEW_BIAS, _NEW_OUTPUTS = 0.04, 0.25, 0.02


def width_for(positions: int) -> int:
    return max(hidden for hidden, needed in WIDTHS.items() if positions >= needed)


def in_floats(start: Network | None, planes: int, hidden: int, rng: np.random.Generator) -> Weights:
    """`start` with at least `hidden` units. New units are random, and barely heard at first."""
    kept = start.hidden if start else 0
    hidden = max(hidden, kept)
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes(planes, hidden).items()}
    outputs = weights["outputs"].reshape(2, 2, hidden)
    weights["rows"][:] = rng.normal(0, _NEW_ROWS, weights["rows"].shape)
    weights["bias"][:], weights["trust"][:] = _NEW_BIAS, 1
    outputs[:] = np.outer([1, -1], rng.normal(0, _NEW_OUTPUTS, hidden))
    if start:
        old = {name: table / SCALES[name] for name, table in start.tables.items()}
        weights["rows"][:, :kept], weights["bias"][:kept] = old["rows"], old["bias"]
        outputs[..., :kept] = old["outputs"].reshape(2, 2, kept)
        for name in ("direct", "tempo", "trust"):
            weights[name][:] = old[name]
    return weights


def in_integers(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name: np.rint(np.clip(table, -LIMITS[name], LIMITS[name]) * SCALES[name]).astype(np.int16)
        for name, table in weights.items()
    }


def views(flat: np.ndarray, like: Weights) -> Weights:
    """One array as tables of the same shapes as `like`."""
    ends = np.cumsum([math.prod(table.shape) for table in like.values()])
    parts = np.split(flat, ends[:-1])
    return {name: part.reshape(like[name].shape) for name, part in zip(like, parts, strict=True)}
