"""The graph that MCTS grows: a node for each position, and an edge for each of its moves.

Threads share it without a lock. Counts are added atomically, and a value is worked out afresh from
the edges at every visit, so a lost write is soon made good. Index 0 stands for none.
"""

from typing import NamedTuple

import numpy as np

from search.compiler.jit import Array, Record, helper, inline, kernel
from search.game.codes import DRAW, LOSS, WIN
from search.kernel.atomics import claim, fetch_add
from search.kernel.memory import allocate, copy, raised

# Values are from -1 to 1. Values and proofs are for the side that is to move, or makes the move.
NODE = np.dtype(
    [
        ("key", "i8"),
        ("own", "f4"),  # its value as a leaf
        ("value", "f4"),
        ("visits", "i4"),
        ("first", "i4"),  # its edges stand side by side, the likeliest first
        ("count", "i2"),
        ("tried", "i2"),  # the edges that have been visited are among the first so many
        ("proof", "i2"),  # 0, or the verdict WIN, LOSS or DRAW
        ("plies", "i2"),  # to the proven end
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("move", "i4"),
        ("prior", "f4"),
        ("value", "f4"),
        ("visits", "i4"),
        ("child", "i4"),
        ("busy", "i2"),  # the threads that are below it now
        ("proof", "i2"),
    ],
    align=True,
)
SLOT = np.dtype([("node", "i4")])
# How much of the arrays is in use, and the simulations and moves that the search may still make.
USE = np.dtype([("nodes", "i8"), ("edges", "i8"), ("left", "i8"), ("moves_left", "i8")])

EDGES_PER_NODE, SLOTS_PER_NODE = 8, 2
_BYTES_PER_NODE = NODE.itemsize + EDGES_PER_NODE * EDGE.itemsize + SLOTS_PER_NODE * SLOT.itemsize


class Graph(NamedTuple):
    nodes: Array
    edges: Array
    slots: Array
    """A hash table of the nodes."""
    use: Array


def nodes_in(size: int) -> int:
    """The nodes of a graph of `size` bytes."""
    return size // _BYTES_PER_NODE


def new_graph(nodes: int) -> Graph:
    sizes = (nodes, NODE), (EDGES_PER_NODE * nodes, EDGE), (SLOTS_PER_NODE * nodes, SLOT), (1, USE)
    return cleared(Graph(*(allocate(count, dtype, "`memory`") for count, dtype in sizes)))


def cleared(graph: Graph) -> Graph:
    graph.slots.view(np.int32).fill(0)
    graph.use[0] = 1, 1, 0, 0
    return graph


def fullness(graph: Graph) -> float:
    nodes, edges, *_ = graph.use.item()
    return max(nodes / len(graph.nodes), edges / len(graph.edges))


def visits_that_halve(graph: Graph) -> int:
    """If only nodes with so many visits keep their edges, the graph is at most half full."""
    nodes = graph.nodes[1 : graph.use["nodes"].item()]
    nodes = nodes[nodes["first"] > 0]
    order = np.argsort(-nodes["visits"])
    edges, children = (np.cumsum(nodes[name][order], dtype=int) for name in ("count", "tried"))
    over = (2 * edges > len(graph.edges)) | (2 * children > len(graph.nodes))
    return int(nodes["visits"][order[over.argmax()]]) + 1 if over.any() else 0


@inline
def _slot(graph: Graph, key: int) -> int:
    """The slot that holds a key's node, or else the empty one where it would stand."""
    at = (key & 0x7FFFFFFF) * len(graph.slots) >> 31
    while graph.slots[at].node and graph.nodes[graph.slots[at].node].key != key:
        at = at + 1 if at + 1 < len(graph.slots) else 0
    return at


@helper
def find(graph: Graph, key: int) -> int:
    held = graph.slots[_slot(graph, key)].node
    return held if held and graph.nodes[held].key == key else 0


@helper
def add_node(graph: Graph, key: int, value: float, proof: int, plies: int) -> int:
    """A leaf, or 0 if the graph is full."""
    index = fetch_add(graph.use[0], "nodes", 1)
    if index >= len(graph.nodes):
        return 0
    node = graph.nodes[index]
    node.key, node.own, node.value, node.proof, node.plies = key, value, value, proof, plies
    node.visits, node.first, node.count, node.tried = 1, 0, 0, 0
    claim(graph.slots[_slot(graph, key)], "node", index)
    return index


@helper
def add_edges(graph: Graph, node: Record, moves: Array, priors: Array, count: int) -> bool:
    """Give a node its edges, unless the graph is full."""
    first = fetch_add(graph.use[0], "edges", count)
    if first + count > len(graph.edges):
        return False
    for index in range(1, count):
        move, prior, at = moves[np.uint64(index)], priors[np.uint64(index)], index
        while at and priors[np.uint64(at - 1)] < prior:
            here, before = np.uint64(at), np.uint64(at - 1)
            moves[here], priors[here], at = moves[before], priors[before], at - 1
        moves[np.uint64(at)], priors[np.uint64(at)] = move, prior
    for index in range(count):
        edge = graph.edges[np.uint64(first + index)]
        edge.move, edge.prior, edge.value = moves[np.uint64(index)], priors[np.uint64(index)], 0
        edge.visits = edge.child = edge.busy = edge.proof = 0
    node.count = count
    claim(node, "first", first)
    return True


@helper
def prove(graph: Graph, node: Record) -> None:
    """The solver: a node is proven if one move wins, or if all are proven."""
    quickest_win, slowest, drawn, open_ = 1 << 14, 0, False, False
    for index in range(node.first, node.first + node.count):
        edge = graph.edges[index]
        plies = graph.nodes[edge.child].plies if edge.proof else 0
        if edge.proof == WIN:
            quickest_win = min(quickest_win, plies)
        slowest = max(slowest, plies)
        drawn |= edge.proof == DRAW
        open_ |= edge.proof == 0
    if quickest_win < 1 << 14:
        node.value, node.plies, node.proof = 1.0, quickest_win + 1, WIN
    elif not open_:
        node.value, node.plies = 0.0 if drawn else -1.0, slowest + 1
        node.proof = DRAW if drawn else LOSS


@kernel
def collect(old: Graph, new: Graph, root: int, least: int, moved: Array, stop: Array) -> bool:
    """Copy what lies under a root into an empty graph, where the root is node 1.

    A node with under `least` visits becomes a leaf that keeps its value. `moved` is all zero.
    Returns False if it was stopped.
    """
    copy(new.nodes[1], old.nodes[root])
    moved[root], done, nodes, edges = 1, 1, 2, 1
    while done < nodes:
        if raised(stop):
            return False
        node = new.nodes[done]
        claim(new.slots[_slot(new, node.key)], "node", done)
        if node.first and (node.visits >= least or done == 1):
            for index in range(node.count):
                edge = new.edges[edges + index]
                copy(edge, old.edges[node.first + index])
                if edge.child and not moved[edge.child]:
                    copy(new.nodes[nodes], old.nodes[edge.child])
                    moved[edge.child], nodes = nodes, nodes + 1
                edge.child = moved[edge.child]
            node.first, edges = edges, edges + node.count
        else:
            node.own, node.first, node.count, node.tried = node.value, 0, 0, 0
        done += 1
    new.use[0].nodes, new.use[0].edges = nodes, edges
    return True
