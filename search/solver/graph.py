"""One table's positions and the moves between them, while it is being solved."""

from typing import NamedTuple

from search.compiler.jit import Array


class Graph(NamedTuple):
    """A node is an index of the table, or past those a position with something pending.

    Nearly every move is a shift, which changes one piece's square and takes one bit here.
    """

    values: Array
    """[node] The value so far."""
    hopes: Array
    """[node] The moves that are not yet known to lose."""
    shifts: Array
    """[piece, index without the side] The squares that it can go to, and later come from."""
    heads: Array
    """[node] The first of the other moves that lead here, or 0."""
    edges: Array
    """[edge, 2] The node that such a move comes from, and the next edge to the same node."""
    due: Array
    """[value] Whether some node may have this value."""
    folds: Array
    """[square of the last piece, square] The symmetry onto the part that is solved."""


class Exits(NamedTuple):
    """The finished tables that moves lead to."""

    materials: Array
    starts: Array
    """[table] Where it begins in `values`, or -1 if it was not supplied."""
    values: Array
