"""The half of a guided simulation that needs no game: choosing a leaf, and hearing its worth.

Every array has a row for each game, or for each leaf if all share one tree. A simulation's leaf is
`paths[game, depths[game]]`.
"""

import math

import numpy as np

from search.compiler.jit import Array, helper, inline, kernel
from search.game.codes import DRAW, LOSS
from search.mcts.tree import ROOT, back_up

PROVEN = -1  # in place of a depth, for a row with nothing to search
ALL_SOUND = -1
VISIT_OFFSET = 50  # in Gumbel's scale for values, as its authors chose
LOWEST_LOGIT = -60.0  # below the greatest, so that no prior rounds to zero
VALUE_LIMIT = 1.001


@inline
def _mean(child: Array) -> float:
    return 0.0 if child.proof == DRAW else child.total / max(child.visits, 1)


@inline
def _by_puct(tree: Array, node: int, exploration: float) -> int:
    """A move that has not been tried is taken to be worth what the position is."""
    parent = tree[node]
    untried, spread = -parent.total / parent.visits, exploration * math.sqrt(parent.visits)
    best, best_bound = parent.first, -np.inf
    for index in range(parent.first, parent.first + parent.children):
        child = tree[np.uint64(index)]
        if child.visits == 0:
            bound = untried + spread * child.prior
        elif child.proof == LOSS:
            continue
        else:
            bound = _mean(child) + spread * child.prior / (1 + child.visits)
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@helper
def _by_halving(tree: Array, draws: Array, earlier: Array, due: int, value_scale: float) -> int:
    """The root's best move among those with `due` visits, by Gumbel draw, logit and value.

    Its `earlier` visits do not count. Where the moves that were due are proven lost, the next
    best catch up.
    """
    first, count, most = tree[ROOT].first, tree[ROOT].children, 0
    for index in range(first, first + count):
        most = max(most, tree[np.uint64(index)].visits)
    scale = (VISIT_OFFSET + most) * value_scale / 2
    best, best_rank, best_score = first, -(1 << 40), -np.inf
    for index in range(count):
        child = tree[np.uint64(first + index)]
        visits = child.visits - earlier[np.uint64(index)]
        rank = visits if visits <= due else -visits
        if rank >= best_rank and child.proof != LOSS:
            score = draws[np.uint64(index)] + (scale * _mean(child) if child.visits else 0.0)
            if rank > best_rank or score > best_score:
                best, best_rank, best_score = first + index, rank, score
    return best


@helper
def _walk(
    tree: Array, path: Array, draws: Array, earlier: Array, row: int, due: int, exploration: float,
    value_scale: float,
) -> int:  # fmt: skip
    """Go down to a leaf. The root goes by sequential halving if there are `draws`."""
    node, depth = ROOT, 0
    while tree[node].children and not tree[node].proof:
        if depth or not len(draws):
            node = _by_puct(tree, node, exploration)
        else:
            node = _by_halving(tree, draws[row], earlier[row], due, value_scale)
        depth += 1
        path[depth] = node
    return depth


@kernel
def select(
    trees: Array, paths: Array, depths: Array, draws: Array, earlier: Array, due: Array,
    exploration: float, value_scale: float,
) -> None:  # fmt: skip
    """Walk each tree to a leaf.

    `due` says for each number of moves how many visits the next to be tried has had.
    """
    for game in range(len(trees)):
        visits = due[min(trees[game][ROOT].children, len(due) - 1)]
        depth = _walk(
            trees[game], paths[game], draws, earlier, game, visits, exploration, value_scale
        )
        depths[game] = depth if depth else PROVEN


@inline
def _add_losses(tree: Array, path: Array, depth: int, losses: int) -> None:
    tree[ROOT].visits += losses
    for ply in range(1, depth + 1):
        tree[path[ply]].visits += losses
        tree[path[ply]].total -= losses


@kernel
def select_several(
    tree: Array, paths: Array, depths: Array, draws: Array, earlier: Array, due: int,
    exploration: float, value_scale: float,
) -> int:  # fmt: skip
    """Walk one tree once for each path, with virtual losses. Returns how many leaves differ."""
    chosen = 0
    for row in range(len(paths)):
        depths[row] = _walk(tree, paths[row], draws, earlier, 0, due, exploration, value_scale)
        _add_losses(tree, paths[row], depths[row], 1)
    for row in range(len(paths) - 1, -1, -1):
        _add_losses(tree, paths[row], depths[row], -1)
        for other in range(row):
            if depths[row] != PROVEN and paths[other, depths[other]] == paths[row, depths[row]]:
                depths[row] = PROVEN
        chosen += depths[row] != PROVEN
    return chosen


@kernel
def absorb(
    trees: Array, paths: Array, depths: Array, waiting: Array, actions: Array, logits: Array,
    values: Array,
) -> int:  # fmt: skip
    """Take the evaluator's answers for the `waiting` games. Returns the first unsound row."""
    for row in range(len(waiting)):
        game = waiting[row]
        tree, path, legal, given = trees[game % len(trees)], paths[game], actions[game], logits[row]
        first, count = tree[path[depths[game]]].first, tree[path[depths[game]]].children
        top, total = np.float32(-1e30), np.float32(0)
        sound = abs(values[row]) <= VALUE_LIMIT
        for index in range(count):
            logit = given[np.uint64(legal[np.uint64(index)])]
            tree[np.uint64(first + index)].prior = logit
            top = max(top, logit)
            sound &= logit < np.inf
        if not sound:
            return row
        for index in range(first, first + count):
            child = tree[np.uint64(index)]
            child.prior = math.exp(max(child.prior - top, np.float32(LOWEST_LOGIT)))
            total += child.prior
        share = 1 / total
        for index in range(first, first + count):
            tree[np.uint64(index)].prior *= share
        back_up(tree, path, depths[game], -np.float64(values[row]))
    return ALL_SOUND
