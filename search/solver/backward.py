"""The backward pass, which knows no game: from each decided position to those that lead to it."""

import numpy as np

from search.compiler.jit import Array, inline, kernel
from search.kernel.bits import below, lowest, rest, wide
from search.solver.graph import EDGE_SHIFT, Graph, row_of, shift_bit
from search.solver.layout import placement_of, square_of
from search.solver.values import PLY, TO_LOSS, TO_WIN, UNDECIDED


@kernel
def retreat(graph: Graph, whites: int, nodes: Array, edges: Array, value: int) -> None:
    """Tell the parents of nodes that have this value. Values must come in rising order.

    `nodes` and `edges` are sorted, and all the edges that lead to these nodes are there.
    """
    edge = 0
    for node in nodes:
        if node < graph.layouts[0].entries:
            _undo_shifts(graph, whites, node, value)
        while edge < len(edges) and edges[edge] >> EDGE_SHIFT <= node:
            if edges[edge] >> EDGE_SHIFT == node:
                _tell(graph, edges[edge] & below(EDGE_SHIFT), value)
            edge += 1
    if not value % PLY:
        graph.due[value + TO_WIN] = True


@inline
def _undo_shifts(graph: Graph, whites: int, node: int, value: int) -> None:
    layout = graph.layouts[0]
    placement = placement_of(layout, node)
    mover, anchor = placement >> 6 * layout.pieces ^ 1, square_of(placement, layout.anchor)
    before = node + (2 * mover - 1) * (layout.entries >> 1)
    first, last = (whites, layout.pieces) if mover else (0, whites)
    for slot in range(first, min(last, layout.anchor)):
        square, stride = square_of(placement, slot), layout.strides[slot]
        others = before - layout.cells[anchor, square] * stride
        origins = graph.origins[slot, square]
        while origins:
            origin, origins = lowest(origins), rest(origins)
            parent = others + layout.cells[anchor, origin] * stride
            _tell_if_legal(graph, parent, shift_bit(graph, slot, origin, square), value)
    if first <= layout.anchor < last:
        _undo_anchor(graph, placement, mover, value)


@inline
def _undo_anchor(graph: Graph, placement: int, mover: int, value: int) -> None:
    """The anchor may have left the kept squares, so that the position was folded to get here."""
    layout = graph.layouts[0]
    kept = square_of(placement, layout.anchor)
    images = layout.orbits[kept]
    while images:
        square, images = lowest(images), rest(images)
        others, origins = 0, graph.origins[layout.anchor, square]
        for slot in range(layout.anchor if origins else 0):
            unfolded = layout.unfolds[square, square_of(placement, slot)]
            others += layout.cells[kept, unfolded] * layout.strides[slot]
        while origins:
            origin, origins = lowest(origins), rest(origins)
            bit = shift_bit(graph, layout.anchor, origin, square)
            _tell_if_legal(graph, layout.starts[mover, origin] + others, bit, value)


@inline
def _tell_if_legal(graph: Graph, parent: int, bit: int, value: int) -> None:
    if graph.rows[np.uint64(row_of(graph, parent) + (bit >> 3))] >> (bit & 7) & 1:
        _tell(graph, parent, value)


@inline
def _tell(graph: Graph, parent: int, value: int) -> None:
    node = np.uint64(parent)
    if value % PLY:
        hopes = np.uint64(row_of(graph, parent))
        graph.rows[hopes] -= 1
        if not graph.rows[hopes]:
            loss = max(value + TO_LOSS, wide(graph.values[node]) & ~UNDECIDED)
            graph.values[node], graph.due[loss] = loss, True
    else:
        graph.values[node] = min(wide(graph.values[node]), value + TO_WIN)
