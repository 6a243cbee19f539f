"""Positions and moves as files write them, read by a game's own rules."""

from __future__ import annotations

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

from bench.formats.text import line_error
from bench.games import make_game
from search.display.presenter import presenter_of
from search.game.board import SQUARE_PATTERN
from search.inputs.errors import InputError, quoted

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

log = logging.getLogger("rexlab")

PASS = "0000"
NULL_MOVES = frozenset((PASS, "--", "Z0", "@@@@"))
MAX_WARNINGS = 5
_OPCODE = re.compile(r"[A-Za-z]\w+")
_EN_PASSANT = re.compile(f"-|{SQUARE_PATTERN}")


class NotationReader:
    """Reads for one file, and names that file and the line in each error and warning."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._warnings = 0

    def position(self, game: Game, line: int, text: str) -> State:
        text, warnings = game.mend(split_line(text)[0] or text)
        try:
            state = game.parse(text)
        except InputError as error:
            raise line_error(self.path, line, error) from None
        for warning in warnings:
            self.warn(line, warning)
        return state

    def move(self, state: State, line: int, word: str) -> str:
        """A legal move, as the game spells it."""
        try:
            return presenter_of(state.game).read(state, PASS if word in NULL_MOVES else word)
        except InputError:
            cause = f"illegal move {quoted(word)} in {state.position}"
            if state.outcome:
                cause = f"cannot play {quoted(word)}: the game is over, {state.outcome}"
            raise line_error(self.path, line, cause) from None

    def warn(self, line: int, cause: str) -> None:
        self._warnings += 1
        if self._warnings <= MAX_WARNINGS:
            log.warning("%s, line %d: %s.", self.path, line, cause)
        elif self._warnings == MAX_WARNINGS + 1:
            log.warning("%s: further warnings are not shown.", self.path)


def with_passing(game: Game) -> Game:
    """The game in which a null move can be played, or the same game if there is none."""
    try:
        return make_game(f"{game.spec}+pass")
    except InputError:  # it may pass already, or its rules forbid that
        return game


def split_line(text: str) -> tuple[str | None, list[str]]:
    """A line's position, if it has one, and its moves. EPD's operations are dropped."""
    words = re.split(r";|\s#", text.strip('"'), maxsplit=1)[0].rstrip(",").split()
    while words and words[0].lower() in ("position", "fen", "startpos", "moves"):
        del words[0]
    if len(words) < 2 or words[1].lower() not in ("w", "b"):
        is_position = bool(words) and any(mark in words[0] for mark in "/*")
        return (" ".join(words), []) if is_position else (None, words)
    end = next((i for i in range(4, len(words)) if _OPCODE.fullmatch(words[i])), len(words))
    fields, rest = words[:end], words[end:]
    if len(fields) == 4 and _EN_PASSANT.fullmatch(fields[3]):
        counters = dict(re.findall(r"\b(hmvc|fmvn)\s+(\d+)", re.sub(r'"[^"]*"', "", text)))
        fields += [counters.get("hmvc", "0"), counters.get("fmvn", "1")]
    return " ".join(fields), rest[1:] if rest[:1] == ["moves"] else []
