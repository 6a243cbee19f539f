"""The transposition table: an int64 array with two slots to a bucket, and two words to a slot.

Threads share it without a lock. A slot holds its entry, and its key XOR that entry, so a slot
that two threads wrote at once matches no key.
"""

from typing import NamedTuple

import numpy as np

from search.alphabeta.intrinsics import prefetch
from search.alphabeta.workspace import PROVEN
from search.compiler.jit import Array, helper, inline
from search.game.codes import MOVE_BITS
from search.kernel.bits import shr
from search.kernel.memory import allocate

LOWER, UPPER, EXACT = 1, 2, 3

# An entry's bits, from the lowest: the move, and then these. The score keeps its sign.
_DEPTH_SHIFT, _BOUND_SHIFT, _AGE_SHIFT, _SCORE_SHIFT = MOVE_BITS, MOVE_BITS + 8, 40, 48
_MOVE, _BYTE = (1 << MOVE_BITS) - 1, 255

_SLOT_WORDS, _BUCKET_WORDS = 2, 4
_KEEP_IF_DEEPER_BY = 4  # plies
_PLIES_PER_AGE = 4  # an entry of an earlier search counts as this much shallower


class Entry(NamedTuple):
    """`bound` is 0 when the position is not in the table."""

    move: int
    score: int
    depth: int
    bound: int


def new_table(size: int) -> np.ndarray:
    """A table of at most `size` bytes."""
    return allocate(max(size // (8 * _BUCKET_WORDS), 1) * _BUCKET_WORDS, np.int64, "`hash`")


@inline
def _bucket(table: Array, key: int) -> int:
    return shr(shr(key, 33) * shr(len(table), 2), 31) * _BUCKET_WORDS


@inline
def _slot(table: Array, at: int) -> tuple[int, int]:
    """A slot's key and entry."""
    entry = table[np.uint64(at + 1)]
    return table[np.uint64(at)] ^ entry, entry


@inline
def _worth(entry: int, age: int) -> int:
    return (entry >> _DEPTH_SHIFT & _BYTE) - _PLIES_PER_AGE * (age - (entry >> _AGE_SHIFT) & _BYTE)


@inline
def expect(table: Array, key: int) -> None:
    """Fetch a bucket from memory while the search does other work."""
    prefetch(table, _bucket(table, key))


@inline
def probe(table: Array, key: int, ply: int, wanted: bool) -> Entry:
    entry = 0
    if wanted:
        at = _bucket(table, key)
        (first_key, first), (second_key, second) = _slot(table, at), _slot(table, at + _SLOT_WORDS)
        entry = first & -(first_key == key) | second & -((second_key == key) & (first_key != key))
    # A proven score counts plies from its own position in the table, and from the root outside.
    score = entry >> _SCORE_SHIFT
    score -= ply if score > PROVEN else -ply if score < -PROVEN else 0
    return Entry(entry & _MOVE, score, entry >> _DEPTH_SHIFT & _BYTE, entry >> _BOUND_SHIFT & EXACT)


@helper
def store(
    table: Array, key: int, ply: int, age: int, move: int, score: int, depth: int, bound: int
) -> None:
    at = _bucket(table, key)
    (held, old), (second_key, second) = _slot(table, at), _slot(table, at + _SLOT_WORDS)
    if (held != key) & ((second_key == key) | (_worth(second, age) < _worth(old, age))):
        at, held, old = at + _SLOT_WORDS, second_key, second
    if held == key:
        if _worth(old, age) >= depth + _KEEP_IF_DEEPER_BY and bound != EXACT:
            return
        move = move or old & _MOVE
    score += ply if score > PROVEN else -ply if score < -PROVEN else 0
    entry = move | depth << _DEPTH_SHIFT | bound << _BOUND_SHIFT | (age & _BYTE) << _AGE_SHIFT
    entry |= score << _SCORE_SHIFT
    table[np.uint64(at)], table[np.uint64(at + 1)] = key ^ entry, entry


@inline
def settles(entry: Entry, alpha: int, beta: int) -> bool:
    """Whether an entry's score answers a search with this window."""
    if entry.score >= beta:
        return entry.bound & LOWER != 0
    return entry.bound & UPPER != 0 if entry.score <= alpha else entry.bound == EXACT


@inline
def refined(entry: Entry, static: int) -> int:
    """The evaluation, or the entry's score where its bound shows the evaluation to be off."""
    usable = entry.bound & (LOWER if entry.score > static else UPPER) != 0
    return entry.score if usable & (abs(entry.score) < PROVEN) else static
