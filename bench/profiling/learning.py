"""The batched environment beside Pgx's, and guided search with an evaluator that costs nothing."""

import math
import os
import pickle
from importlib import metadata
from time import perf_counter
from typing import Any

import numpy as np

from bench.envs.batch import BatchEnv
from bench.games import CONTROL
from bench.jobs.worker import Work, Worker
from bench.profiling.trial import Burst, Missing, Ready, Trial, timed
from search.game.state import State
from search.mcts.guidance import Guidance
from search.mcts.guided import GuidedSearch

GAMES = 1024
WARMING_PLIES = 200  # so that the games are spread over all their phases
TREES = 64
GUIDANCE = Guidance(sims=200, root="puct", noise=True)


def _sizes(engine: str, observations: Any, masks: Any) -> str:
    shape = observations.shape[1:]
    size = math.prod(shape) * observations.dtype.itemsize
    return (
        f"{engine} steps {GAMES:,} games on one thread: an observation is "
        f"{'×'.join(map(str, shape))} {observations.dtype} ({size:,} bytes), "
        f"and a mask has {masks.shape[1]:,} actions"
    )


def environment(trial: Trial) -> Ready:
    """Random games. Choosing the actions is not timed, for us or for Pgx."""
    env = BatchEnv(trial.game, GAMES, threads=1)

    def burst() -> tuple[int, float]:
        actions = env.sample()
        started = perf_counter()
        env.step(actions)
        return GAMES, perf_counter() - started

    for _ in range(WARMING_PLIES):
        burst()
    note = _sizes("rexlab", env.observations, env.masks)
    return trial.rates({"random games": burst}, lambda burst: burst, note)


class _Pgx(Work[None, tuple[float, str]]):
    """In a process of its own, since JAX sizes its threads once and for all. A job is one step."""

    def open(self) -> None:
        os.environ["JAX_PLATFORMS"] = "cpu"
        os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        import jax
        import pgx

        env, keys = pgx.make("chess"), jax.random.split(jax.random.PRNGKey(0), GAMES)
        self._jax, self._rng = jax, np.random.default_rng(0)
        self._step, self._games = jax.jit(jax.vmap(env.step)), jax.jit(jax.vmap(env.init))(keys)

    def do(self, job: None) -> tuple[float, str]:
        masks = np.asarray(self._games.legal_action_mask)
        actions = self._jax.numpy.asarray((self._rng.random(masks.shape) * masks).argmax(1))
        started = perf_counter()
        self._games = self._jax.block_until_ready(self._step(self._games, actions))
        seconds = perf_counter() - started
        return seconds, _sizes(f"Pgx {metadata.version('pgx')}", self._games.observation, masks)


def pgx_environment(trial: Trial) -> Ready | None:
    if trial.game.spec != CONTROL:
        return None
    try:
        metadata.version("pgx")
    except metadata.PackageNotFoundError:
        raise Missing("it is not installed (pip install pgx)") from None
    worker, work = Worker(), pickle.dumps(_Pgx())
    trial.cleanup.callback(worker.kill)

    def step() -> tuple[float, str]:
        worker.submit(work, None)
        try:
            return worker.result()
        except ChildProcessError as error:
            raise Missing(f"it failed: {str(error).splitlines()[-1]}") from None

    _, note = step()  # compiles
    return trial.rates({"random games": step}, lambda step: lambda: (GAMES, step()[0]), note)


def guided(trial: Trial) -> Ready:
    def evaluate(observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return logits[: len(masks)], values[: len(masks)]

    search = GuidedSearch(trial.game, evaluate, GUIDANCE)
    rng = np.random.default_rng(0)
    logits = rng.standard_normal((TREES, search.encoding.actions), np.float32)
    values = rng.uniform(-0.1, 0.1, TREES).astype(np.float32)

    def burst(state: State) -> Burst:
        def run() -> int:
            before = search.simulations
            search.run([state] * TREES)
            return search.simulations - before

        return timed(run)

    return trial.rates(trial.states, burst)
