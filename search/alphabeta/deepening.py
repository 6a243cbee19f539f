"""Iterative deepening: the kernel that a bot calls."""

from search.alphabeta.history import NO_MOVE_PLAYED
from search.alphabeta.node import budget_at, look_at
from search.alphabeta.pvs import search
from search.alphabeta.workspace import FROM_TO, INFINITE, PROVEN, PV_NODE, USE_ASPIRATION
from search.compiler.jit import Array, Record, helper, kernel
from search.game.codes import MAX_HISTORY, NO_MOVE, WIN_SCORE
from search.game.judge import sensible_moves
from search.kernel.atomics import fetch_add
from search.kernel.bits import wide
from search.kernel.memory import copy, keys_in

ASPIRATION_DEPTH = 5
PROOF_MARGIN = 8  # plies searched past a proven end, in case pruning hid a quicker one


@helper
def set_root(work: Record, state: Record, keys: Array) -> None:
    """`keys` are those of the game so far, with this position's last."""
    copy(work.stack[0], state)
    kept = min(len(keys), MAX_HISTORY)
    for index in range(kept):
        work.keys[index] = keys[len(keys) - kept + index]
    work.root = work.window[0] = kept - 1
    work.played[0] = NO_MOVE_PLAYED
    for ply in range(2):
        work.killers[ply, 0] = work.killers[ply, 1] = NO_MOVE
    work.nodes = work.stopped = work.depth = 0


@helper
def _begin(work: Record, state: Record, keys: Array, chosen: Array) -> None:
    set_root(work, state, keys)
    work.root_count = len(chosen) or sensible_moves(state, work.root_moves, 0)
    for index in range(work.root_count):
        if len(chosen):
            work.root_moves[index] = chosen[index]
        work.effort[work.root_moves[index] & FROM_TO - 1] = 0
    work.line[0], work.line_length = work.root_moves[0], 1
    look_at(work, 0, work.keys[work.root])
    work.score = work.static[0]


@helper
def _iterate(work: Record, table: Array, stop: Array, depth: int) -> None:
    """Search one depth: in a narrow window around the last score, widened until it holds."""
    narrow = work.techniques & USE_ASPIRATION and depth >= ASPIRATION_DEPTH
    width = work.constants.aspiration_window + (abs(work.score) >> 5)
    if not narrow or abs(work.score) > PROVEN:
        width = 2 * INFINITE
    alpha, beta = work.score - width, work.score + width
    while True:
        alpha, beta = max(alpha, -INFINITE), min(beta, INFINITE)
        score = search(work, table, stop, 0, 0, depth, alpha, beta, PV_NODE)
        if work.stopped:
            return
        width = 2 * (INFINITE if abs(score) > PROVEN else width)
        if score <= alpha:
            alpha = score - width
        elif score >= beta:
            beta = score + width
        else:
            work.depth = depth
            return


@kernel
def deepen(
    workspace: Array, table: Array, stop: Array, packed: Array, history: bytes, chosen: Array,
    first: int, last: int, soft_nodes: int, node_limit: int, budget: int, age: int,
) -> tuple[int, int, int, int, bool]:  # fmt: skip
    """Search depths `first` to `last`, among the `chosen` moves if any. Depth 1 starts afresh.

    No depth is begun past `soft_nodes`. With the address of a `budget`, that limits the nodes.
    Returns the best move, its score, the depth completed, the nodes and whether to go on.
    """
    work = workspace[0]
    if first == 1:
        _begin(work, packed[0], keys_in(history), chosen)
    work.node_limit, work.budget, work.age = work.nodes if budget else node_limit, budget, age
    worthwhile = True
    for depth in range(first, last + 1):
        _iterate(work, table, stop, depth)
        unproven = depth < WIN_SCORE - abs(work.score) + PROOF_MARGIN
        worthwhile = not work.stopped and unproven and work.nodes < soft_nodes
        if not worthwhile:
            break
    if budget:
        fetch_add(budget_at(budget), "left", work.node_limit - work.nodes)
    return wide(work.line[0]), work.score, work.depth, work.nodes, worthwhile
