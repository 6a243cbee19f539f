"""The "mine or yours?" draft, and the armies that it can give."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import TypeVar

from jurassic.record import ARMY_SIZE, LETTERS, PILE
from search.inputs.errors import InputError, quoted, unknown

EQUAL_ARMY = "PSTUVV"
MINE, YOURS = "mine", "yours"


@dataclass(frozen=True)
class Pick:
    """One piece leaving the pile. `call` is None for those that are left when one army is full."""

    piece: str
    call: str | None
    taker: str


@dataclass(frozen=True)
class Table:
    """What both players see between two picks."""

    pile: str
    holder: str
    caller: str
    picks: tuple[Pick, ...]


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


def _strength(letter: str) -> int:
    from jurassic.geometry import VALUES

    return int(VALUES[LETTERS.index(letter)])


HOLDERS: dict[str, Holder] = {
    "random": lambda table, rng: rng.choice(table.pile),
    "strongest": lambda table, rng: max(table.pile, key=_strength),
    "weakest": lambda table, rng: min(table.pile, key=_strength),
}
CALLERS: dict[str, Caller] = {
    # Calling "mine" as often as there is room left makes every army equally likely. A fair coin
    # would not: against a holder who goes by strength, it gives the last pieces to one side.
    "random": lambda table, rng: (
        MINE if rng.randrange(len(table.pile)) < ARMY_SIZE - len(table.caller) else YOURS
    ),
    "mine": lambda table, rng: MINE,
    "yours": lambda table, rng: YOURS,
    "alternate": lambda table, rng: YOURS if len(table.picks) % 2 else MINE,
}

_Strategy = TypeVar("_Strategy")


def _strategy(role: str, choice: str | _Strategy, known: dict[str, _Strategy]) -> _Strategy:
    if not isinstance(choice, str):
        return choice
    if choice.lower() not in known:
        raise unknown(role, choice, known)
    return known[choice.lower()]


def run_draft(
    holder: str | Holder = "random", caller: str | Caller = "random", seed: int = 0
) -> Deal:
    """Draft with a strategy for each role, by name or as a function, and toss for colours."""
    pick, call = _strategy("holder", holder, HOLDERS), _strategy("caller", caller, CALLERS)
    holder_rng, caller_rng, coin = (Random(f"{seed} {use}") for use in ("pick", "call", "toss"))
    pile, picks = PILE, list[Pick]()
    armies = {"holder": "", "caller": ""}
    while pile:
        short = [role for role, army in armies.items() if len(army) < ARMY_SIZE]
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
    return Deal(armies[white_role], other_army(armies[white_role]), tuple(picks), white_role)


def other_army(army: str) -> str:
    """What is left of the pile."""
    return "".join((Counter(PILE) - Counter(army)).elements())


def read_army(text: str) -> str:
    """White's six, from `equal` or from their letters."""
    army = EQUAL_ARMY if text.lower() == "equal" else "".join(sorted(text.upper()))
    if len(army) != ARMY_SIZE or Counter(army) - Counter(PILE):
        raise ValueError(f"expected equal, or six pieces of the pile {PILE}, not {quoted(text)}")
    return army


def splits() -> dict[str, int]:
    """Every army that White can have, and in how many of the equally likely deals."""
    return dict(Counter(map("".join, combinations(PILE, ARMY_SIZE))))


def breaks_armour(army: str) -> bool:
    return "T" not in army and "S" not in army
