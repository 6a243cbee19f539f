"""Other ways to end a game: a region to reach, and the results of what would be draws.

The keys are those of the variants of chess, with the general in the king's place.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from jurassic.record import TILE
from search.game.board import SIDE_NAMES, Size
from search.inputs.errors import InputError
from search.inputs.settings import Reader, boolean
from search.pieces.options import between, one_of
from search.pieces.regions import ANY, NOWHERE, Places, flipped, places, read_region, write_region

RESULTS, TIE_BREAKS = ("draws", "wins", "loses"), ("none", "white", "black", "pieces")
_SIDED: dict[str, Reader] = {"goal_zone": read_region, "goal_piece": str.upper}
_PREFIXES = ("white_", "black_")
KEYS: dict[str, Reader] = {
    **{prefix + key: reader for key, reader in _SIDED.items() for prefix in ("", *_PREFIXES)},
    **dict.fromkeys(("goal_blocked", "goal_safe", "goal_reply", "repeated_is_white"), boolean),
    **dict.fromkeys(("repetitions", "move_limit"), between(0, 1000)),
    "goal_count": between(1, 8),
    "repeated": one_of(*RESULTS),
    "tie_break": one_of(*TIE_BREAKS),
}


class Goals(NamedTuple):
    """The first two are by side. The defaults are the published game's."""

    goal_zone: tuple[Places, Places] = (NOWHERE, NOWHERE)
    goal_piece: tuple[str, str] = (ANY, ANY)
    goal_count: int = 1
    goal_blocked: bool = False
    goal_safe: bool = False
    goal_reply: bool = False
    repetitions: int = 3
    repeated: str = "draws"
    repeated_is_white: bool = False
    move_limit: int = 50
    tie_break: str = "none"

    @property
    def draws_as_usual(self) -> bool:
        first = self._fields.index("repetitions")
        return self[first:] == Goals()[first:]

    def colour_matters(self, size: Size) -> bool:
        """Whether the sides win in different ways, which the board does not show."""
        (white, black), (first, second) = self.goal_zone, self.goal_piece
        by_colour = self.goal_reply or self.repeated_is_white or self.tie_break in TIE_BREAKS[1:3]
        return by_colour or black != flipped(white, size) or first != second

    def options(self, size: Size) -> dict[str, object]:
        """All in which it differs from the published game."""
        (white, black), usual = self.goal_zone, Goals()._asdict()
        zones = [write_region(zone, size) for zone in (white, black, flipped(white, size))]
        sided = {"goal_zone": zones, "goal_piece": [*self.goal_piece, self.goal_piece[0]]}
        options: dict[str, object] = {}
        for key, value in self._asdict().items():
            if value != usual[key] and key in sided:
                first, second, mirrored = sided[key]
                both = {f"white_{key}": first, f"black_{key}": second}
                options |= {key: first} if second == mirrored else both
            elif value != usual[key]:
                options[key] = value
        return options

    def steps(self, side: int, size: Size) -> np.ndarray:
        """By square: a king's moves to a side's region. Infinite without one, or off the board."""
        steps = np.full(size.cells, np.inf)
        for square in size.squares:
            file, rank = size.place(square)
            ways = (max(abs(file - f), abs(rank - r)) for f, r in self.goal_zone[side])
            steps[square] = min(ways, default=np.inf)
        return steps

    def sentences(self, names: dict[str, str], size: Size) -> Iterator[str]:
        """For a player. `names` has each kind's, by its letter."""
        for name, zone, piece in zip(SIDE_NAMES, self.goal_zone, self.goal_piece, strict=True):
            runner = {ANY: "piece", TILE: "general", **names}[piece]
            runners = f"a {runner}" if self.goal_count == 1 else f"{self.goal_count} {runner}s"
            words = (w.replace(ANY, "rank ") for w in write_region(zone, size).split())
            safely = ", unattacked" * self.goal_safe
            if zone:
                yield f"{name} also wins by bringing {runners} to {', '.join(words)}{safely}."
        if self.goal_reply:
            yield "The other side then has one more move."
        if self.repeated != "draws" and self.repetitions:
            who = "White" if self.repeated_is_white else "the side to move"
            yield f"When a position has come {self.repetitions} times, {who} {self.repeated}."
        if self.tie_break != "none":
            who = (
                "the side with more pieces"
                if self.tie_break == "pieces"
                else self.tie_break.title()
            )
            yield f"What would be a draw is won by {who}."


def read_goals(values: dict[str, Any], letters: str, size: Size) -> Goals:
    """Take these keys out of a game's values."""
    given = {key: values.pop(key) for key in KEYS if key in values}
    zone, piece = given.pop("goal_zone", NOWHERE), given.pop("goal_piece", ANY)
    zones = given.pop("white_goal_zone", zone), given.pop("black_goal_zone", flipped(zone, size))
    if any(each and not each & places(size) for each in (zone, *zones)):
        raise InputError(f"goal_zone lies outside the board of {size.files}×{size.ranks}")
    white, black = (_runner(given.pop(f"{p}goal_piece", piece), letters) for p in _PREFIXES)
    if given.get("repetitions") == 1:
        raise InputError("repetitions must be 0, for no such ending, or at least 2")
    return Goals((zones[0] & places(size), zones[1] & places(size)), (white, black), **given)


def _runner(letter: str, letters: str) -> str:
    if letter in (ANY, TILE, *letters):
        return letter
    if letter == "K":
        return TILE
    raise InputError(f"goal_piece must be {TILE} for the general, {ANY}, or one of {letters}")
