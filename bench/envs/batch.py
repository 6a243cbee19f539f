"""Thousands of games, stepped together into arrays that are allocated once."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import psutil

from bench.envs import stepping
from bench.envs.common import MAX_PLIES, make_encoding
from bench.jobs.pool import usable_cores
from search.bots.base import require_turn
from search.bots.locking import exclusive
from search.encoding.base import Encoding
from search.encoding.positions import Positions, byte_rows
from search.game.base import Game
from search.game.codes import NO_MOVE
from search.game.state import State
from search.inputs.arguments import MAX_SEED, whole
from search.inputs.errors import InputError

MAX_SIZE = 1 << 22
MAX_THREADS = 1024
GAMES_PER_THREAD = 512  # with fewer, waking a thread costs more than it saves
# Half of these are kept when they run out, and no repetition further back can decide a game.
KEYS_WHERE_RESETS_ARE_FINAL = 216


class Step(NamedTuple):
    """The environment's own arrays, which the next step overwrites."""

    observations: np.ndarray
    masks: np.ndarray
    rewards: np.ndarray
    done: np.ndarray


class BatchEnv:
    """`size` games, of which each starts again in the step that ends it.

    With `safe`, only safe moves are offered where there are any. The games depend on the seed and
    the actions, and not on `threads`, which is one for each core by default.
    """

    observations: np.ndarray
    """(size, planes, ranks, files) of uint8, from the side to move."""
    masks: np.ndarray
    """(size, actions) of bool: the legal actions."""
    rewards: np.ndarray
    """(size,) of float32: 1, 0 or -1 for the side that has just moved."""
    done: np.ndarray
    """(size,) of bool: the last step ended a game, and the arrays show the start of the next."""
    truncated: np.ndarray
    """(size,) of bool: that game was drawn by `max_plies`, and not by the rules."""
    sides: np.ndarray
    """(size,) of uint8: who is to move, 0 for White."""

    def __init__(
        self,
        spec: str | Game,
        size: int,
        seed: int = 0,
        *,
        safe: bool = False,
        threads: int | None = None,
        max_plies: int = MAX_PLIES,
    ) -> None:
        self._size = size = whole("the size", size, 1, MAX_SIZE)
        whole("the seed", seed, 0, MAX_SEED)
        threads = usable_cores() if threads is None else whole("threads", threads, 1, MAX_THREADS)
        self._max_plies = whole("max_plies", max_plies, 1, 100_000)
        self._encoding = encoding = make_encoding(spec)
        self._safe, game = bool(safe), encoding.game
        game.open_start()
        room = KEYS_WHERE_RESETS_ARE_FINAL if game.clock_resets_are_final else max_plies + 1
        needed = size * (encoding.squares * len(encoding.planes) + encoding.actions + 8 * room)
        if needed > psutil.virtual_memory().total:
            raise InputError(f"{size:,} games need {needed >> 30} GB, more than this machine has")

        parts = max(1, min(threads, size // GAMES_PER_THREAD))
        self._ranges = list(pairwise(size * part // parts for part in range(parts + 1)))
        self._positions = Positions.empty(game, size, room)
        self._chosen, self._plies = np.zeros((2, size), np.int32)
        self._starts = Positions.of(game, list(map(game.parse, encoding.starts))).records
        limits = np.cumsum(list(encoding.starts.values()))
        self._limits = np.rint(limits / limits[-1] * stepping.ODDS).astype(np.int64)
        # What the kernels write to, whatever becomes of the public names.
        self._out = (
            byte_rows(size, encoding.squares * len(encoding.planes)),
            byte_rows(size, encoding.actions),
            np.zeros(size, np.float32),
            *np.zeros((2, size), bool),
            np.zeros(size, np.uint8),
        )
        self._publish()
        self.reset(seed)

    @property
    def size(self) -> int:
        return self._size

    @property
    def game(self) -> Game:
        return self._encoding.game

    @property
    def encoding(self) -> Encoding:
        """The names of the planes, and the way from moves to actions and back."""
        return self._encoding

    @exclusive
    def reset(self, seed: int | None = None, states: Sequence[State] | None = None) -> Step:
        """Start every game again, or from one of `states` each. A seed restarts the deals too."""
        if states is not None:
            if len(states) != self.size:
                raise InputError(f"there are {len(states):,} states for {self.size:,} games")
            for state in states:
                self._encoding.check(state)
                require_turn(state)
        if seed is not None:
            words = np.random.PCG64(whole("the seed", seed, 0, MAX_SEED)).random_raw(self.size + 1)
            self._rng, self._rngs = words[:1].view(np.int64), words[1:, None].view(np.int64)
        if states is not None:
            self._positions.load(states)
        self._plies[:], self._chosen[:] = 0, stepping.RESTART if states is None else NO_MOVE
        return self._advance()

    @exclusive
    def step(self, actions: Any) -> Step:
        """Play one action in each game. If any is illegal, none is played."""
        given = self._checked(actions)
        wide = np.array(given, np.int64)
        for row in self._share(
            stepping.find_moves, self._positions.records, wide, self._safe, self._chosen
        ):
            if row != stepping.ALL_LEGAL:
                raise InputError(
                    f"illegal action {given[row]} in game {row}, {self.state(row).position}: "
                    "choose from its mask. No game has moved."
                )
        return self._advance()

    @exclusive
    def sample(self) -> np.ndarray:
        """A random legal action for each game."""
        actions = np.zeros(self.size, np.int64)
        stepping.draw_actions(self._out[1].view(np.int64), self._rng, actions)
        return actions

    @exclusive
    def state(self, index: int) -> State:
        """One of the games, to show it or to ask a bot for its move."""
        return self._positions.state(self.game, whole("the game", index, 0, self.size - 1))

    def _checked(self, actions: Any) -> np.ndarray:
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"the actions are not an array: {error}") from None
        if given.shape != (self.size,):
            raise InputError(f"the actions have shape {given.shape}, not ({self.size},)")
        if given.dtype.kind not in "iu":
            raise InputError(f"the actions must be integers, not {given.dtype}")
        return given

    def _advance(self) -> Step:
        self._share(
            stepping.advance, *self._positions, self._chosen, self._plies, self._rngs,
            self._starts, self._limits, self._safe, self.game.clock_resets_are_final,
            self._max_plies, *self._out,
        )  # fmt: skip
        return Step(self.observations, self.masks, self.rewards, self.done)

    def _share(self, kernel: Callable[..., Any], *arguments: Any) -> list[Any]:
        """Run a kernel on each range of games, the first on this thread."""
        arguments = self._encoding._coder, *arguments
        mine, *others = self._ranges
        if not others:
            return [kernel(*arguments, *mine)]
        pool = _threads(os.getpid(), len(others))
        futures = [pool.submit(kernel, *arguments, *games) for games in others]
        try:
            return [kernel(*arguments, *mine), *(future.result() for future in futures)]
        except BaseException:
            wait(futures)
            raise

    def _publish(self) -> None:
        planes, masks, *rest = self._out
        self.observations = planes.reshape(self.size, *self._encoding.shape)
        self.masks = masks.view(bool)
        self.rewards, self.done, self.truncated, self.sides = (array.view() for array in rest)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        for records in (self._starts, self._positions.records):
            self.game.adopt(records)
        self._publish()  # copying has parted the views from their arrays

    def __repr__(self) -> str:
        return f"<BatchEnv of {self.size:,} games of {self.game.spec}>"


@cache
def _threads(process: int, count: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, and so gets a pool of its own."""
    return ThreadPoolExecutor(count)
