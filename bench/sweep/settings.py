"""What a sweep plays: texts with `{a;b;c}` in them, and the combinations that these stand for."""

from __future__ import annotations

import math
import os
import re
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from bench.players.effort import Effort
from bench.players.equipment import takes_scoring
from bench.sweep.aims import Aim, read_aims
from bench.tournament.settings import Referee
from search.inputs.arguments import whole
from search.inputs.errors import InputError, quoted

MAX_ROWS = 1000
# For each game of a match, one game of training for so many of the bot's nodes, up to a limit.
NODES_A_GAME, MOST_TRAINING = 125, 20
_CHOICE = re.compile(r"\{([^{}]*)\}")
_KEY = re.compile(r"([^:,+={}]+)=[^,+={}]*$")


class Combination(NamedTuple):
    """The value chosen for each column, and the texts that this makes."""

    settings: dict[str, str]
    game: str
    bot: str
    against: str | None


@dataclass(frozen=True)
class Sweep:
    """`games` is for each match. Without `against` the bot plays itself, to measure the game."""

    game: str
    bot: str
    against: str | None = None
    games: int = 200
    seed: int = 0
    openings: str | os.PathLike[str] | None = None
    opening_plies: int | None = None
    referee: Referee = field(default_factory=Referee)
    aim: str | None = None
    """What a row should meet, such as `draw_rate<0.35,white_score=0.45..0.55`."""
    training_games: int | None = None
    """For each game that has no network of its own. By default they take as long as its matches."""

    def training(self) -> int:
        chosen = self.combinations()[0]
        if not any(takes_scoring(bot) for bot in (chosen.bot, chosen.against) if bot):
            return 0
        if self.training_games is not None:
            whole("--training-games", self.training_games, 0, 10**7)
            return self.training_games
        effort = Effort(chosen.bot)
        nodes = effort.effort(1) if (effort.knob or "").lower() == "nodes" else None
        return round(self.games * min((nodes or math.inf) / NODES_A_GAME, MOST_TRAINING))

    def aims(self) -> list[Aim]:
        own = ["elo"] if self.against else ["deal_share", "doubling_elo"]
        keys = ["white_score", "draw_rate", "length", *own]
        return [] if self.aim is None else read_aims(self.aim, keys)

    def combinations(self) -> list[Combination]:
        """The last braces vary fastest."""
        texts = {"game": self.game, "bot": self.bot, "against": self.against or ""}
        columns = _columns(texts)
        if (count := math.prod(map(len, columns.values()))) > MAX_ROWS:
            raise InputError(f"the sweep has {count:,} combinations, and the limit is {MAX_ROWS:,}")
        return [
            Combination(dict(zip(columns, values, strict=True)), *_filled(texts, values))
            for values in product(*columns.values())
        ]


def _columns(texts: dict[str, str]) -> dict[str, list[str]]:
    """The values in each pair of braces, under the key before it or else the text's role."""
    columns: dict[str, list[str]] = {}
    for role, text in texts.items():
        if re.search("[{}]", _CHOICE.sub("", text)):
            raise InputError(f"the braces of {quoted(text)} must come in pairs, one after another")
        for choice in _CHOICE.finditer(text):
            values = [value.strip() for value in choice[1].split(";")]
            if len(values) < 2 or len(set(values)) < len(values):
                raise InputError(
                    f"{quoted(choice[0])} must hold two or more different values, separated by ;"
                )
            key = _KEY.search(text[: choice.start()])
            name = key[1].strip() if key else role
            names = (name, f"{role} {name}") if key else (name,)
            fresh = (title for title in names if title not in columns)
            columns[next(fresh, f"{name} {len(columns) + 1}")] = values
    return columns


def _filled(texts: dict[str, str], values: tuple[str, ...]) -> tuple[str, str, str | None]:
    chosen = iter(values)
    game, bot, against = (_CHOICE.sub(lambda _: next(chosen), text) for text in texts.values())
    return re.sub(r"\+(?=\+|$)", "", game), bot, against or None  # an empty choice of mutator
