"""The policy of search/evaluation/policy.py in floats: its first weights, and its gradient."""

import math
from typing import NamedTuple

import numpy as np
from numba import types

from bench.training.fit import Model, Weights, add_to, starts_of
from bench.training.samples import PolicySamples
from search.compiler.jit import Array, inline, kernel
from search.evaluation.network import Network
from search.evaluation.policy import (
    EMBEDDED,
    EMBEDDING_SCALE,
    FEATURES,
    HIDDEN,
    HIDDEN_SCALE,
    TABLE_SCALE,
    embedding,
    hidden_layer,
    shapes,
    table_sum,
    tables_from_captures,
)
from search.game.codes import MAX_MOVES
from search.kernel.bits import wide
from search.kernel.memory import stack_array
from search.kernel.vectors import LANES, plus, times, total, zero_floats, zero_from

_NEW_ROWS, _NEW_BIAS = 0.05, 0.3

_chances = stack_array(types.float32, MAX_MOVES)


class Tables(NamedTuple):
    """The tables of `search.evaluation.policy.shapes`, flat."""

    rows: Array
    bias: Array
    embeddings: Array
    tables: Array


def first_weights(start: Network, rng: np.random.Generator) -> Weights:
    """The start's policy, or else one that is the prior from captures."""
    if start.policy:
        return MODEL.in_floats(start.policy)
    wanted = shapes(len(start.planes), start.cells).items()
    weights = {name: np.zeros(shape, np.float32) for name, shape in wanted}
    weights["rows"][:] = rng.normal(0, _NEW_ROWS, weights["rows"].shape)
    weights["bias"][:] = _NEW_BIAS
    weights["tables"][:] = tables_from_captures(start.cells) / TABLE_SCALE
    return weights


@inline
def _softmax(values: Array, count: int) -> None:
    top, whole = np.float32(-np.inf), np.float32(0)
    for index in range(np.uint64(count)):
        top = max(top, values[index])
    for index in range(np.uint64(count)):
        values[index] = math.exp(max(values[index] - top, np.float32(-20)))
        whole += values[index]
    for index in range(np.uint64(count)):
        values[index] /= whole


@kernel
def add_gradient(
    weights: Tables, slopes: Tables, samples: PolicySamples, row_starts: Array, move_starts: Array,
    chosen: Array,
) -> float:  # fmt: skip
    """Add the gradient of the `chosen` samples' cross-entropy to `slopes`. Returns the loss."""
    rows, _, features, choices, played = samples
    chances, loss = _chances(), 0.0
    for sample in chosen:
        first, count = FEATURES * move_starts[sample], wide(choices[sample])
        low, high = hidden_layer(weights, rows, row_starts[sample], row_starts[sample + 1], 1.0)
        low_squared, high_squared = times(low, low), times(high, high)
        for move in range(count):
            at = first + FEATURES * move
            sums = times(low_squared, embedding(weights.embeddings, features, at, 0))
            more = times(high_squared, embedding(weights.embeddings, features, at, LANES))
            entries = table_sum(weights.tables, features, at)
            chances[np.uint64(move)] = total(plus(sums, more)) + entries
        _softmax(chances, count)
        loss -= math.log(chances[played[sample]])

        chances[played[sample]] -= 1  # now they are the logits' slopes
        for unit, lanes in ((0, low), (LANES, high)):
            back, squared = zero_floats(), times(lanes, lanes)
            for move in range(count):
                at, slope = first + FEATURES * move, chances[np.uint64(move)]
                back = plus(back, times(embedding(weights.embeddings, features, at, unit), slope))
                for feature in range(np.uint64(at), np.uint64(at + EMBEDDED)):
                    place = HIDDEN * wide(features[feature]) + unit
                    add_to(slopes.embeddings, place, times(squared, slope))
            back = times(times(back, zero_from(lanes, 1.0)), 2.0)
            add_to(slopes.bias, unit, back)
            for index in range(np.uint64(row_starts[sample]), np.uint64(row_starts[sample + 1])):
                add_to(slopes.rows, HIDDEN * wide(rows[index]) + unit, back)
        for move in range(count):
            at = first + FEATURES * move
            for feature in range(np.uint64(at + EMBEDDED), np.uint64(at + FEATURES)):
                slopes.tables[features[feature]] += chances[np.uint64(move)]
    return loss


MODEL = Model(
    Tables,
    add_gradient,
    lambda samples: (starts_of(samples.counts), starts_of(samples.choices)),
    scales=Tables(HIDDEN_SCALE, HIDDEN_SCALE, EMBEDDING_SCALE, TABLE_SCALE),
    # With these, the hidden layer times a move's embeddings fits 32 bits.
    limits=Tables(1.97, 1.97, 4, 20),
    by_square=("rows", "embeddings"),
)
