"""Opening books: PGN, or one opening a line in EPD, FEN or the game's own notation."""

from __future__ import annotations

import heapq
import logging
import os
import random
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from bench.formats.notation import NULL_MOVES, PASS, NotationReader, split_line, with_passing
from bench.formats.opening import Opening
from bench.formats.pgn import PgnGame, read_pgn
from bench.formats.text import COMMENTS, Lines, line_error, read_lines, require_file
from search.inputs.errors import InputError

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

log = logging.getLogger("rexlab")

ALWAYS_CHECKED = 2000
"""A book up to this size is checked whole, however few of its openings are played."""
_PGN = re.compile(r"[\[{]|1\s*\.(\s|\w|\.|$)|1\s+\w")


def read_book(
    name: str | os.PathLike[str],
    game: Game,
    count: int,
    shuffle: bool = False,
    seed: int = 0,
    plies: int | None = None,
) -> list[Opening]:
    """The first `count` openings, each cut to `plies`. A larger count only adds to the list."""
    path = require_file(name)
    entries = _entries(path)
    wanted = max(count, ALWAYS_CHECKED)
    if shuffle:
        draw = random.Random(seed).random
        chosen = heapq.nsmallest(wanted, entries, key=lambda _: draw())
    else:
        chosen = list(islice(entries, wanted))
        for _ in entries:  # a damaged end is reported too
            pass
    if not chosen:
        raise InputError(f"{path} holds no opening")
    if len(chosen) == wanted:
        log.info("Checking %s openings of %s, among them all that are played.", f"{wanted:,}", path)
    reader = _Reader(path, game, seed, plies)
    return [reader.opening(entry) for entry in chosen][:count]


def _entries(path: Path) -> Iterator[PgnGame | tuple[int, str]]:
    lines = read_lines(path)
    for first in lines:
        if first[1] and not first[1].startswith(COMMENTS):
            rest: Lines = chain([first], lines)
            if _PGN.match(first[1]):
                yield from read_pgn(path, rest)
            else:
                yield from (item for item in rest if item[1] and not item[1].startswith(COMMENTS))


class _Reader:
    """Turns an entry into an opening that is legal, canonical and not over."""

    def __init__(self, path: Path, game: Game, seed: int, plies: int | None) -> None:
        self.path, self.game, self.plies = path, game, plies
        self.usual_start = game.start_position(seed)
        self.notation = NotationReader(path)

    def opening(self, entry: PgnGame | tuple[int, str]) -> Opening:
        if isinstance(entry, PgnGame):
            line, moves = entry.fen_line or entry.line, entry.moves()
            position = entry.tags.get("fen")
        else:
            line, text = entry
            position, words = split_line(text)
            moves = [(line, word) for word in words]
        moves = moves[: self.plies]
        start = state = self.notation.position(self.game, line, position or self.usual_start)
        played: list[str] = []
        for line, word in moves:
            if word in NULL_MOVES and PASS not in state.moves:
                # A stored game cannot hold a null move, so the opening starts after it.
                start = state = self._after_null_move(state, line, word)
                played = []
            else:
                played.append(self.notation.move(state, line, word))
                state = state.play(played[-1])
        if state.outcome:
            hint = ": remove it, or cut it with --opening-plies" if moves else ": remove it"
            cause = f"this opening is already over, {state.outcome}{hint}"
            raise line_error(self.path, line, cause)
        return Opening(start.position, tuple(played))

    def _after_null_move(self, state: State, line: int, word: str) -> State:
        passing = with_passing(self.game).parse(state.position)
        passed = passing.play(self.notation.move(passing, line, word))
        return self.notation.position(self.game, line, passed.position)
