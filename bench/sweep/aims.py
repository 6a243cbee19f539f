"""What a designer wants of a game's measures, and how a row stands toward that."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from search.inputs.errors import InputError, quoted, unknown

SHARES = ("white_score", "draw_rate", "deal_share")
WIDENING = 1.3  # a row is looked at several times, so it is given up only by a 99% interval
_NUMBER = r"([-+]?(?:\d+(?:\.\d+)?|\.\d+)%?)"
_AIM = re.compile(rf"(\w+)(?:([<>]=?){_NUMBER}|={_NUMBER}\.\.{_NUMBER})")

Row = Mapping[str, Any]


class Aim(NamedTuple):
    """A measure that should lie from `low` to `high`."""

    key: str
    low: float
    high: float

    def _measured(self, row: Row) -> tuple[float, float, float] | None:
        if row[self.key] is None:  # where there is no deal, it decides nothing
            return (0, 0, 0) if self.key == "deal_share" else None
        return row[self.key], row[f"{self.key}_low"], row[f"{self.key}_high"]

    def is_met(self, row: Row) -> bool:
        found = self._measured(row)
        return found is not None and self.low <= found[0] <= self.high

    def is_hopeless(self, row: Row) -> bool:
        if (found := self._measured(row)) is None:
            return True
        # Elo's intervals are lopsided, and those of the score behind it are not.
        scale = _score if self.key.endswith("elo") else float
        value, *ends = map(scale, found)
        low, high = (value + WIDENING * (end - value) for end in ends)
        return row[self.key] is not None and (low > scale(self.high) or high < scale(self.low))

    def room(self, row: Row) -> float:
        """How far inside the aim the measure lies, in widths of its interval."""
        value, low, high = self._measured(row) or (math.nan,) * 3
        return min(value - self.low, self.high - value) / max(high - low, 1e-9)


def _score(elo: float) -> float:
    return (1 + math.tanh(elo * math.log(10) / 800)) / 2


def read_aims(text: str, keys: Sequence[str]) -> list[Aim]:
    """From text such as `draw_rate<0.35,white_score=0.45..0.55`."""
    return [_aim("".join(part.lower().split()), keys) for part in text.split(",")]


def _aim(text: str, keys: Sequence[str]) -> Aim:
    if not (found := _AIM.fullmatch(text)):
        raise InputError(
            f"{quoted(text)} is not an aim such as draw_rate<0.35 or white_score=0.45..0.55"
        )
    key, sign, *parts = found.groups()
    if key not in keys:
        raise unknown("measure", key, keys)
    ends = [float(part.rstrip("%")) / (100 if "%" in part else 1) for part in parts if part]
    if key in SHARES and not all(0 <= end <= 1 for end in ends):
        raise InputError(f"{quoted(text)}: {key} is a share from 0 to 1, such as 0.35 or 35%")
    if sign:
        beyond = math.inf if ">" in sign else -math.inf
        ends = sorted([ends[0] if "=" in sign else math.nextafter(ends[0], beyond), beyond])
    if ends[0] > ends[1]:
        raise InputError(f"{quoted(text)}: the lower end of a range comes first")
    return Aim(key, *ends)
