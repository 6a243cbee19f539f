"""Which of a file's games a page holds."""

from __future__ import annotations

import heapq
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bench.formats.notation import NotationReader
from bench.formats.pgn import RESULTS, PgnGame, read_pgn
from bench.formats.stored import is_stored_run, stored_games
from bench.formats.text import line_error, read_lines
from bench.formats.variants import pgn_name
from bench.games import runs_a_file
from bench.tournament.records import GameRecord
from bench.viewer import pgn
from search.inputs.errors import InputError, quoted, unknown, within

if TYPE_CHECKING:
    from search.game.base import Game

log = logging.getLogger("rexlab")

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
MAX_PAGE_PLIES = 1_000_000
LISTED_RANGES = 12
_RANGE = re.compile(r"(\d{1,12})(?:(-)(\d{1,12})?)?")


class _Entry(NamedTuple):
    """A game before its moves are read, which is the slow part."""

    number: int
    players: tuple[str, str]
    result: str
    spec: str
    source: GameRecord | PgnGame


class Selected(NamedTuple):
    records: list[GameRecord]
    total: int
    sentence: str


@dataclass(frozen=True)
class Selection:
    """The first `limit` games, by index, that pass every filter."""

    index: str | None = None
    player: str | None = None
    result: str | None = None
    limit: int = DEFAULT_LIMIT

    def __post_init__(self) -> None:
        within("the limit", self.limit, 1, MAX_LIMIT)
        if self.result is not None and self.result not in RESULTS:
            raise unknown("result", self.result, dict.fromkeys(RESULTS.values()))

    def read(self, path: Path, spec: str | None = None) -> Selected:
        """`spec` replaces the game that the file names."""
        return self.read_with_sources(path, spec)[0]

    def read_with_sources(
        self, path: Path, spec: str | None = None
    ) -> tuple[Selected, list[GameRecord | PgnGame]]:
        """With each chosen game as the file holds it."""
        ranges = _read_ranges(self.index or "0-")
        total, matches, forfeits, names = 0, 0, 0, dict[str, None]()
        notation = NotationReader(path)

        def matching() -> Iterator[_Entry]:
            nonlocal total, matches, forfeits
            for entry in _entries(path):
                total += 1
                names.update(dict.fromkeys(entry.players if len(names) < 20 else ()))
                if not (any(entry.number in span for span in ranges) and self._admits(entry)):
                    continue
                if isinstance(entry.source, PgnGame) and entry.source.unplayed:
                    cause = f"game {entry.number} was forfeited before any move, and is left out"
                    notation.warn(entry.source.line, cause)
                    forfeits += 1
                else:
                    matches += 1
                    yield entry

        held = heapq.nsmallest(self.limit, matching(), key=lambda entry: entry.number)
        if not total:
            raise InputError(f"{path} holds no game")
        if forfeits and not held:
            raise InputError(f"{path}: the chosen games were forfeited, and have no move to show")
        if not held:
            hint = f". Players include: {', '.join(map(quoted, names))}" if self.player else ""
            raise InputError(f"none of the {total:,} games in {path} has {self._wanted()}{hint}")
        if any(plies > MAX_PAGE_PLIES for plies in accumulate(map(_plies, held))):
            raise InputError(
                f"{path}: a page holds at most {MAX_PAGE_PLIES:,} plies: lower the --limit"
            )
        records = [_record(notation, entry, spec) for entry in held]
        sentence = self._sentence(records, matches, total)
        return Selected(records, total, sentence), [entry.source for entry in held]

    def _admits(self, entry: _Entry) -> bool:
        has_result = self.result is None or RESULTS[self.result] == entry.result
        return has_result and (self.player is None or self.player in entry.players)

    def _wanted(self) -> str:
        filters = {"index": self.index, "player": self.player, "result": self.result}
        return " and ".join(f"{name} {text}" for name, text in filters.items() if text is not None)

    def _sentence(self, records: Sequence[GameRecord], matches: int, total: int) -> str:
        if len(records) == total:
            return (
                f"This page holds all {total:,} games."
                if total > 1
                else "This page holds one game."
            )
        which = "those" if len(records) == matches else f"the first of the {matches:,}"
        chosen = f", which are {which} with {self._wanted()}" if self._wanted() else ""
        indices = _write_ranges([record.index for record in records])
        return f"This page holds {len(records):,} of {total:,} games{chosen}: index {indices}."


def each_game(path: Path, game: Game) -> Iterator[GameRecord]:
    """A file's games, read by these rules. Those of other variants are skipped, with a note.

    A game that PGN has no name for is often stored as chess, so it takes any whose moves fit.
    """
    notation, skipped, name = NotationReader(path), Counter[str](), pgn_name(game.spec)
    try:
        for entry in _entries(path):
            if entry.spec == game.spec or (name and pgn_name(entry.spec) == name):
                yield _record(notation, entry, game.spec)
            elif not name and (record := _fitting(notation, entry, game)):
                yield record
            else:
                skipped[entry.spec] += 1
    finally:
        if count := skipped.total():
            kinds = ", ".join(quoted(spec) for spec, _ in skipped.most_common(3))
            games = f"{count:,} game{'s' * (count > 1)}"
            log.warning("Skipped %s of other variants in %s: %s.", games, path, kinds)


def _fitting(notation: NotationReader, entry: _Entry, game: Game) -> GameRecord | None:
    with suppress(InputError):
        record = _record(notation, entry, game.spec)
        reduce(lambda at, move: at.play_on().play(move), record.moves, game.parse(record.start))
        return record
    return None


def _entries(path: Path) -> Iterator[_Entry]:
    if is_stored_run(path):
        for record in stored_games(path):
            sides = record.white, record.black
            yield _Entry(record.index, sides, record.result, record.game, record)
    else:
        for index, game in enumerate(read_pgn(path, read_lines(path))):
            yield _Entry(index, game.players, game.result or pgn.UNFINISHED, game.spec, game)


def _plies(entry: _Entry) -> int:
    return len(entry.source.words() if isinstance(entry.source, PgnGame) else entry.source.moves)


def _record(notation: NotationReader, entry: _Entry, spec: str | None) -> GameRecord:
    path, source = notation.path, entry.source
    # Making such a game runs the file, which a stranger's PGN must not bring about.
    if spec is None and runs_a_file(entry.spec):
        cause = f"the game {quoted(entry.spec)} runs a Python file: give it as --game to allow that"
        if isinstance(source, PgnGame):
            raise line_error(path, source.line, cause)
        raise InputError(f"{path}: {cause}")
    if isinstance(source, PgnGame):
        return pgn.to_record(notation, source, entry.number, spec or entry.spec)
    return replace(source, game=spec or entry.spec)


def _read_ranges(text: str) -> list[range]:
    ranges = []
    for word in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").split() or [""]:
        if not (found := _RANGE.fullmatch(word)):
            raise InputError(f"the index {quoted(text)} is not a list such as 7,20-29,500-")
        first, dash, last = found.groups()
        ranges.append(range(int(first), int(last or (10**12 if dash else first)) + 1))
    return ranges


def _write_ranges(indices: Sequence[int]) -> str:
    runs = [list(run) for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0])]
    words = [f"{run[0][1]}" + f"–{run[-1][1]}" * (len(run) > 1) for run in runs]
    if len(words) > LISTED_RANGES:
        words[LISTED_RANGES - 1 : -1] = ["…"]
    return ", ".join(words)
