"""The value of one position, and the best play from it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from search.game import turn
from search.game.base import Packed
from search.game.codes import IDENTITY, LOSS, MAX_MOVES, NO_MOVE, VERDICT, WIN
from search.solver import values
from search.solver.index import find, place
from search.solver.material import Material
from search.solver.tablebase import Tablebase

TABLES_IN_MEMORY = 12


@dataclass(frozen=True)
class Answer:
    """A position's value for the side to move: "win", "draw" or "loss"."""

    position: str
    value: str
    win_in: int | None
    """Plies to the end of the game, negative for a loss and None for a draw."""
    best: str | None
    """A fastest win, a slowest loss or a move that draws. None once the game is over."""
    pv: tuple[str, ...]
    """Best play to the end of the game. For a draw, the best move alone."""


class Prober:
    def __init__(self, tablebase: Tablebase) -> None:
        self._endings = tablebase.endings
        self.table = lru_cache(TABLES_IN_MEMORY)(tablebase.table)
        self._job = self._endings.new_job(Material((), 0))

    def position(self, material: Material, placement: int) -> Packed:
        packed = np.empty_like(self._endings.empty)
        place(self._endings.new_job(material), self._endings.empty, packed, placement)
        return packed

    def value(self, packed: Packed) -> int:
        return self._value(*_after(packed, NO_MOVE))

    def answer(self, packed: Packed) -> Answer:
        game, line = self._endings.game, list[str]()
        position = game.write_position(packed)
        packed, ending = _after(packed, NO_MOVE)
        value = self._value(packed, ending)
        while not ending and (value != values.DRAWN or not line):
            move, _ = self._best(packed)
            line.append(game.write_move(packed, move))
            packed, ending = _after(packed, move)
        best = line[0] if line else None
        return Answer(position, values.verdict(value), values.plies(value), best, tuple(line))

    def _value(self, packed: Packed, ending: int) -> int:
        if ending:
            return {WIN: values.WON, LOSS: values.LOST}.get(ending & VERDICT, values.DRAWN)
        code, lasting, placement, pending = find(self._job, packed)
        material = Material.of(code, lasting)
        value = values.NO_POSITION if pending else self.table(material).value(placement)
        return value or self._best(packed)[1]

    def _best(self, packed: Packed) -> tuple[int, int]:
        """The best move and its value."""
        moves = np.empty(MAX_MOVES, np.int32)
        count = turn.list_moves(packed, moves, True) or turn.list_moves(packed, moves, False)
        options = [(move, *_after(packed, move)) for move in sorted(moves[:count].tolist())]
        for move, _, ending in options:
            if ending & VERDICT == LOSS:
                return move, values.before(values.LOST)
        rated = ((move, values.before(self._value(child, end))) for move, child, end in options)
        return max(rated, key=lambda option: values.preference(option[1]))


def _after(packed: Packed, move: int) -> tuple[Packed, int]:
    """The next position and its ending, with no history and the count of plies put back."""
    before = packed.copy()
    before["clock"] = 0
    after, (ending, *_) = turn.advanced(before, move & IDENTITY)
    return after, ending
