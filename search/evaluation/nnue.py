"""The network as a search runs it: in 16-bit integers, updated by what changed.

A feature is one bit of one of a side's `rules.planes`. Each side adds up the features' rows as it
sees them, in an accumulator. A frame holds both accumulators and the planes that they stand for,
so that the next position needs only the rows of the bits that differ.
"""

import numpy as np
from numba import types

from search.compiler.jit import Record, helper, inline
from search.evaluation.linear import tapered
from search.game import rules
from search.game.board import LARGEST, SEAT_FLIP, SEAT_MIRROR
from search.game.codes import FULL_PHASE, LOGIT_SCORE, MAX_PLANES, MAX_PLY
from search.kernel.bits import has, lowest, rest, wide
from search.kernel.grid import as_bitboards, cells, is_wide
from search.kernel.memory import record_at, stack_array
from search.kernel.vectors import (
    LANES,
    clip,
    load,
    pair_sums,
    plus,
    replace_words,
    store,
    times,
    total,
    zero_pair_sums,
)

MAX_HIDDEN = 512
MAX_WORDS = 2 * MAX_PLANES  # the planes of both sides
MAX_ROWS = LARGEST.cells * MAX_WORDS
FRAMES = MAX_PLY + 2
EMPTY = FRAMES - 1  # the frame of a position with no feature

HIDDEN_SCALE = 255  # the integer that stands for 1 in an accumulator
OUTPUT_SCALE = 64  # and in an output weight
_TO_SCORE = round(2**32 * LOGIT_SCORE / (HIDDEN_SCALE**2 * OUTPUT_SCALE))

# The vectors come first, so that they begin on a cache line. Rows lie `hidden` apart.
WEIGHTS = np.dtype(
    [
        ("rows", "i2", (MAX_ROWS * MAX_HIDDEN,)),
        ("outputs", "i2", ((FULL_PHASE + 1) * 2 * MAX_HIDDEN,)),  # by phase
        ("direct", "i8", (MAX_ROWS,)),  # each row's own worth, as a packed opening and ending
        ("tempo", "i8"),
    ],
    align=True,
)
# What each thread has to itself.
FIELDS = [
    ("accumulators", "i2", (FRAMES * 2 * MAX_HIDDEN,)),  # by frame: White's, then Black's
    ("planes", "i8", (2 * FRAMES * MAX_WORDS,)),  # these two are for `as_bitboards`
    ("changes", "i8", (2 * MAX_WORDS,)),
    ("direct_sum", "i8", (FRAMES,)),  # as White sees it, less as Black sees it
    ("mirrors", "i8", (FRAMES,)),  # a bit for each side
    ("network", "i8"),  # the address of its WEIGHTS, which all threads share
    ("hidden", "i8"),  # 0 if there is no network
]

_weights_at = record_at(WEIGHTS)
_row_list = stack_array(types.int32, 3 * MAX_ROWS)


@inline
def turn_of(state: Record, side: int, mirrored: int) -> int:
    """What to XOR a seat with to see it as a side does."""
    over = 0 if rules.same_way(state) else side
    return SEAT_FLIP * over ^ SEAT_MIRROR * mirrored if is_wide(state) else 56 * over ^ 7 * mirrored


@inline
def row_of(state: Record, word: int, bit: int, side: int, turn: int) -> int:
    """A feature's row as a side sees it. Its own words are the even ones, and facts do not turn."""
    seat = rules.seat(state, bit) if word > 1 else bit
    return (word ^ side) * cells(state) | seat ^ (turn if word > 1 else 0)


@helper
def network_score(net: Record, state: Record, source: int, frame: int) -> int:
    """The score for the side to move. `frame` is brought up to date from `source`."""
    mirrors = wide(rules.mirrored(state, 0)) | wide(rules.mirrored(state, 1)) << 1
    if net.mirrors[np.uint64(source)] != mirrors:
        source = EMPTY
    planes = rules.planes(state, 0), rules.planes(state, 1)
    kept, changes = as_bitboards(state, net.planes), as_bitboards(state, net.changes)
    words = replace_words(kept, source * MAX_WORDS, frame * MAX_WORDS, changes, planes)

    weights, hidden, listed, end = _weights_at(net.network), net.hidden, _row_list(), 0
    direct = net.direct_sum[np.uint64(source)]
    while words:
        word = lowest(words)
        bits, present = changes[np.uint64(word)], kept[np.uint64(frame * MAX_WORDS + word)]
        while bits:
            bit = lowest(bits)
            sign = 2 * has(present, bit) - 1
            white_row = row_of(state, word, bit, 0, turn_of(state, 0, mirrors & 1))
            black_row = row_of(state, word, bit, 1, turn_of(state, 1, mirrors >> 1))
            worth = weights.direct[np.uint64(white_row)] - weights.direct[np.uint64(black_row)]
            direct += sign * worth
            listed[np.uint64(end)] = sign
            listed[np.uint64(end + 1)] = white_row * hidden
            listed[np.uint64(end + 2)] = black_row * hidden
            end += 3
            bits = rest(bits)
        words = rest(words)
    net.direct_sum[np.uint64(frame)], net.mirrors[np.uint64(frame)] = direct, mirrors

    # Update both accumulators, and pass them through the squared clipped ReLU to the output.
    phase, side, sums = rules.phase(state), wide(state.side), zero_pair_sums()
    old, new, unit = 2 * hidden * source, 2 * hidden * frame, 0
    white_output, black_output = (2 * phase + side) * hidden, (2 * phase + 1 - side) * hidden
    while unit < hidden:
        white = load(net.accumulators, old + unit)
        black = load(net.accumulators, old + hidden + unit)
        at = 0
        while at < end:
            sign = listed[np.uint64(at)]
            white = plus(white, times(load(weights.rows, listed[np.uint64(at + 1)] + unit), sign))
            black = plus(black, times(load(weights.rows, listed[np.uint64(at + 2)] + unit), sign))
            at += 3
        store(net.accumulators, new + unit, white)
        store(net.accumulators, new + hidden + unit, black)
        white, black = clip(white, HIDDEN_SCALE), clip(black, HIDDEN_SCALE)
        outputs = weights.outputs
        sums = plus(sums, pair_sums(white, times(white, load(outputs, white_output + unit))))
        sums = plus(sums, pair_sums(black, times(black, load(outputs, black_output + unit))))
        unit += LANES
    linear = tapered(direct * (1 - 2 * side) + weights.tempo, phase)
    return linear + (total(sums) * _TO_SCORE >> 32)
