"""The network of search/evaluation/nnue.py in floats: its first weights, and its gradient."""

import math
from typing import NamedTuple

import numpy as np
from numba import types

from bench.training.fit import Model, Weights, add_to, starts_of
from bench.training.samples import ValueSamples
from search.compiler.jit import Array, inline, kernel
from search.evaluation.evaluator import FULL_TRUST
from search.evaluation.network import MAX_OUTPUT, Network, shapes
from search.evaluation.nnue import HIDDEN_SCALE, MAX_HIDDEN, MAX_ROWS, OUTPUT_SCALE
from search.game.board import LARGEST
from search.game.codes import FULL_PHASE, LOGIT_SCORE
from search.kernel.bits import wide
from search.kernel.memory import stack_array
from search.kernel.vectors import (
    LANES,
    clip,
    load,
    plus,
    store,
    times,
    total,
    zero_floats,
    zero_from,
)

_NEW_ROWS, _NEW_BIAS, _NEW_OUTPUTS = 0.04, 0.25, 0.02

_WIDE = LARGEST.cells

_row_list = stack_array(types.int64, 2 * MAX_ROWS)
_activations = stack_array(types.float32, 2 * MAX_HIDDEN)


class Tables(NamedTuple):
    """The tables of `search.evaluation.network.shapes`, flat. The output is a logit."""

    rows: Array
    bias: Array
    outputs: Array
    direct: Array
    tempo: Array
    trust: Array


def first_weights(start: Network, hidden: int, rng: np.random.Generator) -> Weights:
    """`start` with `hidden` units. New units are random, and barely heard at first.

    A narrower network keeps the units that count most.
    """
    old, wanted = MODEL.in_floats(start.tables), shapes(len(start.planes), start.cells, hidden)
    weights = {name: np.zeros(shape, np.float32) for name, shape in wanted.items()}
    outputs = weights["outputs"].reshape(2, 2, hidden)
    weights["rows"][:] = rng.normal(0, _NEW_ROWS, weights["rows"].shape)
    weights["bias"][:] = _NEW_BIAS
    outputs[:] = np.outer([1, -1], rng.normal(0, _NEW_OUTPUTS, hidden))
    heard = old["outputs"].reshape(2, 2, start.hidden)
    kept = np.sort(np.argsort(-np.abs(heard).sum((0, 1)) * old["rows"].std(0))[:hidden])
    weights["rows"][:, : len(kept)] = old["rows"][:, kept]
    weights["bias"][: len(kept)], outputs[..., : len(kept)] = old["bias"][kept], heard[..., kept]
    return weights | {name: old[name] for name in ("direct", "tempo", "trust")}


@inline
def _output_weights(outputs: Array, unit: int, share: float) -> Array:
    ending = load(outputs, (len(outputs) >> 1) + unit)
    return plus(times(load(outputs, unit), share), times(ending, 1 - share))


@kernel
def add_gradient(
    weights: Tables, slopes: Tables, samples: ValueSamples, starts: Array, chosen: Array
) -> float:
    """Add the gradient of the `chosen` samples' squared error to `slopes`. Returns the error."""
    rows, _, turns, phases, linear, targets = samples
    hidden, listed, active, loss = len(weights.bias), _row_list(), _activations(), 0.0
    for sample in chosen:
        first, count = starts[sample], starts[sample + 1] - starts[sample]
        share = phases[sample] / FULL_PHASE
        opening, ending = weights.tempo[0], weights.tempo[1]
        turn = wide(turns[sample])
        cells = _WIDE if turn >= _WIDE else _WIDE >> 1
        for index in range(count):
            ours = wide(rows[first + index])
            theirs = ours ^ (turn if ours >= 2 * cells else cells)  # facts do not turn
            listed[index], listed[count + index] = ours, theirs
            opening += weights.direct[2 * ours] - weights.direct[2 * theirs]
            ending += weights.direct[2 * ours + 1] - weights.direct[2 * theirs + 1]

        sums = zero_floats()
        for view in range(2):
            for unit in range(0, hidden, LANES):
                lanes = load(weights.bias, unit)
                for at in range(np.uint64(view * count), np.uint64((view + 1) * count)):
                    lanes = plus(lanes, load(weights.rows, listed[at] * hidden + unit))
                lanes, place = clip(lanes, 1.0), view * hidden + unit
                store(active, place, lanes)
                squared = times(lanes, lanes)
                sums = plus(sums, times(squared, _output_weights(weights.outputs, place, share)))
        logit = total(sums) + share * opening + (1 - share) * ending
        expected = 1 / (1 + math.exp(-logit - weights.trust[0] * linear[sample]))
        error = expected - targets[sample]
        loss += error * error

        slope = 2 * error * expected * (1 - expected)
        early, late = np.float32(slope * share), np.float32(slope * (1 - share))
        slopes.trust[0] += slope * linear[sample]
        slopes.tempo[0] += early
        slopes.tempo[1] += late
        for view in range(2):
            begin, end = np.uint64(view * count), np.uint64((view + 1) * count)
            sign = np.float32(1 - 2 * view)
            for at in range(begin, end):
                slopes.direct[np.uint64(2 * listed[at])] += sign * early
                slopes.direct[np.uint64(2 * listed[at] + 1)] += sign * late
            for unit in range(0, hidden, LANES):
                place = view * hidden + unit
                lanes = load(active, place)
                add_to(slopes.outputs, place, times(times(lanes, lanes), early))
                add_to(slopes.outputs, 2 * hidden + place, times(times(lanes, lanes), late))
                outputs = _output_weights(weights.outputs, place, share)
                back = times(times(zero_from(lanes, 1.0), outputs), 2 * slope)
                add_to(slopes.bias, unit, back)
                for at in range(begin, end):
                    add_to(slopes.rows, listed[at] * hidden + unit, back)
    return loss


MODEL = Model(
    Tables,
    add_gradient,
    lambda samples: (starts_of(samples.counts),),
    scales=Tables(HIDDEN_SCALE, HIDDEN_SCALE, OUTPUT_SCALE, LOGIT_SCORE, LOGIT_SCORE, FULL_TRUST),
    # 64 rows and the bias at their limits still fit an accumulator's 16 bits.
    limits=Tables(1.97, 1.97, MAX_OUTPUT / OUTPUT_SCALE, 30, 30, 4),
    by_square=("rows", "direct"),
)
