"""The measures that need several threads or other processes."""

from __future__ import annotations

import os
import pickle
import tempfile
from collections.abc import Callable
from functools import cache, partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

import psutil

from bench.bots import make_bot
from bench.games import make_game
from bench.jobs.worker import Work, Worker
from bench.profiling.positions import LEAVES_A_SECOND, depth_for, states_of
from bench.profiling.trial import Measure, Ready, Trial

if TYPE_CHECKING:
    from search.game.state import State

WORKER_BOTS = ("alphabeta:nodes=200000", "mcts:nodes=200000")


class _Calls(Work[Callable[[], Any], Any]):
    def do(self, job: Callable[[], Any]) -> Any:
        return job()


_CALLS = pickle.dumps(_Calls())


def _in_new_process(job: Callable[[], float]) -> float:
    worker = Worker()
    try:
        worker.submit(_CALLS, job)
        return worker.result()
    finally:
        worker.kill()


def _count(spec: str, position: str, depth: int, threads: int = 1) -> tuple[int, float]:
    from search.game.perft import perft

    found = perft(make_game(spec).parse(position), depth, safe=True, threads=threads)
    return found.nodes, found.seconds


@cache
def _deep_count(state: State, seconds: float) -> partial[tuple[int, float]]:
    """A count so long that starting threads weighs little. It is kept, so that all use the same."""
    count = partial(_count, state.game.spec, state.position)

    def size(depth: int) -> float:
        leaves, took = count(depth)
        return min(leaves / LEAVES_A_SECOND, 5 * took)

    return partial(count, depth_for(seconds, size))


@cache
def threads(number: int) -> Measure:
    def measure(trial: Trial) -> Ready:
        burst = partial(_deep_count(trial.states["opening"], trial.seconds), threads=number)
        return trial.rates({"opening": burst}, lambda burst: burst)

    return measure


def two_processes(trial: Trial) -> Ready:
    """Each counts the whole tree, and their rates are added."""
    count, workers = _deep_count(trial.states["opening"], trial.seconds), (Worker(), Worker())
    for worker in workers:
        trial.cleanup.callback(worker.kill)

    def burst() -> tuple[float, float]:
        for worker in workers:
            worker.submit(_CALLS, count)
        counts = [worker.result() for worker in workers]
        longest = max(seconds for _, seconds in counts)
        return sum(nodes / seconds for nodes, seconds in counts) * longest, longest

    burst()
    return trial.rates({"opening": burst}, lambda burst: burst)


def compile_time(trial: Trial) -> Ready:
    def sample() -> float:
        with tempfile.TemporaryDirectory(prefix="rexlab-") as empty:
            return _in_new_process(partial(_compile, trial.game.spec, empty))

    return Ready({"all": sample})


def _compile(spec: str, cache_folder: str) -> float:
    os.environ["REXLAB_CACHE"] = cache_folder
    started = perf_counter()
    _count(spec, make_game(spec).start_position(0), 1)
    for bot in WORKER_BOTS:
        make_bot(bot).prepare(make_game(spec))
    return perf_counter() - started


def memory(trial: Trial) -> Ready:
    for bot in WORKER_BOTS:
        make_bot(bot).prepare(trial.game)  # so that the other process need not compile
    return Ready({"all": lambda: _in_new_process(partial(_megabytes, trial.game.spec))})


def _megabytes(spec: str) -> float:
    bots = [make_bot(bot) for bot in WORKER_BOTS]
    for state in states_of(make_game(spec)).values():
        for bot in bots:
            bot.choose(state)
    return psutil.Process().memory_info().rss / 2**20
