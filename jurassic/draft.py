"""The "mine or yours?" draft, and the armies that it can give."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from random import Random
from typing import TypeVar

from jurassic.draft_game import CALLS, DraftGame, Pick, Table
from jurassic.record import PILE
from search.inputs.errors import InputError, unknown

MINE, YOURS = "mine", "yours"
BEST = "best"
MEASURED = Path(__file__).parent / "weights" / "draft.json"


@dataclass(frozen=True)
class Deal:
    """The two armies, how they were picked, and whether the holder or the caller plays White."""

    white: str
    black: str
    picks: tuple[Pick, ...]
    white_role: str


Holder = Callable[[Table, Random], str]
"""Picks the letter of a piece in the pile."""
Caller = Callable[[Table, Random], str]
"""Answers "mine", and gets the unseen piece, or "yours"."""


@cache
def _measured(pile: str) -> DraftGame:
    """The draft with the pieces' worth as a full study measured it."""
    worth = json.loads(MEASURED.read_bytes())["worth"]
    worth["W"] = (worth["T"] + worth["V"]) / 2  # never dealt, and priced between these in battle
    for letter in sorted(set(pile) - set(worth)):
        raise InputError(f"a policy that goes by strength knows {''.join(worth)}, and not {letter}")
    return DraftGame(pile, worth)


def _pick(name: str, caller: str | None, table: Table, rng: Random) -> str:
    game = _measured("".join(sorted(table.pile + table.holder + table.caller)))
    chances = game.best_pick(table, caller) if name == BEST else game.holders[name](table)
    return rng.choices(list(chances), list(chances.values()))[0]


def _call(name: str, holder: str | None, table: Table, rng: Random) -> str:
    if name != BEST:
        return MINE if rng.random() < CALLS[name](table) else YOURS
    game = _measured("".join(sorted(table.pile + table.holder + table.caller)))
    return MINE if rng.random() < game.best_call(table, holder) else YOURS


# The two `random` ones deal every game, so they must go on drawing from a seed in the same way.
HOLDERS: dict[str, Holder] = {
    "random": lambda table, rng: rng.choice(table.pile),
    **{name: partial(_pick, name, None) for name in ("strongest", "weakest", BEST)},
}
CALLERS: dict[str, Caller] = {
    **{name: partial(_call, name, None) for name in (*CALLS, BEST)},
    "random": lambda table, rng: MINE if rng.randrange(len(table.pile)) < table.room else YOURS,
}

_Strategy = TypeVar("_Strategy")


def _strategy(role: str, choice: str | _Strategy, known: dict[str, _Strategy]) -> _Strategy:
    if not isinstance(choice, str):
        return choice
    if choice.lower() not in known:
        raise unknown(role, choice, known)
    return known[choice.lower()]


def run_draft(
    holder: str | Holder = "random",
    caller: str | Caller = "random",
    seed: int = 0,
    pile: str = PILE,
) -> Deal:
    """Draft with a strategy for each role, by name or as a function, and toss for colours.

    `best` makes the most of an opponent that is one of the other names.
    """
    pick, call = _strategy("holder", holder, HOLDERS), _strategy("caller", caller, CALLERS)
    holding, calling = (c.lower() if isinstance(c, str) else None for c in (holder, caller))
    if holding == BEST != calling:
        pick = partial(_pick, BEST, calling)
    if calling == BEST != holding:
        call = partial(_call, BEST, holding)
    holder_rng, caller_rng, coin = (Random(f"{seed} {use}") for use in ("pick", "call", "toss"))
    whole, picks = pile, list[Pick]()
    armies = {"holder": "", "caller": ""}
    while pile:
        short = [role for role, army in armies.items() if 2 * len(army) < len(whole)]
        if len(short) == 1:
            picks.append(Pick(pile[0], None, short[0]))
        else:
            table = Table(pile, armies["holder"], armies["caller"], tuple(picks))
            piece, answer = pick(table, holder_rng), call(table, caller_rng)
            if piece not in list(pile):
                raise InputError(f"the holder picked {piece!r}, which is not in the pile {pile}")
            if answer not in (MINE, YOURS):
                raise InputError(f"the caller answered {answer!r}, not {MINE!r} or {YOURS!r}")
            picks.append(Pick(piece, answer, "caller" if answer == MINE else "holder"))
        pile = pile.replace(picks[-1].piece, "", 1)
        armies[picks[-1].taker] = "".join(sorted(armies[picks[-1].taker] + picks[-1].piece))
    white_role = coin.choice(list(armies))
    return Deal(armies[white_role], other_army(armies[white_role], whole), tuple(picks), white_role)


def other_army(army: str, pile: str = PILE) -> str:
    """What is left of the pile."""
    return "".join((Counter(pile) - Counter(army)).elements())


def splits(pile: str = PILE) -> dict[str, int]:
    """Every army that White can have, and in how many of the equally likely deals."""
    return dict(Counter(map("".join, combinations(pile, len(pile) // 2))))
