"""Reading what a UCI engine prints: its options, and its `info` lines."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import takewhile

from search.bots.base import WIN_SCORE
from search.inputs.errors import InputError, quoted, unknown, within

MAX_CENTIPAWNS = WIN_SCORE - 1001
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(\w+)(.*)")
_WHOLE_PART = re.compile(r"[-+]?\d{1,18}(?!\d)")
_BOUNDS = frozenset(("lowerbound", "upperbound"))
_NUMBERS = frozenset(("depth", "nodes", "multipv", "cp", "mate"))
# The protocol's other fields, and `wdl`. Each ends the list of moves before it.
_FIELDS = _BOUNDS | _NUMBERS | {
    "seldepth", "time", "pv", "score", "currmove", "currmovenumber", "hashfull", "nps", "tbhits",
    "sbhits", "cpuload", "refutation", "currline", "wdl",
}  # fmt: skip


@dataclass(frozen=True)
class Option:
    name: str
    kind: str
    default: str = ""
    low: int | None = None
    high: int | None = None
    choices: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> Option | None:
        if not (match := _OPTION.match(line)):
            return None
        parts = re.split(r"\s(default|min|max|var)(?=\s|$)", match[3])
        fields = [(key, value.strip()) for key, value in zip(parts[1::2], parts[2::2], strict=True)]
        last = dict(fields)
        low, high = _whole(last.get("min", "")), _whole(last.get("max", ""))
        choices = tuple(value for key, value in fields if key == "var")
        return cls(match[1], match[2], last.get("default", ""), low, high, choices)

    def command(self, value: str) -> str:
        """The line that sets this option. Engines pass over a bad value in silence: we do not."""
        if self.kind == "button":
            return f"setoption name {self.name}"
        if self.kind == "spin":
            if (number := _whole(value)) is None:
                raise InputError(f"option {self.name} takes a whole number, not {quoted(value)}")
            if self.low is not None and self.high is not None:
                within(f"option {self.name}", number, self.low, self.high)
        elif choices := ("true", "false") if self.kind == "check" else self.choices:
            spellings = {choice.lower(): choice for choice in choices}
            if value.lower() not in spellings:
                raise unknown(f"{self.name} value", value, choices)
            value = spellings[value.lower()]
        return f"setoption name {self.name} value {value}"


@dataclass
class Report:
    """An engine's last exact score for its best line, with the depth and moves of that score.

    A bound comes from a depth that is not finished, so it only adds to the nodes.
    """

    score: int | None = None
    depth: int | None = None
    nodes: int | None = None
    pv: str = ""
    _searching: int | None = None
    """The depth that was last announced, for engines that give the score on a later line."""

    def read(self, line: str) -> None:
        fields = _fields(line)
        numbers = {
            key: int(number[0])
            for key in _NUMBERS & fields.keys()
            if (number := _WHOLE_PART.match(" ".join(fields[key])))
        }
        self.nodes = numbers.get("nodes", self.nodes)
        if numbers.get("multipv", 1) > 1:
            return
        self._searching = numbers.get("depth", self._searching)
        if _BOUNDS & fields.keys():
            return
        score = _score(numbers)
        if score is not None or self.score is None:
            self.score, self.depth = score, self._searching
        self.pv = " ".join(fields.get("pv", ())) or self.pv


def _fields(line: str) -> dict[str, list[str]]:
    """The words after each field's name. Fields come in any order, but `string` ends the line."""
    fields: dict[str, list[str]] = {}
    words: list[str] = []
    for word in takewhile("string".__ne__, line.split()):
        if word in _FIELDS:
            words = fields[word] = []
        else:
            words.append(word)
    return fields


def _score(numbers: dict[str, int]) -> int | None:
    if "mate" in numbers:
        moves = max(-499, min(numbers["mate"], 499))
        return WIN_SCORE - (2 * moves - 1) if moves > 0 else -WIN_SCORE - 2 * moves
    if "cp" in numbers:
        return max(-MAX_CENTIPAWNS, min(numbers["cp"], MAX_CENTIPAWNS))
    return None


def _whole(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[-+]?\d{1,18}", text) else None
