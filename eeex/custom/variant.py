"""The rules of a game on the base `chess`, as values. Chess is the defaults."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from eeex.notation import fen
from search.game.board import FULL, Size
from search.inputs.errors import InputError
from search.inputs.settings import boolean
from search.pieces.betza import Moves, read_betza
from search.pieces.options import changed_fields, check_kinds, letters, read_options

SHUFFLES = 960
PROMOTIONS = "QRBN"


class ChessPiece(NamedTuple):
    name: str
    moves: str


# The pawn's entry is for its attacks and its worth. Its moves have their own code.
_USUAL = {
    letter: ChessPiece(name, moves)
    for letter, name, moves in zip(fen.LETTERS, fen.NAMES, ("fmWfcF", *"NBRQK"), strict=True)
}


def _usual(letter: str) -> ChessPiece:
    return _USUAL.get(letter, ChessPiece(letter, "?"))  # an added piece must give its moves


@dataclass(frozen=True)
class Variant:
    letters: str
    pieces: tuple[ChessPiece, ...]
    """By kind, as `letters` is."""
    size: Size = FULL
    start: str = fen.START
    """A FEN, or `960` perhaps with a number."""
    promotions: str = PROMOTIONS
    double_step: bool = True

    @cached_property
    def moves(self) -> tuple[Moves, ...]:
        return tuple(read_betza(piece.moves) for piece in self.pieces)

    @cached_property
    def fairy_kinds(self) -> list[int]:
        """Those that were added, or whose moves were changed."""
        usual = [read_betza(piece.moves) for piece in _USUAL.values()]
        return [kind for kind, moves in enumerate(self.moves) if [moves] != usual[kind : kind + 1]]

    @property
    def is_960(self) -> bool:
        return self.start.split("/")[0] == str(SHUFFLES)

    def options(self, names: bool = True) -> dict[str, object]:
        """All in which it differs from chess."""
        options: dict[str, object] = {"start": self.start} if self.start != fen.START else {}
        options |= {key: extent for key, extent in self.size._asdict().items() if extent != 8}
        options |= {"promotions": self.promotions} if self.promotions != PROMOTIONS else {}
        options |= {} if self.double_step else {"double_step": False}
        for letter, piece in zip(self.letters, self.pieces, strict=True):
            usual = _usual(letter)
            shown = piece if names else piece._replace(name=usual.name)
            options |= changed_fields(letter, shown, usual)
        return options


def read_variant(options: Mapping[str, str]) -> tuple[Variant, str | None]:
    """The rules, and the game's name. The game itself checks its start."""
    keys = {"start": _start, "promotions": letters, "double_step": boolean}
    values, changes = read_options("chess", options, keys, {})
    kinds, name = check_kinds(fen.LETTERS, changes), values.pop("name", None)
    for letter in "KP":
        if "moves" in changes.get(letter, {}):
            raise InputError(f"pieces.{letter}.moves: the king and the pawn keep their moves")
    pieces = tuple(_usual(letter)._replace(**changes.get(letter, {})) for letter in kinds)
    size = Size(values.pop("files", 8), values.pop("ranks", 8))
    variant = Variant(kinds, pieces, size, **values)
    if size != FULL and (variant.is_960 or "start" not in values):
        raise InputError(f"start: a board of {size.files}×{size.ranks} needs a FEN of that size")
    officers = [letter for letter in kinds if letter not in "KP"]
    chosen = variant.promotions
    if not chosen or not set(chosen) <= set(officers) or len(set(chosen)) < len(chosen):
        raise InputError(f"promotions: expected some of {''.join(officers)}, each at most once")
    return variant, name


def shuffled_start(number: int) -> str:
    """The Chess960 position with a standard number, from 0 to 959."""
    rank = [""] * 8
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    rank[2 * light + 1] = rank[2 * dark] = "B"
    pairs = [(first, second) for first in range(5) for second in range(first + 1, 5)]
    others = list("RKR")
    for place in pairs[knights]:
        others.insert(place, "N")
    others.insert(queen, "Q")
    white = "".join(letter or others.pop(0) for letter in rank)
    return f"{white.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1"


def _start(text: str) -> str:
    text = " ".join(text.split())
    if numbered := re.fullmatch(rf"{SHUFFLES}/(.*)", text):
        if not (re.fullmatch("[0-9]{1,3}", numbered[1]) and int(numbered[1]) < SHUFFLES):
            raise ValueError(f"Chess960's positions are numbered from 0 to {SHUFFLES - 1}")
        return f"{SHUFFLES}/{int(numbered[1])}"
    return text
