"""A bot at more and less than its usual thinking time."""

import math
from collections.abc import Mapping

from search.alphabeta.bot import DEFAULT_NODES
from search.inputs.errors import InputError
from search.inputs.settings import split_settings
from search.mcts.bot import DEFAULT_SIMULATIONS

SCALABLE = ("nodes", "soft_nodes", "sims", "time")
OTHER_LIMITS = ("depth", "tc")
PLAIN_UCT = "mcts:rollout=random"  # it counts no nodes
DEFAULT_LIMITS = {
    "alphabeta": ("nodes", DEFAULT_NODES),
    "asif": ("nodes", DEFAULT_NODES),
    "handicap": ("nodes", DEFAULT_NODES),
    "mcts": ("nodes", DEFAULT_NODES),
    PLAIN_UCT: ("sims", DEFAULT_SIMULATIONS),
}


class Effort:
    """A bot that names no limit gets its kind's from `usual`."""

    def __init__(self, spec: str, usual: Mapping[str, tuple[str, float]] = DEFAULT_LIMITS) -> None:
        kind, _, text = spec.partition(":")
        self._kind = kind.strip().lower()
        self._settings = split_settings(text)
        keys = {key.lower(): key for key in self._settings}
        self.name = self._settings.pop("name", self._kind)
        if not self.name.isprintable():
            raise InputError("the bot's name has a control character")
        limits = [keys[key] for key in (*SCALABLE, *OTHER_LIMITS) if key in keys]
        if not limits and self._kind in usual:
            is_plain = self._settings.get(keys.get("rollout", ""), "").lower() == "random"
            key, value = usual[PLAIN_UCT if is_plain and PLAIN_UCT in usual else self._kind]
            self._settings[key], limits = str(value), [key]
        self.knob = limits[0] if len(limits) == 1 and self._scales(limits[0]) else None
        """The one setting that limits its thinking, if there is one that can be scaled."""

    def _scales(self, key: str) -> bool:
        try:
            return key.lower() in SCALABLE and 0 < float(self._settings[key]) < math.inf
        except ValueError:  # a user's own class may take any text
            return False

    def effort(self, factor: float) -> float | None:
        """The knob's value at a multiple of the usual, or None if it cannot be set so."""
        if self.knob is None:
            return None
        value = float(self._settings[self.knob]) * factor
        if self.knob.lower() == "time":
            return value if value >= 0.001 else None
        return round(value) if value >= 1 else None

    def spec(self, factor: float = 1, suffix: str | None = None) -> str:
        settings = dict(self._settings)
        if self.knob and (effort := self.effort(factor)):
            settings[self.knob] = str(effort)
        if suffix:
            settings["name"] = f"{self.name} {suffix}"
        return f"{self._kind}:{','.join(map('='.join, settings.items()))}".rstrip(":")
