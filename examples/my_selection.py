"""Heuristics of your own for MCTS: exploration that grows with the visits, and a plain mean.

rexlab tournament chess mcts:plugin=examples/my_selection.py,base=500 mcts
"""

import math

CONSTANTS = {"first": (0.4, 0.05, 2.0), "base": (2000, 100, 20_000)}  # default, lowest, highest


def selection(search, node, edge):
    """The move with the highest result is searched next. This is AlphaZero's rule."""
    c = search.constants.first + math.log(1 + node.visits / search.constants.base)
    value = edge.value if edge.visits else node.value
    return value + c * edge.prior * math.sqrt(node.visits) / (1 + edge.visits + edge.busy)


def backup(search, node, edges):
    """A position's value, from its own evaluation and the moves that have been tried."""
    total, visits = node.own, 1
    for edge in edges:
        total += edge.visits * edge.value
        visits += edge.visits
    return total / visits
