"""The "mine or yours?" draft, and the armies that it can give."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random
from typing import TypeVar

from jurassic.record import LETTERS, PILE
from search.inputs.errors import InputError, unknown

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

    @property
    def room(self) -> int:
        """How many more pieces the caller's army takes."""
        return (len(self.pile) + len(self.holder) - len(self.caller)) // 2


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
def _strength(letter: str) -> int:
    from jurassic.geometry import move_values
    from jurassic.variant import Variant

    if letter not in LETTERS:
        raise InputError(f"a holder that goes by strength knows {LETTERS}, and not {letter}")
    return int(move_values(Variant.published())[LETTERS.index(letter)])


HOLDERS: dict[str, Holder] = {
    "random": lambda table, rng: rng.choice(table.pile),
    "strongest": lambda table, rng: max(table.pile, key=_strength),
    "weakest": lambda table, rng: min(table.pile, key=_strength),
}
CALLERS: dict[str, Caller] = {
    # Calling "mine" as often as there is room left makes every army equally likely. A fair coin
    # would not: against a holder who goes by strength, it gives the last pieces to one side.
    "random": lambda table, rng: MINE if rng.randrange(len(table.pile)) < table.room else YOURS,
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
    holder: str | Holder = "random",
    caller: str | Caller = "random",
    seed: int = 0,
    pile: str = PILE,
) -> Deal:
    """Draft with a strategy for each role, by name or as a function, and toss for colours."""
    pick, call = _strategy("holder", holder, HOLDERS), _strategy("caller", caller, CALLERS)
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
