"""One table's positions and the moves between them, while it is being solved."""

from typing import NamedTuple

from search.compiler.jit import Array, inline
from search.kernel.bits import below, popcount

HOPE_BITS = 8
EDGE_SHIFT = 32


class Graph(NamedTuple):
    """A node is an entry of the table, or past those a position with something pending.

    Nearly every move is a shift, which changes one piece's square. A sample shows which shifts
    each piece makes from each square, and a node has one bit for each of those. Any other move
    within the table is an edge.
    """

    layouts: Array
    """The table's layout, as an array of one record."""
    values: Array
    """[node] The value so far."""
    rows: Array
    """For each node some bytes: the moves that are not yet known to lose, then its shifts."""
    row_bytes: Array
    """[side] The length of a row. Pending positions have Black's."""
    first_bits: Array
    """[slot] Where a piece's shifts begin in a row."""
    targets: Array
    """[slot, square] The squares that a piece's shifts go to."""
    origins: Array
    """[slot, square] The squares that they come from."""
    edges: Array
    """The node that a move leads to, shifted up over the node that it comes from."""
    due: Array
    """[value] Whether some node may have this value."""


class Exits(NamedTuple):
    """The finished tables that moves lead to."""

    materials: Array
    """[table] Its pieces, and its lasting bits."""
    layouts: Array
    starts: Array
    """[table] Where it begins in `values`, or -1 if it was not supplied."""
    values: Array


@inline
def row_of(graph: Graph, node: int) -> int:
    whites = min(node, graph.layouts[0].entries >> 1)
    return whites * graph.row_bytes[0] + (node - whites) * graph.row_bytes[1]


@inline
def shift_bit(graph: Graph, slot: int, origin: int, target: int) -> int:
    return graph.first_bits[slot] + popcount(graph.targets[slot, origin] & below(target))
