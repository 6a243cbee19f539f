"""The trainer's inner loop: the network of search/evaluation/nnue.py in floats, backwards too."""

import math
from typing import NamedTuple

import numpy as np
from numba import types

from search.compiler.jit import Array, inline, kernel
from search.evaluation.nnue import MAX_HIDDEN, MAX_ROWS, row_of
from search.game.codes import FULL_PHASE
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


@inline
def _add(array: Array, index: int, vector: Array) -> None:
    store(array, index, plus(load(array, index), vector))


@inline
def _output_weights(outputs: Array, unit: int, share: float) -> Array:
    ending = load(outputs, (len(outputs) >> 1) + unit)
    return plus(times(load(outputs, unit), share), times(ending, 1 - share))


@kernel
def add_gradient(
    weights: Tables, slopes: Tables, rows: Array, starts: Array, turns: Array, phases: Array,
    linear: Array, targets: Array, chosen: Array,
) -> float:  # fmt: skip
    """Add the gradient of the `chosen` samples' squared error to `slopes`. Returns the error."""
    hidden, listed, active, loss = len(weights.bias), _row_list(), _activations(), 0.0
    for sample in chosen:
        first, count = starts[sample], starts[sample + 1] - starts[sample]
        share = phases[sample] / FULL_PHASE
        opening, ending = weights.tempo[0], weights.tempo[1]
        for index in range(count):
            ours = wide(rows[first + index])
            theirs = row_of(ours >> 6, ours & 63, 1, turns[sample])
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
                _add(slopes.outputs, place, times(times(lanes, lanes), early))
                _add(slopes.outputs, 2 * hidden + place, times(times(lanes, lanes), late))
                outputs = _output_weights(weights.outputs, place, share)
                back = times(times(zero_from(lanes, 1.0), outputs), 2 * slope)
                _add(slopes.bias, unit, back)
                for at in range(begin, end):
                    _add(slopes.rows, listed[at] * hidden + unit, back)
    return loss
