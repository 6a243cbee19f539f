"""A simulation: select down the graph, value one new position, and back that up."""

import numpy as np
from numba import types

from search.alphabeta.deepening import set_root
from search.alphabeta.history import NO_MOVE_PLAYED, piece_square
from search.alphabeta.node import cycle
from search.alphabeta.workspace import INFINITE, MAX_ABOVE
from search.compiler.jit import Array, Record, helper, inline, kernel
from search.game import rules
from search.game.codes import DRAW, LOSS, VERDICT, WIN
from search.game.judge import house_draw
from search.kernel.atomics import claim, fetch_add
from search.kernel.bits import wide
from search.kernel.memory import copy, keys_in, raised, stack_array
from search.kernel.rng import mix
from search.mcts import seams
from search.mcts.graph import Graph, add_node, find, prove
from search.mcts.heuristics import LEAF, score_for
from search.mcts.leaf import expand, new_leaf
from search.mcts.tree import opposite, value_of

# The parts that can be switched off.
USE_PRIOR, USE_TRANSPOSITIONS, USE_SOLVER = 1, 2, 4

_path = stack_array(types.int64, MAX_ABOVE + 1)


@inline
def _node_key(work: Record) -> int:
    """With the clock in it, a node's value is right for the no-progress draw."""
    return work.keys[np.uint64(work.root + LEAF)] ^ mix(wide(work.stack[LEAF].clock))


@inline
def _return_to_root(work: Record, base: int) -> None:
    copy(work.stack[LEAF], work.stack[0])
    work.root, work.above, work.window[LEAF] = base - LEAF, -LEAF, base
    work.played[0] = work.played[LEAF] = NO_MOVE_PLAYED


@inline
def _play(work: Record, move: int) -> None:
    state = work.stack[LEAF]
    work.played[0], work.played[LEAF] = work.played[LEAF], piece_square(state.side, move)
    rules.play(state, move)
    work.nodes += 1
    work.root, work.above = work.root + 1, work.above + 1
    work.window[LEAF] = min(work.window[LEAF] + 1, rules.window(state))
    work.keys[np.uint64(work.root + LEAF)] = rules.key(state)


@inline
def _select(work: Record, graph: Graph, node: Record) -> int:
    """Moves are first tried in the order of their priors, so only one untried move is a choice."""
    if node.proof:  # a root that is won goes on to its untried moves, for a quicker win
        return node.first + min(node.tried, node.count - 1)
    best, best_bound = wide(node.first), -np.inf
    for index in range(node.first, node.first + min(node.tried + 1, node.count)):
        edge = graph.edges[np.uint64(index)]
        bound = 0.0 if edge.proof == DRAW else seams.selection(work, node, edge)
        if edge.proof != LOSS and bound > best_bound:
            best, best_bound = index, bound
    return best


@inline
def _back_up(work: Record, graph: Graph, node: Record, index: int, parts: int) -> None:
    edge = graph.edges[np.uint64(index)]
    fetch_add(edge, "visits", 1)
    fetch_add(node, "visits", 1)
    node.tried = max(node.tried, index - node.first + 1)
    if edge.proof and parts & USE_SOLVER:
        prove(graph, node)
    if not node.proof:
        tried = graph.edges[np.uint64(node.first) : np.uint64(node.first + node.tried)]
        node.value = max(-1, min(1, seams.backup(work, node, tried)))


@helper
def _simulate(
    work: Record, graph: Graph, table: Array, stop: Array, root: int, base: int, parts: int
) -> int:
    """Returns the depth that it came to, or 0 if it was given up."""
    _return_to_root(work, base)
    nodes, edges, depth, node = _path(), _path(), 0, root
    ruling = 0  # the verdict of a repetition, which belongs to this path and not to the node

    # 1. Select, as far as a position that has no node, is proven or has come before.
    while True:
        parent = graph.nodes[np.uint64(node)]
        is_leaf = not (parent.first or parent.proof or depth == MAX_ABOVE)
        if is_leaf and not expand(work, graph, table, parent, False, parts & USE_PRIOR != 0):
            node = 0
            break
        if depth and (parent.proof or depth == MAX_ABOVE):
            break
        nodes[depth], edges[depth] = node, _select(work, graph, parent)
        edge = graph.edges[np.uint64(edges[depth])]
        fetch_add(edge, "busy", 1)
        depth += 1
        _play(work, edge.move)
        length = cycle(work, LEAF)
        ruling = house_draw(work.stack[LEAF], length) if length else 0
        if ruling:
            break
        node = wide(edge.child)
        if node:
            continue

        # 2. Another way may have led here already. If not, the position is valued.
        key = _node_key(work)
        node = find(graph, key) if parts & USE_TRANSPOSITIONS else 0
        if not node:
            expected, solver = -score_for(parent.value), parts & USE_SOLVER != 0
            node = new_leaf(work, graph, table, stop, key, expected, 0, solver)
        if node:
            node = wide(claim(edge, "child", node))
        break

    # 3. Back up.
    for ply in range(depth - 1, -1, -1):
        edge = graph.edges[np.uint64(edges[ply])]
        if node:
            child = graph.nodes[np.uint64(edge.child)]
            if ruling:
                edge.value, ruling = -value_of(ruling & VERDICT), 0
            else:
                edge.value, edge.proof = -child.value, opposite(child.proof)
            _back_up(work, graph, graph.nodes[np.uint64(nodes[ply])], edges[ply], parts)
        fetch_add(edge, "busy", -1)
    return depth if node else 0


@inline
def _root(work: Record, graph: Graph, table: Array, stop: Array, base: int, parts: int) -> int:
    """The node of the position that is searched, with its edges, or 0 if there is no room."""
    _return_to_root(work, base)
    key = _node_key(work)
    root = find(graph, key) or new_leaf(work, graph, table, stop, key, 0, INFINITE, False)
    root = root or add_node(graph, key, 0.0, 0, 0)
    node = graph.nodes[root]
    if root and not node.first:
        node.proof = 0  # a leaf's proof names no move
        if not expand(work, graph, table, node, True, parts & USE_PRIOR != 0):
            return 0
    return root


@kernel
def simulate(
    workspace: Array, graph: Graph, table: Array, stop: Array, packed: Array, history: bytes,
    parts: int, age: int,
) -> tuple[int, int, bool]:  # fmt: skip
    """Make the simulations that the graph has `left`, unless the root is proven first.

    Returns the root's node, the greatest depth, and whether the graph is full.
    """
    work, use = workspace[0], graph.use[0]
    set_root(work, packed[0], keys_in(history))
    work.node_limit, work.depth, work.age = 1 << 62, work.constants.leaf_depth, age
    base, deepest = work.root, 0
    root = _root(work, graph, table, stop, base, parts)
    node, work.nodes = graph.nodes[root], 0
    while root and not raised(stop) and use.left > 0 and use.moves_left > 0:
        if node.proof and (node.proof != WIN or node.tried == node.count or node.plies == 1):
            break
        mine = fetch_add(use, "left", -1) > 0
        depth = _simulate(work, graph, table, stop, root, base, parts) if mine else 0
        fetch_add(use, "moves_left", -work.nodes)
        work.nodes = 0
        if not depth:
            fetch_add(use, "left", 1)
            return root, deepest, mine and not work.stopped
        deepest = max(deepest, depth)
    return root, deepest, not root
