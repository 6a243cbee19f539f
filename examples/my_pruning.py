"""Heuristics of your own for alpha-beta: razoring, and less reduction for moves that often refute.

rexlab tournament chess alphabeta:plugin=examples/my_pruning.py,margin=300 alphabeta
"""

import numpy as np

from search.alphabeta import pruning

CONSTANTS = {"margin": (400, 50, 1000), "often": (8, 1, 50)}  # the default, lowest and highest
TABLES = {"cutoffs": np.zeros((2, 64 * 64), np.int32)}  # by side, and a move's two squares


def prunes_node(search, node):
    hopeless = node.depth <= 2 and node.score + search.constants.margin * node.depth <= node.alpha
    return hopeless or pruning.prunes_node(search, node)


def on_cutoff(search, node, move):
    search.tables.cutoffs[node.state.side, move % 4096] += node.depth >= 4


def reduction(search, node, move, rank, checks):
    refutes = search.tables.cutoffs[node.state.side, move % 4096] >= search.constants.often
    return pruning.reduction(search, node, move, rank, checks) - refutes
