"""UCT: select, expand, estimate, back up."""

import math

import numpy as np
from numba import types

from search.compiler.jit import Array, Record, helper, inline, kernel
from search.evaluation.evaluator import static_score
from search.evaluation.scale import MAX_EVALUATION
from search.game import rules
from search.game.codes import (
    DOOMED,
    DRAW,
    EXCHANGE,
    LOGIT_SCORE,
    LOSS,
    MAX_HISTORY,
    ONGOING,
    ROYAL_GAIN,
    STAND_PAT,
    VERDICT,
    WIN,
)
from search.kernel.lists import move_buffer
from search.kernel.memory import clone, copy, keys_in, raised, stack_array
from search.kernel.rng import random_below
from search.mcts import reuse
from search.mcts.playout import MAX_PLAYOUT, play_out, verdict_and_moves
from search.mcts.tree import ROOT, back_up, best_child, expand, opposite, value_of

MAX_TREE_DEPTH = 256
# A mean counts the bad replies that UCT must try too. So with evaluated leaves this much of a
# move's value is the minimax of the evaluations under it (Lanctot and others, 2014).
MINIMAX_TRUST = 0.7
SETTLING_PLIES = 4  # the captures that an evaluated rollout plays out

_path = stack_array(types.int64, MAX_TREE_DEPTH + 1)
_keys = stack_array(types.int64, MAX_HISTORY + MAX_TREE_DEPTH + MAX_PLAYOUT + 1)


@inline
def _select(tree: Array, node: int, exploration: float, trust: float) -> int:
    """The child with the best upper confidence bound. Each is tried once first, none if lost."""
    parent = tree[node]
    spread = exploration * math.sqrt(math.log(parent.visits + 1))
    best, best_bound = parent.first, -np.inf
    for index in range(parent.first, parent.first + parent.children):
        child = tree[np.uint64(index)]
        if child.visits == 0:
            return index
        value = trust * child.minimax + (1 - trust) * child.total / child.visits
        bound = value + spread / math.sqrt(child.visits)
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


@helper
def _back_up_minimax(tree: Array, path: Array, depth: int, value: float) -> None:
    """Until all its replies are tried, a move is worth at most its own evaluation."""
    tree[path[depth]].minimax = value
    for ply in range(depth - 1, 0, -1):
        node = tree[path[ply]]
        before, worst = node.minimax, np.float32(1)
        for index in range(node.first, node.first + node.children):
            reply = tree[np.uint64(index)]
            worst = min(worst, -reply.minimax if reply.visits else before)
        node.minimax = value_of(node.proof) if node.proof else worst
        if node.minimax == before:
            return


@helper
def _settled_score(state: Record, evaluator: Record, moves: Array) -> int:
    """The evaluation after each side has made its biggest capture for as long as that suits it."""
    scores = _settling_scores()
    last = 0
    while True:
        if state.end:
            scores[last] = int(MAX_EVALUATION * value_of(state.end & VERDICT))
            break
        scores[last] = static_score(evaluator, state, 0, 0)
        count = rules.noisy_moves(state, moves, 0) if last < SETTLING_PLIES else 0
        if not count:
            break
        if not rules.permits(state) & STAND_PAT:
            scores[last] = -MAX_EVALUATION
        rules.play(state, _biggest_capture(state, moves, count))
        last += 1
    for ply in range(last, 0, -1):
        scores[ply - 1] = max(scores[ply - 1], -scores[ply])
    return scores[0]


_settling_scores = stack_array(types.int64, SETTLING_PLIES + 1)


@inline
def _biggest_capture(state: Record, moves: Array, count: int) -> int:
    best, best_gain = moves[0], -2 * ROYAL_GAIN
    for index in range(count):
        gain = rules.gain(state, moves[index])
        if rules.permits(state) & EXCHANGE:
            gain = rules.exchange(state, moves[index], ROYAL_GAIN)
        if gain > best_gain:
            best, best_gain = moves[index], gain
    return best


@inline
def _estimate(
    state: Record, evaluator: Array, keys: Array, here: int, moves: Array, rng: Array
) -> float:
    """A leaf's value for its mover: by a random playout if the evaluator's array is empty."""
    if len(evaluator) == 0:
        return value_of(play_out(state, keys, here, rng)[0])
    return math.tanh(_settled_score(state, evaluator[0], moves) / (2 * LOGIT_SCORE))


@kernel
def simulate(
    tree: Array, spare: Array, old_root: Array, packed: Array, history: bytes, evaluator: Array,
    rng: Array, stop: Array, simulations: int, exploration: float, keep: bool,
) -> tuple[int, int, int]:  # fmt: skip
    """Grow the tree of a position. Returns the best child, the simulations and the depth."""
    root = packed[0]
    reuse.reroot(tree, spare, reuse.find(tree, old_root[0], root) if keep else reuse.NOWHERE)
    if tree[ROOT].children == 0:
        tree[ROOT].proof = 0
    copy(old_root[0], root)
    path, keys, moves, known = _path(), _keys(), move_buffer(), keys_in(history)
    base = min(len(known), MAX_HISTORY) - 1
    for index in range(base + 1):
        keys[base - index] = known[len(known) - 1 - index]

    trust = MINIMAX_TRUST if len(evaluator) else 0.0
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
            node = _select(tree, node, exploration, trust)
            rules.play(state, tree[node].move)
            depth += 1
            path[depth], keys[base + depth] = node, rules.key(state)
        if tree[node].proof:
            value = value_of(tree[node].proof)
        else:
            value = -_estimate(state, evaluator, keys, base + depth, moves, rng)
        back_up(tree, path, depth, value)
        if trust:
            _back_up_minimax(tree, path, depth, value)
        done, deepest = done + 1, max(deepest, depth)
    return best_child(tree, ROOT), done, deepest
