"""Keeping the part of the tree that the game has moved into."""

from search.compiler.jit import Array, Record, helper, inline
from search.game import rules
from search.game.codes import NO_MOVE
from search.kernel.memory import clone, copy
from search.mcts.tree import ROOT, clear, used

NOWHERE = -1


def follows(last: bytes, history: bytes) -> bool:
    """Whether a game went through the last root. Only then do the tree's repetitions hold."""
    if last in (b"", history):
        return False
    return len(history) <= 16 or last in (history[:-8], history[:-16])


@inline
def _child_with_key(tree: Array, node: int, state: Record, key: int) -> int:
    """Find the child whose position has a key, and move `state` on to it."""
    for index in range(tree[node].first, tree[node].first + tree[node].children):
        after = clone(state)
        rules.play(after, tree[index].move)
        if rules.key(after) == key:
            copy(state, after)
            return index
    return NOWHERE


@helper
def find(tree: Array, old_root: Record, state: Record) -> int:
    """The node one or two plies down that holds a position, or NOWHERE."""
    key = rules.key(state)
    if old_root.side != state.side:
        return _child_with_key(tree, ROOT, clone(old_root), key)
    for index in range(tree[ROOT].first, tree[ROOT].first + tree[ROOT].children):
        after = clone(old_root)
        rules.play(after, tree[index].move)
        found = _child_with_key(tree, index, after, key)
        if found != NOWHERE and after.clock == state.clock:
            return found
    return NOWHERE


@helper
def reroot(tree: Array, spare: Array, node: int) -> None:
    """Make a node the root, and free all that is not under it. NOWHERE leaves an empty tree."""
    if node == NOWHERE:
        clear(tree, ROOT, NO_MOVE)
        return
    copy(spare[ROOT], tree[node])
    done, count = 0, 1
    while done < count:
        parent = spare[done]
        for index in range(parent.children):
            copy(spare[count + index], tree[parent.first + index])
        parent.first = count
        count += parent.children
        done += 1
    spare[ROOT].used = count
    for index in range(used(spare)):
        copy(tree[index], spare[index])
