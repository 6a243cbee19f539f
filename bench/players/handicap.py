"""The `handicap` bot, which shuns or always plays some kinds of move."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from search.alphabeta.bot import AlphaBeta
from search.bots.base import Choice, Clock, require_turn
from search.definition import definition_of
from search.game.base import Game
from search.game.state import State
from search.inputs.errors import unknown
from search.inputs.settings import Reader
from search.study.marks import known_marks, marks
from search.study.subject import steps_of


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split("/")]


class Handicap(AlphaBeta):
    """Alpha-beta that `never` plays a move with one of some marks, if it has another.

    It `always` plays a move with one of some others, if that move is onto an opposing piece.
    Only the move that it makes is bound: its search expects to be free later.
    """

    kind = "handicap"
    readers: ClassVar[Mapping[str, Reader]] = {"never": _names, "always": _names} | {
        **AlphaBeta.readers
    }

    def __init__(
        self, never: Collection[str] = (), always: Collection[str] = (), **settings: Any
    ) -> None:
        super().__init__(**settings)
        self._never, self._always = frozenset(never), frozenset(always)

    def check(self, game: Game) -> None:
        super().check(game)
        self._subject = definition_of(game).subject_for(game)
        known = known_marks(self._subject)
        for name in sorted((self._never | self._always) - set(known)):
            raise unknown(f"move of {game.family}", name, known)

    def _set_up(self, game: Game) -> None:
        self.check(game)
        super()._set_up(game)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        moves = self._compulsory(state) if self._always else []
        if not moves:
            choice = super().think(state, clock)
            if not self._has(state, choice.move, self._never):
                return choice
            moves = [move for move in state.safe_moves if not self._has(state, move, self._never)]
        self.stop(False)
        return self.search(state, replace(self._limits, seconds=self._allot(clock), moves=moves))

    def _compulsory(self, state: State) -> list[str]:
        hostile = {square for square, piece in state.pieces.items() if piece.side != state.side}
        ends = state.game.size.ends
        codes = (code for code in state.move_codes(True).tolist() if ends(code)[1] in hostile)
        attacks = (state.game.write_move(state.packed, code) for code in codes)
        return [move for move in attacks if self._has(state, move, self._always)]

    def _has(self, state: State, move: str, names: frozenset[str]) -> bool:
        return bool(names) and not names.isdisjoint(
            marks(self._subject, next(steps_of(state, [move])))
        )
