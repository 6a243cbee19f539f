"""A game's encoding as Python sees it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from search.encoding.coder import COMMON_LEVELS, MAX_ACTIONS, number_moves, observe_all
from search.encoding.positions import Positions
from search.game.base import Game
from search.game.codes import IDENTITY
from search.game.registry import declared_for
from search.game.state import State
from search.inputs.errors import InputError, quoted


class Encoding:
    """A game's planes and actions. Networks and shards depend on them, so they never change."""

    game: Game
    planes: tuple[str, ...]
    """The name of each plane."""
    boards: int
    """How many planes, the first, mark squares. Each of the others holds one number all over."""
    highest: np.ndarray
    """The greatest value of each plane, shaped to divide an observation by."""
    squares: int
    """Of a plane: those of the game's grid."""
    actions: int
    move_planes: int
    """Actions below `squares` times this are `squares * plane + square`, as from a convolution."""

    def __init__(
        self,
        game: Game,
        coder: np.dtype,
        boards: Sequence[str],
        levels: Mapping[str, int],
        move_planes: int,
        other_actions: int = 0,
    ) -> None:
        levels = {**levels, **COMMON_LEVELS}
        self.game, self.planes, self.boards = game, (*boards, *levels), len(boards)
        self.highest = np.array([1] * len(boards) + [*levels.values()], np.uint8)[:, None, None]
        self.squares = len(game.size.grid.squares)
        self.move_planes, self.actions = move_planes, self.squares * move_planes + other_actions
        if self.actions > MAX_ACTIONS:
            raise InputError(
                f"{game.spec} would have {self.actions:,} actions, and the limit is {MAX_ACTIONS:,}"
            )
        self._coder = np.zeros(1, coder)
        self._coder[["boards", "planes", "actions"]] = self.boards, len(self.planes), self.actions

    @property
    def shape(self) -> tuple[int, int, int]:
        """Of one observation: planes, ranks and files."""
        return len(self.planes), self.game.size.grid.ranks, self.game.size.grid.files

    def observe(self, states: State | Sequence[State]) -> np.ndarray:
        """The observation of a state, or those of several."""
        if isinstance(states, State):
            return self.observe([states])[0]
        out = np.empty((len(states), self.squares * len(self.planes)), np.uint8)
        observe_all(self._coder, *self._positions(states), out)
        return out.reshape(-1, *self.shape)

    def legal(self, state: State, safe: bool = False) -> np.ndarray:
        """The legal actions in rising order. With `safe`, only the safe ones if there are any."""
        return np.sort(self._listed(state, safe)[1])

    def mask(self, state: State, safe: bool = False) -> np.ndarray:
        mask = np.zeros(self.actions, bool)
        mask[self._listed(state, safe)[1]] = True
        return mask

    def action(self, state: State, move: str) -> int:
        """The action of a legal move."""
        return self._actions(state, [move])[0]

    def move(self, state: State, action: int, safe: bool = False) -> str:
        """The move of a legal action."""
        number = np.asarray(action)
        if number.shape or number.dtype.kind not in "iu":
            raise InputError(f"an action is one whole number, not {quoted(repr(action))}")
        moves, actions = self._listed(state, safe)
        found = moves[actions == number]
        if not len(found):
            raise InputError(f"illegal action {number} in {state.position}")
        return self.game.write_move(state.packed, int(found[0]))

    def chances(self, drawn: str) -> Mapping[str, float]:
        """The odds of the deal's next letter, after those so far. Empty when it is done."""
        return {}

    def dealt(self, drawn: str) -> str:
        """The start that a whole deal leads to."""
        return self.game.start_position(0)

    @cached_property
    def starts(self) -> dict[str, float]:
        """Every position that a game can start from, with its chance."""
        found: dict[str, float] = defaultdict(float)
        waiting = [("", 1.0)]
        while waiting:
            drawn, chance = waiting.pop()
            if chances := self.chances(drawn):
                waiting += [(drawn + letter, chance * odds) for letter, odds in chances.items()]
            else:
                found[self.dealt(drawn)] += chance
        return dict(sorted(found.items()))

    def check(self, state: State) -> None:
        """Refuse a state that has no encoding. Kernels check no bounds."""
        if not isinstance(state, State):
            raise InputError(f"expected a state of {self.game.spec}, not {quoted(repr(state))}")
        if state.game != self.game:
            raise InputError(f"this is a state of {state.game.spec}, not of {self.game.spec}")

    def _positions(self, states: Sequence[State]) -> Positions:
        for state in states:
            self.check(state)
        return Positions.of(self.game, states)

    def _actions(self, state: State, moves: Iterable[str]) -> list[int]:
        legal, actions = self._listed(state, False)
        known = dict(zip((legal & IDENTITY).tolist(), actions.tolist(), strict=True))
        found = []
        for move in moves:
            identity = self.game.read_move(state.packed, move)
            if identity not in known:
                raise InputError(f"illegal move {quoted(move)} in {state.position}")
            found.append(known[identity])
        return found

    def _listed(self, state: State, safe: bool) -> tuple[np.ndarray, np.ndarray]:
        self.check(state)
        moves = state.move_codes(safe)
        if safe and not len(moves):
            moves = state.move_codes(False)
        actions = np.empty(len(moves), np.int64)
        number_moves(self._coder, state.packed, moves, actions)
        return moves, actions

    def __reduce__(self) -> tuple[Any, ...]:
        return encoding_of, (self.game,)


@cache
def encoding_of(game: Game) -> Encoding:
    return declared_for(game).encoding_for(game)
