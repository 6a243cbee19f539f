"""The tree of plain UCT and of a guided search: an array in which siblings stand side by side."""

import numpy as np

from search.compiler.jit import Array, helper, inline
from search.game.codes import DRAW, LOSS, WIN

# Values and proofs are for the side that made the node's move.
NODE = np.dtype(
    [
        ("total", "f8"),  # the sum of the simulations' values, each from -1 to 1
        ("visits", "i4"),
        ("move", "i4"),
        ("first", "i4"),  # the first child
        ("prior", "f4"),  # in a guided search, the network's chance for the move
        ("used", "i4"),  # in the root, how many nodes of the tree are in use
        ("children", "i2"),  # 0 until the node is expanded
        ("proof", "i2"),  # 0, or the verdict WIN, LOSS or DRAW
        ("plies", "i4"),  # from the node to its proven end
    ],
    align=True,
)
ROOT = 0


@inline
def used(tree: Array) -> int:
    return tree[ROOT].used


@inline
def clear(tree: Array, node: int, move: int) -> None:
    entry = tree[node]
    entry.total = entry.prior = 0.0
    entry.visits = entry.first = entry.children = entry.proof = entry.plies = 0
    entry.move, entry.used = move, 1


@helper
def expand(tree: Array, node: int, moves: Array, count: int) -> bool:
    """Give a node a child for each move, unless the tree is full."""
    first = used(tree)
    if first + count > len(tree):
        return False
    for index in range(count):
        clear(tree, first + index, moves[index])
    tree[node].first, tree[node].children = first, count
    tree[ROOT].used = first + count
    return True


@inline
def opposite(verdict: int) -> int:
    return LOSS if verdict == WIN else WIN if verdict == LOSS else verdict


@inline
def value_of(verdict: int) -> float:
    return 1.0 if verdict == WIN else -1.0 if verdict == LOSS else 0.0


@helper
def _prove(tree: Array, node: int) -> bool:
    """Prove a node if one reply wins, or if all are proven."""
    parent = tree[node]
    quickest_win, slowest_loss, drawn, open_ = 1 << 30, 0, False, False
    for index in range(parent.first, parent.first + parent.children):
        child = tree[index]
        if child.proof == WIN:
            quickest_win = min(quickest_win, child.plies)
        slowest_loss = max(slowest_loss, child.plies)
        drawn |= child.proof == DRAW
        open_ |= child.proof == 0
    if quickest_win < 1 << 30:
        parent.proof, parent.plies = LOSS, quickest_win + 1
    elif not open_:
        parent.proof, parent.plies = DRAW if drawn else WIN, slowest_loss + 1
    return parent.proof != 0


@helper
def back_up(tree: Array, path: Array, depth: int, value: float) -> None:
    """Add a value, for the side that moved into `path[depth]`, along the path. Proofs go up too."""
    proving = tree[path[depth]].proof != 0
    for ply in range(depth, -1, -1):
        node = tree[path[ply]]
        node.visits += 1
        node.total += value
        value = -value
        if proving and ply < depth:
            proving = _prove(tree, path[ply])
