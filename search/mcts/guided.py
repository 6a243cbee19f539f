"""Searching many games at once, guided by the caller's policy and value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import psutil

from search.bots.base import require_turn
from search.bots.locking import exclusive
from search.encoding.base import encoding_of
from search.encoding.coder import MAX_LEGAL
from search.encoding.positions import Positions, byte_rows
from search.game.base import Game
from search.game.state import State
from search.inputs.arguments import MAX_SEED, whole
from search.inputs.errors import InputError, quoted
from search.mcts import leaves, puct
from search.mcts.guidance import Guidance
from search.mcts.roots import Roots, Searched, halving_schedule
from search.mcts.tree import NODE

Evaluator = Callable[[np.ndarray, np.ndarray], tuple[Any, Any]]
"""From observations and masks to logits, (leaves, actions), and values for the mover, (leaves,)."""

NODES_PER_SIMULATION = 64  # once a tree is full, its leaves are evaluated and get no children


class Batch(Protocol):
    """Games that are side by side already, such as a `BatchEnv`'s."""

    _positions: Positions

    @property
    def game(self) -> Game: ...


class Space(NamedTuple):
    """The search's memory, with a row for each game. `open_leaves` says what each array holds."""

    keys: np.ndarray
    last: np.ndarray
    trees: np.ndarray
    paths: np.ndarray
    depths: np.ndarray
    waiting: np.ndarray
    actions: np.ndarray
    observations: np.ndarray
    masks: np.ndarray


class GuidedSearch:
    """PUCT with proven results backed up. Each call of `evaluate` gets at most one leaf a game.

    With `pad`, every call gets a row for each game, for frameworks that compile for each shape.
    """

    def __init__(
        self,
        game: Game,
        evaluate: Evaluator,
        guidance: Guidance | None = None,
        seed: int = 0,
        *,
        pad: bool = False,
    ) -> None:
        if not isinstance(game, Game):
            raise InputError(f"expected a game from make_game, not {quoted(repr(game))}")
        if not callable(evaluate):
            raise InputError(f"the evaluator must be a function, not {quoted(repr(evaluate))}")
        self.encoding, self.evaluate = encoding_of(game), evaluate
        self._guidance, self._pad = guidance or Guidance(), pad
        self._space = self._allocate(0)
        self.simulations = 0
        """How many all its runs have made. A proven root gets no more."""
        self.reseed(seed)

    @exclusive
    def reseed(self, seed: int) -> None:
        self._rng = np.random.default_rng(whole("the seed", seed, 0, MAX_SEED))

    @exclusive
    def run(self, games: Sequence[State] | Batch) -> Searched:
        """Search a list of states, or the games of a `BatchEnv`."""
        records, known, known_last = self._positions(games)
        if len(records) > len(self._space.trees):
            self._space = self._allocate(len(records))
        guidance, space = self._guidance, Space(*(rows[: len(records)] for rows in self._space))
        leaves.plant(space.trees, known, known_last, space.keys, space.last)
        space.depths[:] = 0
        self._evaluate_leaves(records, space)
        roots = Roots(space.trees, space.actions, guidance, self._rng)
        considered = guidance.considered if guidance.root == "gumbel" else 1
        for due in halving_schedule(guidance.sims, considered):
            puct.select(
                space.trees, space.paths, space.depths, roots.draws, roots.earlier, due,
                float(guidance.c), float(guidance.value_scale),
            )  # fmt: skip
            searched = int(np.count_nonzero(space.depths != puct.PROVEN))
            if not searched:
                break
            self.simulations += searched
            self._evaluate_leaves(records, space)
        return roots.conclude()

    def _positions(self, games: Any) -> Positions:
        if isinstance(games, Sequence) and len(games):
            positions = self.encoding._positions(games)
            for state in games:
                require_turn(state)
            return positions
        if not hasattr(games, "_positions"):
            raise InputError(f"expected a list of states or a BatchEnv, not {quoted(repr(games))}")
        if games.game != self.encoding.game:
            raise InputError(f"these games are {games.game.spec}, not {self.encoding.game.spec}")
        return games._positions

    def _allocate(self, size: int, nodes: int = 0) -> Space:
        nodes = nodes or 1 + MAX_LEGAL + NODES_PER_SIMULATION * self._guidance.sims
        needed = size * nodes * NODE.itemsize
        if needed > psutil.virtual_memory().total:
            raise InputError(
                f"{size:,} trees of {self._guidance.sims:,} simulations need {needed >> 30} GB, "
                "more than this machine has"
            )
        return Space(
            keys=np.zeros((size, leaves.KEY_ROOM), np.int64),
            last=np.zeros(size, np.int64),
            trees=np.zeros((size, nodes), NODE),
            paths=np.zeros((size, leaves.MAX_DEPTH + 1), np.int64),
            depths=np.zeros(size, np.int64),
            waiting=np.zeros(size, np.int64),
            actions=np.zeros((size, MAX_LEGAL), np.int16),
            observations=byte_rows(size, self.encoding.squares * len(self.encoding.planes)),
            masks=np.ones((size, self.encoding.actions), np.uint8),
        )

    def _evaluate_leaves(self, records: np.ndarray, space: Space) -> None:
        count = leaves.open_leaves(
            self.encoding._coder, records, space.keys, space.last, space.trees, space.paths,
            space.depths, bool(self._guidance.decisive), space.waiting, space.actions,
            space.observations, space.masks,
        )  # fmt: skip
        if not count:
            return
        rows = len(records) if self._pad else count
        observations = space.observations[:rows].reshape(rows, *self.encoding.shape)
        answer = self.evaluate(observations, space.masks[:rows].view(bool))
        logits, values = _arrays(answer, rows, self.encoding.actions)
        row = puct.absorb(
            space.trees, space.paths, space.depths, space.waiting[:count], space.actions, logits,
            values,
        )  # fmt: skip
        if row == puct.ALL_SOUND:
            return
        if abs(values[row]) <= puct.VALUE_LIMIT:
            raise InputError(f"the evaluator's logits hold NaN or +inf, in row {row}")
        value = "NaN" if np.isnan(values[row]) else f"{values[row]:g}"
        raise InputError(f"the evaluator's value in row {row} is {value}, not from -1 to 1")


def _arrays(answer: Any, rows: int, actions: int) -> tuple[np.ndarray, np.ndarray]:
    """An evaluator's answer as the kernels need it."""
    if not (isinstance(answer, tuple | list) and len(answer) == 2):
        raise InputError(
            f"the evaluator must return a pair, logits and values, not {type(answer).__name__}"
        )
    try:
        logits, values = (np.asarray(np.asarray(part), np.float32, order="C") for part in answer)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"the evaluator must return arrays of numbers: {error}") from None
    if logits.shape != (rows, actions):
        raise InputError(f"the evaluator's logits have shape {logits.shape}, not {(rows, actions)}")
    if values.shape not in ((rows,), (rows, 1)):
        raise InputError(f"the evaluator's values have shape {values.shape}, not {(rows,)}")
    return logits, values.reshape(rows)
