"""The options that the engine offers. They are listed and checked without loading a game."""

import re

from bench.games import GAMES
from bench.peers import UCI_VARIANTS
from bench.players.uci_text import Option
from fairy.catalogue import NAMES
from search.inputs.errors import InputError, unknown

VARIANT, SHUFFLED = "UCI_Variant", "UCI_Chess960"
EMPTY = "<empty>"
_SETTING = re.compile(r"name (.+?)(?: value(?: (.*))?)?", re.IGNORECASE)


def option_lines(game: str) -> list[str]:
    variants = " ".join(
        f"var {name}" for name in dict.fromkeys([*GAMES, game, *UCI_VARIANTS, *NAMES])
    )
    return [
        "option name Hash type spin default 16 min 1 max 16384",
        "option name Clear Hash type button",
        "option name Threads type spin default 1 min 1 max 256",
        "option name MultiPV type spin default 1 min 1 max 500",
        "option name Ponder type check default false",
        "option name Move Overhead type spin default 0 min 0 max 5000",
        "option name Evaluation type combo default net var net var tuned var rules",
        f"option name EvalFile type string default {EMPTY}",
        f"option name Weights type string default {EMPTY}",
        f"option name {SHUFFLED} type check default false",
        f"option name {VARIANT} type combo default {game} {variants}",
    ]


def offered(game: str) -> dict[str, Option]:
    options = map(Option.parse, option_lines(game))
    return {option.name.lower(): option for option in options if option}


def read_setting(text: str, options: dict[str, Option]) -> tuple[str, str]:
    """The option's own name and its value, from what follows `setoption`."""
    if not (match := _SETTING.fullmatch(" ".join(text.split()))):
        raise InputError("expected setoption name NAME value VALUE")
    name, value = match[1].lower(), match[2] or ""
    if name not in options:
        raise unknown("option", name, (option.name for option in options.values()))
    option = options[name]
    if option.name == VARIANT:  # any game's spec will do, listed or not
        return VARIANT, UCI_VARIANTS.get(value.lower(), value)
    option.command(value)  # refuses a value that the option does not take
    return option.name, value if option.kind == "string" else value.lower()
