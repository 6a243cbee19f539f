"""Betza's notation for how a piece moves, as Fairy-Stockfish reads it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from search.game.board import LARGEST
from search.inputs.errors import quoted

Step = tuple[int, int]
"""Files to the right and ranks forward, as the mover sees the board."""

MAX_LENGTH = 100
UNLIMITED = max(LARGEST) - 1
LAME, HOPS, GRASSHOPS = "n", "p", "g"

_LEAPS = {
    "W": (1, 0), "F": (1, 1), "D": (2, 0), "N": (2, 1), "A": (2, 2), "H": (3, 0),
    "C": (3, 1), "L": (3, 1), "Z": (3, 2), "J": (3, 2), "G": (3, 3),
}  # fmt: skip
_ATOMS = {letter: letter for letter in _LEAPS} | {"K": "WF", "R": "W", "B": "F", "Q": "WF"}
_RIDERS = "RBQ"
_PART = re.compile(rf"([mcnpgiefbvrlsh]*)([{''.join(_ATOMS)}])(\2|\d)?", re.ASCII)
_MODIFIER = re.compile(r"([fbvrlsh])\1|[fbvh][rlsh]|[rlsh][fbvh]|.")
_DIRECTION = re.compile(r"([fbvrls])\1?|[fb][rls]|[rl][fbv]|[fbrl]h|h[rl]")


class Leg(NamedTuple):
    """One direction of a piece's moves: a step that may be taken up to `range` times."""

    step: Step
    range: int
    moves: bool
    """Whether it may end on an empty square."""
    captures: bool
    manner: str = ""
    """LAME, HOPS or GRASSHOPS, if it does not simply ride over empty squares."""

    def turned(self) -> "Leg":
        """As it is for Black, who sits across the board."""
        return self._replace(step=(-self.step[0], -self.step[1]))

    def mirrored(self) -> "Leg":
        return self._replace(step=(-self.step[0], self.step[1]))


Moves = frozenset[Leg]


@cache
def read_betza(text: str, initial: bool = False) -> Moves:
    """Raises ValueError with the cause. The empty text is a piece that cannot move.

    The parts marked `i` are read only for `initial`, and then no others are. They never capture.
    `e`, for a piece that takes en passant, is the game's to look for.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"Betza's notation may have at most {MAX_LENGTH} characters")
    legs, at = list[Leg](), 0
    while at < len(text):
        if not (part := _PART.match(text, at)):
            raise ValueError(
                f"{quoted(text[at:])} is not Betza's notation. Each part is any of the modifiers "
                f"m c n p g i e f b l r v s h, then one of {' '.join(_ATOMS)}, then perhaps a range"
            )
        try:
            found = list(_legs(*part.groups("")))
        except ValueError as error:
            raise ValueError(f"in {part[0]}, {error}") from None
        legs += found if ("i" in part[1]) == initial else []
        at = part.end()
    if initial:
        return frozenset(leg._replace(captures=False) for leg in legs if leg.moves)
    return frozenset(legs)


def is_symmetric(moves: Moves) -> bool:
    """Whether a piece moves to its left as it does to its right."""
    return moves == {leg.mirrored() for leg in moves}


def is_isotropic(moves: Moves) -> bool:
    """Whether no reflection or turn of the board changes how a piece moves."""
    return is_symmetric(moves) and moves == {leg._replace(step=leg.step[::-1]) for leg in moves}


def _legs(prefix: str, atom: str, repeat: str) -> Iterator[Leg]:
    modifiers = [found[0] for found in _MODIFIER.finditer(prefix)]
    directions = [modifier for modifier in modifiers if modifier not in tuple("mcnpgie")]
    manner, *others = sorted({LAME, HOPS, GRASSHOPS}.intersection(modifiers)) or [""]
    rides = bool(repeat) or atom in _RIDERS or manner in (HOPS, GRASSHOPS)
    limit = int(repeat) if repeat.isdigit() else 0
    if others and LAME in modifiers:
        raise ValueError("n cannot be combined with p or g")
    if manner == LAME and (rides or atom in "WFK"):
        raise ValueError("n needs a single leap that passes a square, such as N or A")
    if limit and manner in (HOPS, GRASSHOPS):  # Fairy-Stockfish's range of 1 is the grasshopper
        manner, limit = (GRASSHOPS, 0) if limit == 1 else (HOPS, limit)
    if atom in "WDHR":  # each of these steps has one direction only, so a pair names two
        directions = list("".join(d[0] if d[1:] == "h" else d for d in directions))
    for direction in directions:
        if not _DIRECTION.fullmatch(direction):
            raise ValueError(f"{direction} is no direction")
    length = min(limit or UNLIMITED, UNLIMITED) if rides else 1
    moves, captures = "m" in prefix or "c" not in prefix, "c" in prefix or "m" not in prefix
    for step in _steps(_LEAPS[leap] for leap in _ATOMS[atom]):
        if not directions or any(_lies_in(step, direction) for direction in directions):
            yield Leg(step, length, moves, captures, manner)


def _steps(leaps: Iterable[Step]) -> set[Step]:
    signs = [(right, forward) for right in (1, -1) for forward in (1, -1)]
    return {(a * x, b * y) for leap in leaps for a, b in (leap, leap[::-1]) for x, y in signs}


def _lies_in(step: Step, direction: str) -> bool:
    """Of two letters, the second names the longer part of the step. `fh` is the forward half."""
    files, ranks = step
    heads = {"f": ranks >= 0, "b": ranks <= 0, "r": files >= 0, "l": files <= 0}
    steep, flat = abs(ranks) >= abs(files), abs(files) >= abs(ranks)
    first, last = direction[0], direction[-1]
    if first == "h":  # the steps that bend to one side
        bend = files * ranks * (1 if last == "r" else -1)
        return (steep and bend >= 0) or (flat and bend <= 0)
    along = last == "h" or (steep if last in "fbv" else flat)
    return along and heads.get(first, True) and heads.get(last, True)
