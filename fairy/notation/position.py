"""A position between its text and its record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fairy.record import MARK_SHIFT
from fairy.variant import Variant
from fairy.ways import routes_of
from search.game.base import Packed
from search.game.board import Size
from search.kernel.bits import bits_of, squares_of


class Token(NamedTuple):
    """A piece on the board. Its letters are uppercase."""

    side: int
    letter: str
    was: str = ""
    """What it was promoted from, or its own letter if it was a pawn that chose this kind."""

    @property
    def is_turned(self) -> bool:
        return self.was not in ("", self.letter)


WALL = Token(0, "*")


@dataclass(frozen=True)
class Position:
    board: Mapping[int, Token]
    side: int
    hand: str = ""
    """Both hands, with Black's pieces in lowercase."""
    rights: Mapping[int, int] = field(default_factory=dict)
    """The square of each piece that may be castled with, and that of its king."""
    gates: frozenset[int] = frozenset()
    passant: tuple[int, ...] = ()
    counter: tuple[int, int] = (0, 0)
    counting: tuple[int, int] = (0, 0)
    """Makruk's limit, and the plies counted."""
    clock: int = 0
    number: int = 1

    def find(self, side: int, letter: str) -> list[int]:
        return sorted(square for square, token in self.board.items() if token[:2] == (side, letter))

    def held(self, side: int, letter: str) -> int:
        return self.hand.count(letter.lower() if side else letter) if letter else 0

    def passer(self, size: Size) -> int | None:
        """The square of the piece that can be taken en passant: on those squares, or beyond."""
        if not self.passant:
            return None
        step = size.step if self.side else -size.step
        marked = [square for square in self.passant if square in self.board]
        last = (max if self.side else min)(marked or self.passant)
        return (
            last
            if marked
            else next((s for s in (last + step, last + 2 * step) if s in self.board), None)
        )


def attacks_king(position: Position, variant: Variant, side: int) -> bool:
    """Whether a side attacks the other's royal king, mutators aside. This compiles nothing."""
    kings, board = position.find(1 - side, variant.king), position.board
    occupied = sum(1 << square for square in board)
    for letter, piece in variant.by_letter.items() if kings else ():
        squares = position.find(side, letter)
        shunned = [s for s in board if piece.shuns_own_kind and board[s].letter == letter]
        for square in squares:
            for route in routes_of(variant, side, letter)[square]:
                reaches = route.end in kings and route.captures and route.is_open(occupied)
                if reaches and not any(route.path >> other & 1 for other in shunned):
                    return True
    return False


def pack(position: Position, dtype: np.dtype, variant: Variant, table: np.ndarray) -> Packed:
    packed, men = np.zeros(1, dtype), {s: t for s, t in position.board.items() if t != WALL}
    packed["colour"] = variant.boards([bits_of(s for s in men if men[s].side == n) for n in (0, 1)])
    kinds = [bits_of(s for s in men if men[s].letter == letter) for letter in variant.letters]
    packed["kind"][0, : len(kinds)] = variant.boards(kinds)
    for kind, letter in enumerate(variant.letters):
        packed["hand"][0, :, kind] = [position.held(side, letter) for side in (0, 1)]
    packed["on"][0, list(men)] = [
        variant.kind(token.letter) | variant.kind(token.was) + 1 << MARK_SHIFT
        for token in men.values()
    ]
    for king in position.rights.values():
        packed["king_homes"][0, men[king].side] = king
    marked = position.board.keys() - men.keys(), position.rights, position.gates, position.passant
    boards = variant.boards(list(map(bits_of, marked)))
    packed["walls"], packed["rights"], packed["gates"], packed["passant"] = boards
    for name in ("side", "counter", "clock", "number"):
        packed[name] = getattr(position, name)
    packed["count_limit"], packed["count_ply"] = position.counting
    packed["passer"], packed["table"] = position.passer(variant.size) or 0, table.ctypes.data
    return packed


def unpack(packed: Packed, variant: Variant) -> Position:
    record = dict(zip(packed.dtype.names or (), packed.item(), strict=True))
    tokens, homes, letters = record["on"].tolist(), record["king_homes"].tolist(), variant.letters
    marks = ("", *letters)
    board = {
        square: Token(side, letters[tokens[square] & 15], marks[tokens[square] >> MARK_SHIFT])
        for side, squares in enumerate(record["colour"].tolist())
        for square in squares_of(squares)
    }
    hand = "".join(
        (letter.lower() if side else letter) * count
        for side, counts in enumerate(record["hand"].tolist() if variant.has_hands else ())
        for letter, count in zip(letters, counts, strict=False)
    )
    first, second = record["counter"].tolist()
    return Position(
        board | dict.fromkeys(squares_of(record["walls"]), WALL),
        record["side"],
        hand,
        rights={square: homes[board[square].side] for square in squares_of(record["rights"])},
        gates=frozenset(squares_of(record["gates"])),
        passant=tuple(squares_of(record["passant"])),
        counter=(first, second),
        counting=(record["count_limit"], record["count_ply"]),
        clock=record["clock"],
        number=record["number"],
    )
