"""The study's bot, at more and less than its usual thinking time."""

from __future__ import annotations

from bench.bots import make_bot
from search.inputs.errors import InputError
from search.inputs.settings import split_settings
from search.study.subject import Subject

# The setting that the budget's nodes go to, and how many nodes take as long as one of it.
EFFORT = {"alphabeta": ("nodes", 1), "asif": ("nodes", 1), "uci": ("nodes", 1), "mcts": ("sims", 8)}
SCALABLE = ("nodes", "sims", "time")
OTHER_LIMITS = ("depth", "tc")
EVALUATING = ("alphabeta", "asif", "mcts", "greedy")


class Player:
    """Making one refuses a bot that cannot play the game, and compiles nothing."""

    def __init__(self, spec: str, subject: Subject, nodes: int) -> None:
        make_bot(spec).check(subject.game)
        kind, _, text = spec.partition(":")
        self._kind = kind.strip().lower()
        self._settings = split_settings(text)
        keys = {key.lower(): key for key in self._settings}
        self.name = self._settings.pop("name", self._kind)
        if not self.name.isprintable():
            raise InputError("the bot's name has a control character")
        if self._kind in EVALUATING and not keys.keys() & {"eval", "net", "weights"}:
            self._settings |= split_settings(subject.scoring)
        limits = [keys[key] for key in (*SCALABLE, *OTHER_LIMITS) if key in keys]
        if not limits and self._kind in EFFORT:
            key, cost = EFFORT[self._kind]
            self._settings[key], limits = str(max(1, nodes // cost)), [key]
        self.knob = limits[0] if len(limits) == 1 and self._scales(limits[0]) else None
        """The one setting that limits its thinking, if there is one that can be scaled."""

    def _scales(self, key: str) -> bool:
        try:
            return key.lower() in SCALABLE and float(self._settings[key]) > 0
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
