"""The policy: how likely each move is to be the best, as a search runs it, in 16-bit integers.

One hidden layer sees the mover's planes and a few threats. A move's logit is that layer times the
move's embeddings, plus its entries in some tables. It needs nothing of a game but its interface.
"""

import math

import numpy as np
from numba import types

from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.evaluation import nnue
from search.game import rules
from search.game.board import LARGEST
from search.game.codes import EXCHANGE, EXTRA_SHIFT, MAX_MOVES, MAX_PLANES, NULL_MOVE, ROYAL_GAIN
from search.kernel.bits import has, lowest, rest, wide
from search.kernel.grid import (
    as_bitboard,
    as_bitboards,
    cells,
    is_wide,
    only,
    only_if,
    origin_on,
    target_on,
)
from search.kernel.lists import detail, move_buffer, mover, wide_mover
from search.kernel.memory import clone, record_at, stack_array
from search.kernel.vectors import LANES, clip, load, pair_sums, plus, times, total

HIDDEN = 2 * LANES
HIDDEN_SCALE, EMBEDDING_SCALE, TABLE_SCALE = 127, 128, 256  # the integers that stand for 1

# The first rows are three sets of squares: the mover's pieces that hang, the pieces that it can
# take without loss, and the squares to which a move loses material. The planes' rows follow.
_THREATS = 3
MAX_ROWS = _THREATS * LARGEST.cells + nnue.MAX_ROWS

# What the captures on a move's square come to.
_LOSES_A_PIECE, _LOSES, _EVEN, _WINS = range(_EXCHANGES := 4)
_EVEN_TRADE, _PIECE = 80, 250  # score
_KINDS, _GAINS = 16, 16
# A move has three embeddings: its kind on the square left, on the square reached, and its tactics.
_TACTICS = 32  # of each kind
# And three entries: its two squares, its gain with its exchange, and the game's own bits.
_GAIN_ENTRIES, _DETAIL_ENTRIES = _KINDS * _GAINS * _EXCHANGES * 2, 1024
EMBEDDED, FEATURES = 3, 6  # of one move


def shapes(planes: int, cells: int) -> dict[str, tuple[int, ...]]:
    return {
        "rows": ((_THREATS + 2 * planes) * cells, HIDDEN),
        "bias": (HIDDEN,),
        "embeddings": (_KINDS * (2 * cells + _TACTICS), HIDDEN),
        "tables": (cells**2 + _GAIN_ENTRIES + _DETAIL_ENTRIES,),
    }


WEIGHTS = np.dtype(
    [
        *((k, "i2", (math.prod(v),)) for k, v in shapes(MAX_PLANES, LARGEST.cells).items()),
        ("hidden", "i8"),  # 0 if it has only tables
    ],
    align=True,
)

_weights_at = record_at(WEIGHTS)
_row_list = stack_array(types.uint16, MAX_ROWS)
_feature_list = stack_array(types.uint16, FEATURES * MAX_MOVES)
_checking = stack_array(types.int64, 2 * 8)


def tables_from_captures(cells: int) -> np.ndarray:
    """For a game that has learnt no policy: take big pieces, lose none, and look at checks."""
    _, gain, exchange, check = np.indices((_KINDS, _GAINS, _EXCHANGES, 2))
    logits = np.array([-2, -1.2, 0, 1.5])[exchange] + 0.5 * np.sqrt(gain) + 0.8 * check
    tables = np.zeros(shapes(0, cells)["tables"], np.int16)
    tables[cells**2 : -_DETAIL_ENTRIES] = np.rint(TABLE_SCALE * logits).ravel()
    return tables


@inline
def _exchange_class(state: Record, move: int, trades: bool) -> int:
    won = rules.exchange(state, move, _EVEN_TRADE + 1) if trades else 0
    return _LOSES_A_PIECE + (won >= -_PIECE) + (won >= -_EVEN_TRADE) + (won > _EVEN_TRADE)


@helper
def _hanging(state: Record) -> Bitboard:
    """Where the opponent would win material if the mover passed."""
    if not rules.permits(state) & NULL_MOVE or rules.in_check(state):
        return as_bitboard(state, 0)
    passed, moves, found = clone(state), move_buffer(), 0
    rules.pass_turn(passed)
    trades = rules.permits(passed) & EXCHANGE != 0
    for index in range(np.uint64(rules.noisy_moves(passed, moves, 0))):
        if not trades or _exchange_class(passed, moves[index], trades) == _WINS:
            found |= only(state, target_on(state, moves[index]))
    return found


@inline
def _add_rows(state: Record, rows: Array, end: int, plane: int, bits: Bitboard, turn: int) -> int:
    """A `turn` of -1 is for facts, which have no seats."""
    while bits:
        seat = lowest(bits) if turn < 0 else rules.seat(state, lowest(bits)) ^ turn
        rows[np.uint64(end)] = plane * cells(state) + seat
        end, bits = end + 1, rest(bits)
    return end


@helper
def describe(state: Record, moves: Array, count: int, rows: Array, features: Array) -> int:
    """Write the position's rows and each move's FEATURES. Returns how many rows there are."""
    side, checking = wide(state.side), as_bitboards(state, _checking())
    turn = nnue.turn_of(state, side, rules.mirrored(state, side))
    for kind in range(8):
        checking[kind] = 0
    rules.checking_squares(state, checking)
    trades, hanging = rules.permits(state) & EXCHANGE != 0, _hanging(state)
    prey = unsafe = as_bitboard(state, 0)
    seats, pairs = _KINDS * cells(state), cells(state) * cells(state)
    for index in range(count):
        move, at = moves[np.uint64(index)], FEATURES * index
        kind, left, reached = wide_mover(move), origin_on(state, move), target_on(state, move)
        gain, exchange = abs(rules.gain(state, move)), _exchange_class(state, move, trades)
        size = _GAINS - 1 if gain >= ROYAL_GAIN else min(gain + 127 >> 7, _GAINS - 2)
        check, flees = has(checking[mover(move)], reached), has(hanging, left)
        prey |= only_if(state, reached, (gain > 0) & (exchange >= _EVEN))
        unsafe |= only_if(state, reached, exchange < _EVEN)
        tactics = kind << 5 | exchange << 3 | check << 2 | flees << 1 | (gain > 0)
        left, reached = rules.seat(state, left) ^ turn, rules.seat(state, reached) ^ turn
        own_bits = detail(move) | (0 if is_wide(state) else move >> EXTRA_SHIFT & 3) << 8
        features[np.uint64(at)] = kind * cells(state) + left
        features[np.uint64(at + 1)] = seats + kind * cells(state) + reached
        features[np.uint64(at + 2)] = 2 * seats + tactics
        features[np.uint64(at + 3)] = left * cells(state) + reached
        features[np.uint64(at + 4)] = pairs + (kind << 7 | size << 3 | exchange << 1 | check)
        features[np.uint64(at + 5)] = pairs + _GAIN_ENTRIES + own_bits

    end = 0
    for plane, bits in enumerate((hanging, prey, unsafe)):
        end = _add_rows(state, rows, end, plane, bits, turn)
    for owner in range(2):
        for plane, bits in enumerate(rules.planes(state, side ^ owner)):
            word = _THREATS + 2 * plane + owner
            end = _add_rows(state, rows, end, word, bits, turn if plane else -1)
    return end


@inline
def embedding(embeddings: Array, features: Array, at: int, unit: int) -> Array:
    """LANES units of the sum of a move's embeddings. Its features begin at `at`."""
    lanes = load(embeddings, HIDDEN * wide(features[np.uint64(at)]) + unit)
    lanes = plus(lanes, load(embeddings, HIDDEN * wide(features[np.uint64(at + 1)]) + unit))
    return plus(lanes, load(embeddings, HIDDEN * wide(features[np.uint64(at + 2)]) + unit))


@inline
def table_sum(tables: Array, features: Array, at: int) -> float:
    both = tables[features[np.uint64(at + 3)]] + tables[features[np.uint64(at + 4)]]
    return both + tables[features[np.uint64(at + 5)]]


@inline
def hidden_layer(weights: Record, rows: Array, first: int, end: int, top: float) -> Array:
    """Its two vectors, clipped at `top` and not yet squared."""
    low, high = load(weights.bias, 0), load(weights.bias, LANES)
    for index in range(np.uint64(first), np.uint64(end)):
        row = HIDDEN * wide(rows[index])
        low, high = plus(low, load(weights.rows, row)), plus(high, load(weights.rows, row + LANES))
    return clip(low, top), clip(high, top)


@inline
def is_learnt(evaluator: Record) -> bool:
    return _weights_at(evaluator.policy).hidden != 0


@helper
def move_logits(evaluator: Record, state: Record, moves: Array, count: int, logits: Array) -> None:
    weights, rows, features = _weights_at(evaluator.policy), _row_list(), _feature_list()
    active = describe(state, moves, count, rows, features)
    for index in range(count):
        entries = table_sum(weights.tables, features, FEATURES * index)
        logits[np.uint64(index)] = entries * (1 / TABLE_SCALE)
    if weights.hidden:
        low, high = hidden_layer(weights, rows, 0, active, HIDDEN_SCALE)
        low, high = times(low, low), times(high, high)
        for index in range(count):
            at = FEATURES * index
            first = pair_sums(low, embedding(weights.embeddings, features, at, 0))
            second = pair_sums(high, embedding(weights.embeddings, features, at, LANES))
            product = total(plus(first, second))
            logits[np.uint64(index)] += product * (1 / (HIDDEN_SCALE**2 * EMBEDDING_SCALE))
