"""All the memory of one search thread, as one record, and the constants that size it."""

from functools import cache
from pathlib import Path
from typing import cast

import numpy as np

from search.bots.plugin import Plugin
from search.compiler.dispatch import tagged_type
from search.compiler.user_code import tables_type
from search.game.codes import MAX_HISTORY, MAX_MOVES, MAX_PLY, WIN_SCORE

MAX_DEPTH = 100
MAX_ABOVE = 256  # the plies of a tree whose leaves this search values
MOVE_SPACE = 4 * MAX_MOVES  # for the lists of a whole line. A line that fills it stops there

INFINITE = WIN_SCORE + 1
PROVEN = WIN_SCORE - 2 * MAX_PLY  # scores beyond this are wins in a known number of plies

# What is expected of a node: an exact score, a cut-off, or that all its moves fail low.
# numba takes a Python integer for a literal, which a recursive call does not accept.
PV_NODE, CUT_NODE, ALL_NODE = (cast(int, np.int64(node)) for node in (0, 1, -1))

# The techniques that can be switched off, each a bit of `techniques`. Without any of them the
# search returns the value of minimax.
TECHNIQUES = (
    "table", "aspiration", "null-move", "reductions", "futility", "exchange", "extensions",
    "killers", "history", "singular", "correction", "capture-history", "history-pruning",
    "quiet-checks", "cache",
)  # fmt: skip
(
    USE_TABLE, USE_ASPIRATION, USE_NULL_MOVE, USE_REDUCTIONS, USE_FUTILITY, USE_EXCHANGE,
    USE_EXTENSIONS, USE_KILLERS, USE_HISTORY, USE_SINGULAR, USE_CORRECTION, USE_CAPTURE_HISTORY,
    USE_HISTORY_PRUNING, USE_QUIET_CHECKS, USE_CACHE, USE_QUIESCENCE,
) = (1 << bit for bit in range(len(TECHNIQUES) + 1))  # fmt: skip

# On a large board, two squares that are 64 apart share their history.
PIECE_SQUARES = 2 * 8 * 64  # a side, a kind and the square reached
FROM_TO = 64 * 64
VICTIM_CLASSES = 8
CACHE_BITS = 16
STRUCTURES, CORRECTION_BITS = 3, 13

# What a search learns, and keeps until the next game.
LEARNT = ("history", "continuation", "capture_history", "corrections", "killers")

# The nodes that the threads of one search have left between them, and how many one takes at once.
BUDGET = np.dtype([("left", "i8"), ("portion", "i8")])


@cache
def workspace_type(
    position: np.dtype, evaluator: np.dtype, constants: np.dtype, plugin: Plugin
) -> np.dtype:
    """numba picks the plug-in's heuristics by this type."""
    return tagged_type(
        "search",
        [
            ("evaluator", evaluator),  # first, so that it begins on a cache line
            ("constants", constants),
            ("tables", tables_type(plugin.tables)),  # the plug-in's own
            ("stack", position, (MAX_PLY + 1,)),  # the line being searched, from the root
            ("nodes", "i8"),
            ("node_limit", "i8"),
            ("budget", "i8"),  # the address of a BUDGET that raises the limit, or 0
            ("narrow_from", "i8"),  # the node from which this quiescence search stops branching
            ("techniques", "i8"),
            ("assumptions", "i8"),  # those of `rules.permits` that the techniques make
            ("age", "i8"),  # counts searches, so that the table can tell old entries
            ("stopped", "i8"),
            ("verifying", "i8"),  # the ply that may not pass, or 0
            ("root", "i8"),  # where the root's key stands in `keys`
            ("above", "i8"),  # the plies of a tree that lead to the root
            ("depth", "i8"),  # the last that was completed
            ("score", "i8"),  # of `line`
            ("line_length", "i8"),
            ("root_count", "i8"),
            ("keys", "i8", (MAX_HISTORY + MAX_ABOVE + MAX_PLY + 1,)),
            ("checking", "i8", (2 * 8,)),  # from `rules.checking_squares`, for `as_bitboards`
            ("line", "i4", (MAX_PLY,)),  # the best line so far
            ("played", "i4", (MAX_PLY + 1,)),  # the move that led to each ply, as a piece-square
            ("excluded", "i4", (MAX_PLY + 1,)),  # the move that a singular search leaves out
            ("static", "i8", (MAX_PLY + 1,)),  # the evaluation, corrected
            ("evaluated", "i8", (MAX_PLY + 1,)),  # the nearest ply whose network frame is filled
            ("checked", "u1", (MAX_PLY + 1,)),
            ("window", "i4", (MAX_PLY + 1,)),  # plies back in which a repetition could stand
            ("killers", "i4", (MAX_PLY + 2, 2)),
            ("pv_end", "i4", (MAX_PLY + 2,)),
            ("pv", "i4", (MAX_PLY + 1, MAX_PLY + 1)),  # each ply's line, in columns from that ply
            ("effort", "i8", (FROM_TO,)),  # the nodes under each root move
            ("history", "i2", (2, FROM_TO)),
            ("continuation", "i2", (PIECE_SQUARES + 1, PIECE_SQUARES)),  # an earlier move, and this
            ("capture_history", "i2", (PIECE_SQUARES, VICTIM_CLASSES)),
            ("corrections", "i2", (STRUCTURES, 2 << CORRECTION_BITS)),  # by hash and side
            ("cache", "i8", (1 << CACHE_BITS,)),  # evaluations: a key's high bits, and a score
            ("logits", "f4", (MAX_MOVES,)),
            ("root_moves", "i4", (MAX_MOVES,)),
            ("moves", "i4", (MOVE_SPACE,)),
            ("ranks", "i4", (MOVE_SPACE,)),
        ],
        [Path(__file__), *plugin.files],
        plugin.functions,
    )
