"""The games as OpenSpiel's. A deal is a run of chance nodes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np

from bench.envs.common import MAX_PLIES, make_encoding, returns
from bench.games import GAMES
from search.encoding.base import Encoding
from search.game.base import Game
from search.game.state import State
from search.inputs.arguments import extra
from search.inputs.errors import InputError

with extra("openspiel"):
    import pyspiel
    from open_spiel.python.observation import IIGObserverForPublicInfoGame

_PLAIN = re.compile(r"[\w-]+(:(armies=\w+|leap=true|,)+)?(\+[\w-]+)*")


def register_openspiel(*specs: str | Game) -> list[str]:
    """Register games, by default the plain ones, and return their names for `pyspiel.load_game`."""
    return [_register(make_encoding(spec)) for spec in specs or GAMES]


def openspiel_game(spec: str | Game, *, safe: bool = False) -> Any:
    """Register a game and load it. With `safe`, only safe moves are legal where there are any."""
    return pyspiel.load_game(register_openspiel(spec)[0], {"safe": bool(safe)})


def _register(encoding: Encoding) -> str:
    # OpenSpiel reads `=` and `,` as its own, so the spec goes into the name and not a parameter.
    spec = encoding.game.spec
    name = "rexlab_" + re.sub("[^a-z0-9]+", "_", spec.lower())
    # Two paths may differ only in their punctuation, and two pieces' moves in their letters' case.
    if encoding.game.files or not _PLAIN.fullmatch(spec):
        name += "_" + sha256(spec.encode()).hexdigest()[:8]
    if name not in pyspiel.registered_names():
        kinds = pyspiel.GameType
        chance = kinds.ChanceMode
        game_type = kinds(
            short_name=name,
            long_name=f"rexlab {spec}",
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if _letters(encoding) else chance.DETERMINISTIC,
            information=kinds.Information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=2,
            min_num_players=2,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification={"safe": False},
        )
        attributes = {"encoding": encoding, "game_type": game_type, "__module__": __name__}
        pyspiel.register_game(game_type, type(name, (_Game,), attributes))
    return name


def _letters(encoding: Encoding) -> list[str]:
    """What a chance node can draw, by action."""
    return list(encoding.chances(""))


class _Game(pyspiel.Game):
    encoding: Encoding
    game_type: Any

    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        facts = pyspiel.GameInfo(
            num_distinct_actions=self.encoding.actions,
            max_chance_outcomes=len(_letters(self.encoding)),
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=MAX_PLIES,
        )
        super().__init__(self.game_type, facts, parameters or {})
        self.safe = bool((parameters or {}).get("safe"))

    def new_initial_state(self, position: str | None = None) -> _State:
        """As OpenSpiel's chess takes a FEN, this takes a position in the game's notation."""
        return _State(self, position)

    def max_chance_nodes_in_history(self) -> int:
        draws: list[str] = []
        while chances := self.encoding.chances("".join(draws)):
            draws.append(next(iter(chances)))
        return len(draws)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Any:
        if kind is None or (kind.public_info and not kind.perfect_recall):
            return _Observer(self.encoding)
        return IIGObserverForPublicInfoGame(kind, params)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (self.encoding.game, self.safe)


def _load(game: Game, safe: bool) -> Any:
    return openspiel_game(game, safe=safe)


@dataclass(frozen=True)
class _Moment:
    """All that a state holds. There is no position until the deal is done."""

    encoding: Encoding
    safe: bool
    drawn: str = ""
    state: State | None = None
    plies: int = 0

    @classmethod
    def after(cls, encoding: Encoding, safe: bool, drawn: str) -> _Moment:
        state = None if encoding.chances(drawn) else encoding.game.parse(encoding.dealt(drawn))
        return cls(encoding, safe, drawn, state)

    def __deepcopy__(self, memo: Any) -> _Moment:
        return self  # OpenSpiel clones by deep copy, and this never changes


class _State(pyspiel.State):
    def __init__(self, game: _Game, position: str | None = None) -> None:
        super().__init__(game)
        if position:
            self._now = _Moment(game.encoding, game.safe, "", game.encoding.game.parse(position))
        else:
            self._now = _Moment.after(game.encoding, game.safe, "")

    @property
    def game_state(self) -> State | None:
        """The state as rexlab's bots take it, once the deal is done."""
        return self._now.state

    def current_player(self) -> int:
        if self._now.state is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self._now.state.side

    def is_terminal(self) -> bool:
        state = self._now.state
        return state is not None and (state.outcome is not None or self._now.plies >= MAX_PLIES)

    def returns(self) -> list[float]:
        return returns(self._now.state.outcome if self._now.state else None)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        letters, chances = _letters(self._now.encoding), self._now.encoding.chances(self._now.drawn)
        return sorted((letters.index(letter), odds) for letter, odds in chances.items())

    def _legal_actions(self, player: int) -> list[int]:
        now = self._now
        return now.encoding.legal(now.state, now.safe).tolist() if now.state else []

    def _apply_action(self, action: int) -> None:
        now = self._now
        if now.state is not None:
            state = now.state.play(now.encoding.move(now.state, action, now.safe))
            self._now = _Moment(now.encoding, now.safe, now.drawn, state, now.plies + 1)
        elif action in dict(self.chance_outcomes()):
            drawn = now.drawn + _letters(now.encoding)[action]
            self._now = _Moment.after(now.encoding, now.safe, drawn)
        else:
            raise InputError(f"the deal cannot draw {action} after {now.drawn!r}")

    def _action_to_string(self, player: int, action: int) -> str:
        """An action names a move only where it is legal."""
        now = self._now
        if player == pyspiel.PlayerId.CHANCE:
            return f"draw {_letters(now.encoding)[action]}"
        try:
            return now.encoding.move(now.state, action) if now.state else f"action {action}"
        except InputError:
            return f"action {action}"

    def __str__(self) -> str:
        return self._now.state.position if self._now.state else f"dealing {self._now.drawn}"


class _Observer:
    """Both players see the planes from the mover's side, and nothing during the deal."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self.tensor = np.zeros(np.prod(encoding.shape), np.float32)
        self.dict = {"observation": self.tensor.reshape(encoding.shape)}

    def set_from(self, state: _State, player: int) -> None:
        position = state.game_state
        self.dict["observation"][:] = self._encoding.observe(position) if position else 0

    def string_from(self, state: _State, player: int) -> str:
        return str(state)
