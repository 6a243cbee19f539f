"""The backward pass, which knows no game: from each decided position to those that lead to it."""

import numpy as np
from numba import types

from search.compiler.jit import Array, inline, kernel
from search.kernel.bits import below, lowest, rest, shr, wide
from search.kernel.memory import stack_array
from search.solver.graph import Graph
from search.solver.values import PLY, TO_LOSS, TO_WIN, UNDECIDED

_TILE = 8  # the words of a cache line
_tile = stack_array(types.int64, 64 * _TILE)


@kernel
def reverse(shifts: Array, slot: int) -> None:
    """Turn the squares that one piece can go to into those that it can come from.

    With the other pieces fixed, its moves are a 64×64 matrix of bits, which is transposed.
    """
    stride, tile = 1 << 6 * slot, _tile()
    width = min(stride, _TILE)
    for outer in range(0, len(shifts), 64 * stride):
        for first in range(outer, outer + stride, width):
            for square in range(64):
                for column in range(width):
                    tile[64 * column + square] = shifts[first + square * stride + column]
            for column in range(width):
                _transpose(tile, 64 * column)
            for square in range(64):
                for column in range(width):
                    shifts[first + square * stride + column] = tile[64 * column + square]


@inline
def _transpose(words: Array, start: int) -> None:
    span, mask = 32, below(32)
    while span:
        row = 0
        while row < 64:
            upper, lower = np.uint64(start + row), np.uint64(start + row + span)
            swapped = (shr(words[upper], span) ^ words[lower]) & mask
            words[upper] ^= swapped << span
            words[lower] ^= swapped
            row = row + span + 1 & ~span
        span >>= 1
        mask ^= mask << span


@kernel
def retreat(graph: Graph, whites: int, nodes: Array, value: int) -> None:
    """Tell the parents of nodes that have this value. Values must come in rising order."""
    pieces, black = graph.shifts.shape
    for node in nodes:
        if node < 2 * black:
            first, last = (0, whites) if node & black else (whites, pieces)
            for slot in range(first, last):
                origins = graph.shifts[slot, node & black - 1]
                others = (node ^ black) & ~(63 << 6 * slot)
                while origins:
                    _tell(graph, others | lowest(origins) << 6 * slot, value)
                    origins = rest(origins)
        edge = graph.heads[node]
        while edge:
            _tell(graph, graph.edges[edge, 0], value)
            edge = graph.edges[edge, 1]
    if not value % PLY:
        graph.due[value + TO_WIN] = True


@inline
def _tell(graph: Graph, parent: int, value: int) -> None:
    node = np.uint64(parent)
    if value % PLY:
        graph.hopes[node] -= 1
        if not graph.hopes[node]:
            loss = max(value + TO_LOSS, wide(graph.values[node]) & ~UNDECIDED)
            graph.values[node], graph.due[loss] = loss, True
    else:
        graph.values[node] = min(wide(graph.values[node]), value + TO_WIN)
