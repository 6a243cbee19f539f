"""A FEN's fields, as far as they are the same for any pieces on any board."""

import re
from collections.abc import Callable, Collection, Container
from typing import Protocol, TypeVar

from eeex.mutators.mutator import Mutator
from search.game.board import SQUARES
from search.inputs.errors import InputError, quoted

Board = TypeVar("Board")


class Counted(Protocol):
    @property
    def counter(self) -> tuple[int, int]: ...
    @property
    def clock(self) -> int: ...
    @property
    def number(self) -> int: ...


def split_fen(text: str) -> list[str]:
    fields = text.split()
    if len(fields) < 4:
        raise InputError(f"a FEN has 4 to 6 fields, and {quoted(text)} has {len(fields)}")
    return fields


def read_passant(text: str, occupied: Container[int]) -> int | None:
    square = SQUARES.get(text.lower())
    if text != "-" and (square is None or square in occupied):
        raise InputError(f"the en passant square {quoted(text)} is not an empty square")
    return square


def was_double_step(
    crossed: int,
    moved: int,
    pawns: Collection[int],
    occupied: Container[int],
    rules: Mutator,
) -> bool:
    """Whether one of the pawns of the side that has `moved` can just have crossed a square."""
    step = 8 - 16 * moved
    left = crossed - step
    rank = 8 - left // 8 if moved else left // 8 + 1
    return crossed + step in pawns and left not in occupied and rank in rules.double_step_ranks


def mend(
    text: str,
    read: Callable[[str], Board],
    held: Callable[[Board, str], str | None],
    crossed: Callable[[Board, int], bool],
) -> tuple[str, tuple[str, ...]]:
    """A FEN without what cannot be, and a warning for each. Other faults are left for the reader.

    `held` gives a castling right as it is to be written, if it can be held.
    """
    fields = text.lstrip("\ufeff").split()
    ranks, side, rights, passant, *counters = fields + ["-"] * (4 - len(fields))
    try:
        board = read(f"{ranks} {side} - -")
    except InputError:
        return text, ()
    warnings = []
    if re.fullmatch("[-A-HKQa-hkq]+", rights):
        meant = {letter: held(board, letter) for letter in rights if letter != "-"}
        rights = "".join(sorted(set(filter(None, meant.values())))) or "-"
        warnings += [
            f"the castling right {letter} is dropped: its king and rook are not at home"
            for letter, right in meant.items()
            if not right
        ]
    if (square := SQUARES.get(passant.lower())) is not None and not crossed(board, square):
        warnings.append(
            f"the en passant square {passant} is dropped: no double step has just crossed it"
        )
        passant = "-"
    return " ".join([ranks, side, rights, passant, *counters]), tuple(warnings)


def take_counter(fields: list[str], start: int) -> tuple[int, int]:
    """Remove a mutator's counter from the fields, if it is there.

    `1+3` at the front is what is left to count. Lichess writes what was counted, `+2+0`, last.
    """
    counts_up = bool(fields) and fields[-1].startswith("+")
    if not (start and fields and (counts_up or "+" in fields[0])):
        return start, start
    text = fields.pop(-1 if counts_up else 0)
    first, _, second = text.removeprefix("+" * counts_up).partition("+")
    allowed = [str(value) for value in range(start + 1)]
    if first not in allowed or second not in allowed:
        raise InputError(f"the counter {quoted(text)} is not two numbers up to {start}+{start}")
    return (start - int(first), start - int(second)) if counts_up else (int(first), int(second))


def write_counters(setup: Counted, counted: bool) -> str:
    counter = f"{setup.counter[0]}+{setup.counter[1]} " if counted else ""
    return f"{counter}{setup.clock} {setup.number}"
