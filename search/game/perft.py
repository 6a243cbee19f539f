"""Perft: counting move sequences, the standard test and benchmark of a move generator."""

from collections import Counter
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from search.compiler.jit import Array, Record, helper, kernel
from search.game import rules, turn
from search.game.base import Packed
from search.game.codes import IDENTITY, MAX_MOVES
from search.game.state import State
from search.inputs.errors import within
from search.kernel.memory import clone, raised
from search.kernel.stopping import run_stoppable, stop_flag

MAX_DEPTH = 20
MAX_THREADS = 1024


@dataclass(frozen=True)
class Count:
    """The sequences in all and for each first move, and the time that counting alone took."""

    nodes: int
    seconds: float
    divide: dict[str, int]


def check_limits(depth: int, threads: int) -> None:
    within("the depth", depth, 0, MAX_DEPTH)
    within("the number of threads", threads, 1, MAX_THREADS)


def perft(
    state: State, depth: int, safe: bool = False, threads: int = 1, listed: bool = False
) -> Count:
    """Count the sequences of exactly `depth` plies, leaving house draws aside.

    With `listed`, the last ply's moves are written to a list, and not merely counted.
    """
    check_limits(depth, threads)
    if depth == 0:
        return Count(1, 0.0, {})
    root, stop = state.packed, stop_flag()
    _count_from(root, np.empty(MAX_MOVES, np.int32), 0, safe, listed, stop)  # compile
    first = {state.game.write_move(root, move): child for move, child in _children(root, safe)}

    started = perf_counter()
    tasks = [(text, child, depth - 1) for text, child in first.items()]
    if threads > 1 and depth > 5:  # smaller tasks let the threads finish together
        tasks = [
            (text, grandchild, depth - 2)
            for text, child in first.items()
            for _, grandchild in _children(child, safe)
        ]
    queue = iter(tasks)

    def work() -> Counter[str]:
        counts = Counter[str]()
        moves = np.empty(MAX_MOVES * depth, np.int32)
        for text, packed, remaining in queue:
            counts[text] += _count_from(packed, moves, remaining, safe, listed, stop)
        return counts

    total = sum(run_stoppable([work] * threads, stop), Counter[str]())
    seconds = perf_counter() - started
    return Count(total.total(), seconds, {text: total[text] for text in sorted(first)})


def _children(packed: Packed, safe: bool) -> list[tuple[int, Packed]]:
    moves = np.empty(MAX_MOVES, np.int32)
    listed = moves[: turn.list_moves(packed, moves, safe)].tolist()
    return [(move, turn.advanced(packed, move & IDENTITY)[0]) for move in listed]


@kernel
def _count_from(
    packed: Array, moves: Array, depth: int, safe: bool, listed: bool, stop: Array
) -> int:
    return _count(packed[0], moves, 0, depth, safe, listed, stop) if depth else 1


@helper
def _count(
    state: Record, moves: Array, n: int, depth: int, safe: bool, listed: bool, stop: Array
) -> int:
    if raised(stop):
        return 0
    end = rules.safe_moves(state, moves, n) if safe else rules.all_moves(state, moves, n)
    if depth == 1:
        return end - n
    total = 0
    for index in range(n, end):
        child = clone(state)
        rules.play(child, moves[index])
        if depth > 2:
            total += _count(child, moves, end, depth - 1, safe, listed, stop)
        elif not listed:
            total += rules.count_safe(child) if safe else rules.count_all(child)
        elif safe:
            total += rules.safe_moves(child, moves, end) - end
        else:
            total += rules.all_moves(child, moves, end) - end
    return total
