"""Where a simulation leaves the graph: valuing a new position, and giving one its moves."""

import math

import numpy as np

from search.alphabeta.node import look_at
from search.alphabeta.pvs import search
from search.alphabeta.table import probe
from search.alphabeta.workspace import CUT_NODE, PROVEN, PV_NODE
from search.compiler.jit import Array, Record, helper, inline
from search.evaluation.policy import move_logits
from search.evaluation.scale import bounded
from search.game import rules
from search.game.codes import DOOMED, LOSS, VERDICT, WIN, WIN_SCORE
from search.game.judge import house_draw
from search.mcts import seams
from search.mcts.graph import Graph, add_edges, add_node
from search.mcts.heuristics import LEAF
from search.mcts.tree import value_of

LOWEST_LOGIT = -20.0  # below the greatest, so that every move is tried in the end
MARGIN_GROWTH = 3  # the margins grow by one part in 2 ** this of the expected score


@inline
def _searched(work: Record, table: Array, stop: Array, expected: int, slack: int) -> int:
    """Most moves are mistakes, and a null window shows that cheaply. How bad they are can wait."""
    constants, depth = work.constants, work.constants.leaf_depth
    slack += abs(expected) >> MARGIN_GROWTH
    low = bounded(expected - constants.leaf_below - slack)
    high = bounded(expected + constants.leaf_above + slack)
    score = low + 1
    if depth:
        score = search(work, table, stop, LEAF, 0, depth, high - 1, high, CUT_NODE)
    if low < score < high and not work.stopped:
        score = search(work, table, stop, LEAF, 0, depth, low, high, PV_NODE)
    return score


@helper
def new_leaf(
    work: Record, graph: Graph, table: Array, stop: Array, key: int, expected: int, slack: int,
    solver: bool,
) -> int:  # fmt: skip
    """A node for the position at LEAF, or 0 if the search was stopped or the graph is full."""
    state = work.stack[LEAF]
    if state.end:
        return add_node(graph, key, value_of(state.end & VERDICT), state.end & VERDICT, 0)
    work.static[LEAF - 1], work.evaluated[LEAF - 1] = -expected, LEAF
    look_at(work, LEAF, work.keys[work.root + LEAF])
    score = _searched(work, table, stop, expected, slack)
    if work.stopped:
        return 0
    if abs(score) < PROVEN:
        return add_node(graph, key, max(-1, min(1, seams.leaf_value(work, state, score))), 0, 0)
    verdict = WIN if score > 0 else LOSS
    plies = WIN_SCORE - abs(score) - LEAF
    return add_node(graph, key, value_of(verdict), verdict if solver else 0, plies)


@helper
def expand(
    work: Record, graph: Graph, table: Array, node: Record, is_root: bool, with_policy: bool
) -> bool:
    """Give the node at LEAF its edges, or its proof if the game is over. False if that is full."""
    state, moves, logits = work.stack[LEAF], work.moves, work.logits
    count = rules.safe_moves(state, moves, 0)
    verdict = (house_draw(state, 0) if count else rules.stuck(state)) & VERDICT
    if verdict and not is_root:
        node.plies, verdict = (2, LOSS) if verdict == DOOMED else (0, verdict)
        node.value, node.proof = value_of(verdict), verdict
        return True
    count = count or rules.all_moves(state, moves, 0)
    if with_policy:
        move_logits(work.evaluator, state, moves, count, logits)
    found, top, whole = probe(table, work.keys[work.root + LEAF], LEAF, True).move, -np.inf, 0.0
    for index in range(np.uint64(count)):
        move, logit = moves[index], np.float64(logits[index]) if with_policy else 0.0
        logits[index] = seams.prior(work, state, move, logit, move == found)
        top = max(top, logits[index])
    for index in range(np.uint64(count)):
        logits[index] = math.exp(np.float32(max(LOWEST_LOGIT, logits[index] - top)))
        whole += logits[index]
    for index in range(np.uint64(count)):
        logits[index] *= 1 / whole
    return add_edges(graph, node, moves, logits, count)
