"""The half of a guided simulation that needs the game: playing to the leaf, and opening it."""

from search.compiler.jit import Array, Record, helper, kernel
from search.encoding.coder import mark, observe
from search.game import rules
from search.game.codes import DOOMED, LOSS, MAX_HISTORY, NO_MOVE, ONGOING, VERDICT, WIN
from search.kernel.lists import move_buffer
from search.kernel.memory import clone
from search.mcts.playout import verdict_and_moves
from search.mcts.puct import PROVEN
from search.mcts.tree import ROOT, back_up, clear, expand, opposite, value_of

MAX_DEPTH = 128
KEY_ROOM = MAX_HISTORY + MAX_DEPTH


@kernel
def plant(trees: Array, known: Array, known_last: Array, keys: Array, last: Array) -> None:
    """Empty the trees, and take over the latest keys of each game."""
    for game in range(len(trees)):
        clear(trees[game], ROOT, NO_MOVE)
    for game in range(len(keys)):
        last[game] = min(known_last[game], MAX_HISTORY - 1)
        for back in range(last[game] + 1):
            keys[game, last[game] - back] = known[game, known_last[game] - back]


@helper
def _winning_child(tree: Array, node: int, state: Record, moves: Array) -> int:
    """Prove the captures that end the game at once, and return one of them, or else ROOT."""
    found = ROOT
    for index in range(rules.noisy_moves(state, moves, 0)):
        after = clone(state)
        rules.play(after, moves[index])
        if after.end & VERDICT == LOSS:
            for child in range(tree[node].first, tree[node].first + tree[node].children):
                if tree[child].move == moves[index]:
                    tree[child].proof, found = WIN, child
    return found


@kernel
def open_leaves(
    coder: Array, roots: Array, keys: Array, last: Array, trees: Array, paths: Array,
    depths: Array, decisive: bool, waiting: Array, actions: Array, observations: Array,
    masks: Array,
) -> int:  # fmt: skip
    """Back up the leaves that the rules decide, and write the others out for the evaluator.

    Returns how many those are. `waiting` holds their games.
    """
    moves, rows = move_buffer(), 0
    for game in range(len(roots)):
        tree, path, depth, line = trees[game % len(trees)], paths[game], depths[game], keys[game]
        if depth == PROVEN:
            continue
        leaf, state, here, count = tree[path[depth]], clone(roots[game]), last[game], 0
        if not leaf.proof:
            for ply in range(1, depth + 1):
                rules.play(state, tree[path[ply]].move)
                line[here + ply] = rules.key(state)
            verdict, count = verdict_and_moves(state, line, here + depth, moves)
            if verdict != ONGOING and depth:
                leaf.proof = WIN if verdict == DOOMED else opposite(verdict)
                leaf.plies = 2 if verdict == DOOMED else 0
        if leaf.proof:
            back_up(tree, path, depth, value_of(leaf.proof))
            continue
        mark(coder[0], state, moves, count, actions[game], masks[rows])
        if depth < MAX_DEPTH and expand(tree, path[depth], moves, count) and decisive:
            path[depth + 1] = _winning_child(tree, path[depth], state, moves)
            if path[depth + 1] != ROOT:
                back_up(tree, path, depth + 1, 1.0)
                continue
        observe(coder[0], state, line, here + depth, observations[rows])
        waiting[rows] = game
        rows += 1
    return rows
