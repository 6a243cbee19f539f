"""Plain UCT with random rollouts: select, expand, play out, back up."""

import math

import numpy as np
from numba import types

from search.compiler.jit import Array, Record, helper, inline, kernel
from search.game import rules
from search.game.codes import DOOMED, DRAW, LOSS, MAX_HISTORY, ONGOING, VERDICT, WIN
from search.kernel.lists import move_buffer
from search.kernel.memory import clone, copy, keys_in, raised, stack_array
from search.kernel.rng import random_below
from search.mcts import reuse
from search.mcts.playout import MAX_PLAYOUT, play_out, verdict_and_moves
from search.mcts.tree import ROOT, back_up, expand, opposite, value_of

MAX_TREE_DEPTH = 256

_path = stack_array(types.int64, MAX_TREE_DEPTH + 1)
_keys = stack_array(types.int64, MAX_HISTORY + MAX_TREE_DEPTH + MAX_PLAYOUT + 1)


@inline
def _select(tree: Array, node: int, exploration: float) -> int:
    """The child with the best upper confidence bound. Each is tried once first, none if lost."""
    parent = tree[node]
    spread = exploration * math.sqrt(math.log(parent.visits + 1))
    best, best_bound = parent.first, -np.inf
    for index in range(parent.first, parent.first + parent.children):
        child = tree[np.uint64(index)]
        if child.visits == 0:
            return index
        bound = child.total / child.visits + spread / math.sqrt(child.visits)
        if child.proof == DRAW:
            bound = 0.0
        if child.proof != LOSS and bound > best_bound:
            best, best_bound = index, bound
    return best


@inline
def _shuffle(moves: Array, count: int, rng: Array) -> None:
    for index in range(1, count):
        other = random_below(rng, index + 1)
        moves[index], moves[other] = moves[other], moves[index]


@helper
def _bring_immediate_win(state: Record, moves: Array, count: int) -> None:
    """The search ends at its first proof, which should not be a slower win than this."""
    for index in range(count):
        after = clone(state)
        rules.play(after, moves[index])
        if after.end & VERDICT == LOSS:
            moves[0], moves[index] = moves[index], moves[0]


@kernel
def simulate(
    tree: Array, spare: Array, old_root: Array, packed: Array, history: bytes, rng: Array,
    stop: Array, simulations: int, exploration: float, keep: bool,
) -> tuple[int, int]:  # fmt: skip
    """Grow the tree of a position. Returns the simulations and the depth."""
    root = packed[0]
    reuse.reroot(tree, spare, reuse.find(tree, old_root[0], root) if keep else reuse.NOWHERE)
    if tree[ROOT].children == 0:
        tree[ROOT].proof = 0
    copy(old_root[0], root)
    path, keys, moves, known = _path(), _keys(), move_buffer(), keys_in(history)
    base = min(len(known), MAX_HISTORY) - 1
    for index in range(base + 1):
        keys[base - index] = known[len(known) - 1 - index]

    done = deepest = 0
    while not tree[ROOT].children or not (done >= simulations or tree[ROOT].proof or raised(stop)):
        state, node, depth = clone(root), ROOT, 0
        path[0] = ROOT
        while not tree[node].proof:
            if not tree[node].children:
                verdict, count = verdict_and_moves(state, keys, base + depth, moves)
                if verdict != ONGOING and depth:
                    tree[node].proof = WIN if verdict == DOOMED else opposite(verdict)
                    tree[node].plies = 2 if verdict == DOOMED else 0
                    break
                # A leaf gets children on its second visit, which most never have.
                if depth and (not tree[node].visits or depth == MAX_TREE_DEPTH):
                    break
                _shuffle(moves, count, rng)
                if not depth:
                    _bring_immediate_win(state, moves, count)
                if not expand(tree, node, moves, count):
                    break
            node = _select(tree, node, exploration)
            rules.play(state, tree[node].move)
            depth += 1
            path[depth], keys[base + depth] = node, rules.key(state)
        if tree[node].proof:
            value = value_of(tree[node].proof)
        else:
            value = -value_of(play_out(state, keys, base + depth, rng)[0])
        back_up(tree, path, depth, value)
        done, deepest = done + 1, max(deepest, depth)
    return done, deepest
