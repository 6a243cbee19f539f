"""How MCTS chooses a move, what it expects of one, and how values are passed up."""

import math

from search.alphabeta.history import LIMIT_BITS, earlier_moves, quiet_history
from search.compiler.jit import Array, Record, inline
from search.game import rules
from search.game.codes import LOGIT_SCORE, LOSS

LEAF = 1  # the ply of the workspace at which a simulation's position stands
MAX_VALUE = 0.9995  # that a score is worked out from
LEAST_SPREAD = 0.08
VIRTUAL_LOSS = 0.3  # a move that other threads are searching looks this much worse at first


@inline
def spread(value: float) -> float:
    """Near a win or a loss, the same difference in score is a much smaller one in value."""
    return max(1 - value * value, LEAST_SPREAD)


@inline
def score_for(value: float) -> int:
    """The inverse of `leaf_value`."""
    value = max(-MAX_VALUE, min(MAX_VALUE, value))
    return round(2 * LOGIT_SCORE * value / math.sqrt(1 - value * value))


@inline
def leaf_value(work: Record, state: Record, score: int) -> float:
    """A curve that flattens more slowly than tanh, so that a won game still has better moves."""
    lead = score / (2 * LOGIT_SCORE)
    return lead / math.sqrt(1 + lead * lead)


@inline
def prior(work: Record, state: Record, move: int, logit: float, in_table: bool) -> float:
    """The policy's logit, and what the searches at the leaves have found."""
    constants, history = work.constants, 0
    if not rules.gain(state, move):
        history = quiet_history(work, state.side, earlier_moves(work, LEAF), move)
    learnt = constants.history_bonus * history / (1 << LIMIT_BITS)
    return logit / constants.policy_temperature + constants.table_bonus * in_table + learnt


@inline
def selection(work: Record, node: Record, edge: Record) -> float:
    """PUCT. The move with the highest result is searched next."""
    scale = spread(node.value)
    value = edge.value if edge.visits else node.value - work.constants.fpu * scale
    wanted = work.constants.c * math.sqrt(node.visits) * edge.prior - VIRTUAL_LOSS * edge.busy
    return value + scale * wanted / (1 + edge.visits + edge.busy)


@inline
def backup(work: Record, node: Record, edges: Array) -> float:
    """A mean also counts the bad moves that had to be tried, so a soft minimax is mixed in."""
    best, visits = -1.0, 0
    for edge in edges:
        best, visits = max(best, edge.value if edge.visits else best), visits + edge.visits
    steepness = 1 / (work.constants.softness * spread(best))
    counted = weights = float(max(node.visits - visits, 1))  # the visits that its own value has had
    total = weighted = counted * node.own
    for edge in edges:
        if edge.proof != LOSS:
            weight = edge.visits / (1 + (steepness * (best - edge.value)) ** 2)
            total, counted = total + edge.visits * edge.value, counted + edge.visits
            weighted, weights = weighted + weight * edge.value, weights + weight
    mean = total / counted
    return mean + work.constants.minimax * (weighted / weights - mean)
