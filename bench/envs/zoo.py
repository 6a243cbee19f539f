"""The games through PettingZoo's turn-based interface."""

from __future__ import annotations

from typing import Any

import numpy as np

from bench.envs.common import MAX_PLIES, make_encoding, returns
from search.game.base import Game
from search.game.state import State
from search.inputs.arguments import extra, whole
from search.inputs.errors import unknown

with extra("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

AGENTS = ("player_0", "player_1")
RENDER_MODES = ("ansi", "human")


def pettingzoo_env(
    spec: str | Game,
    *,
    safe: bool = False,
    max_plies: int = MAX_PLIES,
    render_mode: str | None = None,
) -> Any:
    """An `AECEnv` in which `player_0` is White. The options are those of `BatchEnv`."""
    return OrderEnforcingWrapper(_Env(spec, safe, max_plies, render_mode))


class _Env(AECEnv):
    game_state: State

    def __init__(
        self, spec: str | Game, safe: bool, max_plies: int, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", str(render_mode), RENDER_MODES)
        self._safe, self._max_plies = bool(safe), whole("max_plies", max_plies, 1, 100_000)
        self._rng = np.random.default_rng()
        self.encoding, self.render_mode = make_encoding(spec), render_mode
        self.metadata = {
            "name": self.encoding.game.spec,
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(self.encoding.actions) for agent in AGENTS}
        self.observation_spaces = {agent: self._observation_space() for agent in AGENTS}

    def _observation_space(self) -> spaces.Dict:
        highest = np.broadcast_to(self.encoding.highest, self.encoding.shape)
        return spaces.Dict(
            observation=spaces.Box(0, highest.copy(), dtype=np.uint8),
            action_mask=spaces.Box(0, 1, (self.encoding.actions,), np.int8),
        )

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Of the options, `position` starts the game from there."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        game, position = self.encoding.game, (options or {}).get("position")
        state = game.parse(position) if position else game.start(int(self._rng.integers(2**63)))
        self.encoding.check(state)
        self.agents = list(AGENTS)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self._skip_agent_selection = None
        self._enter(state, 0)

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """Both agents see the planes from the mover's side. Only the mover has legal actions."""
        state = self.game_state
        moves = agent == AGENTS[state.side] and self._plies < self._max_plies
        return {
            "observation": self.encoding.observe(state),
            "action_mask": (self.encoding.mask(state, self._safe) & moves).view(np.int8),
        }

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        move = self.encoding.move(self.game_state, action, self._safe)
        self._enter(self.game_state.play(move), self._plies + 1)
        if self.render_mode == "human":
            self.render()

    def _enter(self, state: State, plies: int) -> None:
        self.game_state, self._plies, outcome = state, plies, state.outcome
        self.agent_selection = AGENTS[state.side]
        self.rewards = dict(zip(AGENTS, returns(outcome), strict=True))
        self.terminations = dict.fromkeys(AGENTS, outcome is not None)
        self.truncations = dict.fromkeys(AGENTS, outcome is None and plies >= self._max_plies)
        self.infos = {agent: {"reason": outcome.reason} if outcome else {} for agent in AGENTS}
        self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game_state, end="\n\n")
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass
