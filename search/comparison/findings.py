"""The table of differences: for each signature, the shortest line that showed it."""

from enum import IntEnum, IntFlag
from typing import NamedTuple

import numpy as np

from search.compiler.jit import Array, Record, helper, inline
from search.kernel.memory import copy
from search.kernel.rng import mix

MAX_PLIES = 300
SLOTS = 4096  # more than there are signatures for any two games
NO_KIND = 15


class Root(IntEnum):
    """What a difference comes down to. Its `pattern` and `shape` say more."""

    EXTRA_MOVE = 1  # a piece has a move in one game alone. Pattern: it captures. Shape: its step
    EXTRA_CHOICE = 2  # both have a move between these squares, but not with this promotion
    BOARD = 3  # a move leaves other pieces. Pattern: where, and how
    ENDING = 4  # the results differ. Pattern and shape: the two endings
    ENDS_ANYWAY = 5  # a move ends both games, and is safe in one. Pattern: the ending
    TOLERATED = 6  # a reply ends both games, and the move before it is safe in one
    UNEXPLAINED = 7  # a move is safe in one game, and no reply ends the other


class Symptom(IntEnum):
    """How a difference shows at the end of its line."""

    MOVES = 0
    POSITION = 1
    RESULT = 2


class Trait(IntFlag):
    """A circumstance. A finding keeps those that held every time."""

    ONLY_CAPTURES = 1  # every move of the game that lacks this one is a capture
    FROZEN = 2  # the piece has no move at all in that game
    ON_TRACE = 4  # the square reached looks empty, and one game alone keeps something there


ONLY_CAPTURES, FROZEN, ON_TRACE = map(int, Trait)


class Signature(NamedTuple):
    """What two differences must share to count as one.

    `game` has the move. `kind` makes it, or for a BOARD stands on the square that differs.
    """

    root: int
    game: int
    kind: int
    pattern: int
    shape: int

    @classmethod
    def unpacked(cls, code: int) -> "Signature":
        return cls(*code.to_bytes(5, "little"))


FINDING = np.dtype(
    [
        ("signature", "i8"),  # 0 in a free slot
        ("traits", "i8"),
        ("start", "i8"),  # the number of the position that the line starts from
        ("plies", "i8"),  # the moves of `line` that both games have
        ("traced", "i8"),  # the moves after those that lead from the symptom to its root
        ("symptom", "i8"),
        ("holder", "i8"),  # the game that has the first of the traced moves
        ("line", "i4", (MAX_PLIES + 4,)),
    ]
)
"""A slot of the table. The walk keeps its current line, the trail, in one more of these."""


@inline
def signature(root: int, game: int, kind: int, pattern: int, shape: int) -> int:
    return root | game << 8 | kind << 16 | pattern << 24 | shape << 32


@inline
def _rank(finding: Record) -> int:
    return (finding.plies * 4 + finding.traced) << 32 | finding.start


@helper
def note(trail: Record, findings: Array, code: int, traits: int) -> None:
    """Keep the trail, if it is the shortest yet to show this signature."""
    for probe in range(SLOTS):
        known = findings[(mix(code) ^ probe) & SLOTS - 1]
        if known.signature == 0 or known.signature == code:
            always = traits & known.traits if known.signature else traits
            if known.signature == 0 or _rank(trail) < _rank(known):
                copy(known, trail)
            known.signature, known.traits = code, always
            return
