"""The terminal: questions, answers and the drawn board."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import IO, TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from bench.terminal.printable import printable
from search.game.board import FILE_LETTERS, SIDE_NAMES, Size

if TYPE_CHECKING:
    from search.display.presenter import Scene
    from search.game.base import Piece

# These survive being rounded to 256 colours. Letter case tells the sides apart without any.
SQUARES = ("#8787af", "#afafd7")
TOUCHED = "#d7d75f"
PIECES = ("bold #000000 on #ffffff", "bold #ffffff on #1c1c1c")


class Screen:
    """Reads standard input. The end of the input is an EOFError."""

    def __init__(self, file: IO[str] | None = None) -> None:
        self.console = Console(file=file, markup=False, highlight=False, emoji=False)
        self._edits = file is None and sys.stdin.isatty() and sys.stdout.isatty()
        if self._edits:
            with suppress(ImportError):
                import_module("readline")  # gives `input` its history and cursor keys

    def say(self, text: str, style: str = "") -> None:
        self.console.print(self._writable(text), style=style)

    def say_unbroken(self, text: str) -> None:
        """For what is to be copied, or is laid out already."""
        self.console.print(self._writable(text), soft_wrap=True)

    def show(self, groups: Mapping[str, Sequence[Piece]]) -> None:
        for title, pieces in groups.items():
            counted = (f"{n} {piece.name} ({piece.letter})" for piece, n in Counter(pieces).items())
            self.say(f"{title}: {', '.join(counted) or 'nothing'}.")

    def read(self, prompt: str) -> str:
        if self._edits:
            return input(prompt).strip()
        self.console.print(prompt, end="", soft_wrap=True)
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        if not sys.stdin.isatty():
            self.say_unbroken(line.strip())
        return line.strip().lstrip("\ufeff")

    def ask(self, question: str, answers: Sequence[str]) -> str:
        """The start of an answer will do, and `quit` is the end of the input."""
        while True:
            reply = self.read(f"{question} [{'/'.join(answers)}] ").lower().strip("!.")
            fitting = [answer for answer in answers if reply and answer.lower().startswith(reply)]
            if len(fitting) == 1:
                return fitting[0]
            if reply in ("quit", "exit"):
                raise EOFError
            self.say(f"Answer with one of: {', '.join(answers)}.")

    def board(
        self, scene: Scene, size: Size, labels: Sequence[str], touched: Sequence[int], flip: bool
    ) -> None:
        """An empty square shows its label, in a game whose moves are written with labels."""
        step, plain = -1 if flip else 1, self.console.no_color or not self.console.color_system
        lines = [Text()]
        for rank in range(size.ranks)[::-step]:
            lines.append(Text(f"{rank + 1:>2} "))
            for square in range(size.square(0, rank), size.square(size.files, rank))[::step]:
                colour = TOUCHED if square in touched else SQUARES[(square + rank) % 2]
                ground = f"#3a3a3a on {colour}"
                if piece := scene.pieces.get(square):
                    letter = piece.letter.lower() if piece.side else piece.letter
                    middle = (
                        f"{letter:^3}" if len(letter) == 1 else f"{letter:>3}",
                        PIECES[piece.side],
                    )
                else:
                    middle = f"{labels[square] if labels else '.' * plain:^3}", ground
                lines[-1] += Text.assemble((" ", ground), middle, (" ", ground))
            lines[-1].append(f" {rank + 1}")
        files = FILE_LETTERS[: size.files][::step]
        lines.append(Text("   " + "".join(f"{file:^5}" for file in files)))
        self.console.print(Text("\n").join(lines), soft_wrap=True)
        for side, name in enumerate(SIDE_NAMES):
            if held := [piece.letter for piece in scene.held if piece.side == side]:
                self.say(f"{name} holds {' '.join(held)}")
        for note in scene.notes:
            self.say(note)

    def _writable(self, text: str) -> str:
        encoding = self.console.encoding
        return printable(text).encode(encoding, "replace").decode(encoding)
