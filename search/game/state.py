"""A position with the history that its rules need: small, immutable, hashable, picklable."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from search.game import turn
from search.game.codes import (
    DRAW,
    HOUSE_DRAWS,
    ILLEGAL,
    MAX_MOVES,
    NO_MOVE,
    REASON_SHIFT,
    VERDICT,
    WIN,
)
from search.game.registry import declared_for
from search.inputs.errors import InputError, quoted

if TYPE_CHECKING:
    from search.game.base import Game, Packed, Piece

RESIGN = "I don't like sushi!"
"""Played like a move, this resigns. It is in no move list."""

_RESIGNATIONS = frozenset((RESIGN.lower(), RESIGN.lower().rstrip("!"), "resign"))
_RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is 0 for White, 1 for Black and None for a draw."""

    winner: int | None
    reason: str

    @property
    def result(self) -> str:
        return _RESULTS[self.winner]

    def __str__(self) -> str:
        return f"{self.result} ({self.reason})"


class State:
    """A moment of a game. `play` returns the next one, and moves are text."""

    __slots__ = ("_game", "_history", "_outcome", "_packed", "_side")

    def __init__(
        self, game: Game, packed: Packed, side: int, history: bytes, outcome: Outcome | None
    ) -> None:
        self._game = game
        self._packed: Packed | bytearray = packed
        self._side = side
        self._history = history
        self._outcome = outcome

    @classmethod
    def of(cls, game: Game, packed: Packed) -> State:
        """The state of a validated record, with no history before it."""
        derived, (ending, key, side, _) = turn.advanced(packed, NO_MOVE)
        return cls(game, derived, side, _key_bytes(key), _outcome(game, ending, side))

    @property
    def game(self) -> Game:
        return self._game

    @property
    def side(self) -> int:
        """Who is to move: 0 for White (uppercase), 1 for Black."""
        return self._side

    @property
    def outcome(self) -> Outcome | None:
        return self._outcome

    @property
    def packed(self) -> Packed:
        """For kernels: the position as an array of one record. It must not be changed."""
        if isinstance(self._packed, bytearray):
            self._packed = np.ndarray(1, self._game.dtype, self._packed)
        return self._packed

    @property
    def history(self) -> bytes:
        """For kernels: eight-byte keys of the positions that could come again, this one last."""
        return self._history

    @property
    def position(self) -> str:
        return self._game.write_position(self.packed)

    @property
    def key(self) -> int:
        """A 64-bit hash that is equal for positions that count as a repetition."""
        return int.from_bytes(self._history[-8:], "little")

    @property
    def moves(self) -> tuple[str, ...]:
        """Every legal move. There is none once the game is over."""
        return self._texts(safe=False)

    @property
    def safe_moves(self) -> tuple[str, ...]:
        """The legal moves that leave no royal piece to be taken."""
        return self._texts(safe=True)

    @property
    def pieces(self) -> dict[int, Piece]:
        """A `Piece` (its side, letter and name) for each occupied square. See `Game.size`."""
        return self._game.pieces(self.packed)

    def play(self, move: str) -> State:
        """The state after a move. An illegal one raises InputError."""
        game, packed = self._game, self._packed
        if isinstance(packed, bytearray):
            packed = self.packed
        if self._outcome is not None:
            raise InputError(f"cannot play {quoted(move)}: the game is over, {self._outcome}")
        try:
            identity = game.read_move(packed, move)
        except InputError:
            if move.strip().lower() in _RESIGNATIONS:
                return self.resign()
            raise
        record = bytearray(packed.itemsize)
        ending, key, side, clock = game.play_kernel(packed, record, identity, self._history)
        if ending == ILLEGAL or identity == NO_MOVE:
            raise InputError(f"illegal move {quoted(move)} in {self.position}")
        history = _key_bytes(key)
        if clock or not game.clock_resets_are_final:
            history = self._history + history
        # Making an array takes as long as playing the move, so that waits until `packed` is read.
        after = _new(State)
        after._game, after._packed, after._side = game, record, side
        after._history = history
        after._outcome = _outcome(game, ending, side) if ending else None
        return after

    def play_all(self, moves: str | Iterable[str]) -> State:
        """The state after several moves, given as a list or separated by spaces."""
        state = self
        for number, move in enumerate(moves.split() if isinstance(moves, str) else moves, 1):
            try:
                state = state.play(move)
            except InputError as error:
                raise InputError(f"move {number}: {error}") from None
        return state

    def play_on(self) -> State:
        """The same position with a house draw left unclaimed, as a stored game may have left it."""
        if self._outcome is None or self._outcome.reason not in HOUSE_DRAWS:
            return self
        return State(self._game, self.packed, self._side, self._history, None)

    def resign(self) -> State:
        """The same position, lost by the side to move."""
        if self._outcome is not None:
            raise InputError(f"cannot resign: the game is over, {self._outcome}")
        outcome = Outcome(1 - self._side, "resignation")
        return State(self._game, self.packed, self._side, self._history, outcome)

    def spell(self, move: str) -> str:
        """The one way in which the game writes a legal move, of all the ways that it reads."""
        self.play(move)
        return self._game.write_move(self.packed, self._game.read_move(self.packed, move))

    def draw(self, view: str = "board") -> str:
        return self._game.draw(self.packed, view)

    def move_codes(self, safe: bool) -> np.ndarray:
        """For kernels: the moves as integers. `game.write_move` turns one into text."""
        moves = np.empty(MAX_MOVES, np.int32)
        return moves[: 0 if self._outcome else turn.list_moves(self.packed, moves, safe)]

    def _texts(self, safe: bool) -> tuple[str, ...]:
        write, packed = self._game.write_move, self.packed
        return tuple([write(packed, move) for move in self.move_codes(safe).tolist()])

    def spell_line(self, moves: Iterable[int]) -> tuple[str, ...]:
        """A search's line as text, as far as the game lasts."""
        state, texts = self, []
        for move in moves:
            if state.outcome is None:
                texts.append(self._game.write_move(state.packed, move))
                state = state.play(texts[-1])
        return tuple(texts)

    def _identity(self) -> tuple[Any, ...]:
        return self._game, self.position, self._history, self._outcome

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._history)

    def __reduce__(self) -> tuple[Any, ...]:
        # Text, not the record, so that a pickle outlives a change to the record's layout. The
        # last position of a game need not be readable, so `_restore` does not validate it.
        return _restore, (PICKLE_FORMAT, *self._identity())

    def __repr__(self) -> str:
        return f"<State {self._game.spec} {self.position}>"

    def __str__(self) -> str:
        return self.draw()

    def _repr_svg_(self) -> str:
        return declared_for(self._game).picture(self)


PICKLE_FORMAT = 1


def _restore(
    version: int, game: Game, position: str, history: bytes, outcome: Outcome | None
) -> State:
    if version != PICKLE_FORMAT:
        raise InputError(f"this state was pickled in format {version}: upgrade rexlab to read it")
    state = State.of(game, game.read_position(position, trusted=True))
    return State(game, state.packed, state.side, history, outcome)


_new = object.__new__
_key_bytes = struct.Struct("<q").pack


def _outcome(game: Game, ending: int, side: int) -> Outcome | None:
    if not ending:
        return None
    verdict = ending & VERDICT
    winner = None if verdict == DRAW else side if verdict == WIN else 1 - side
    return Outcome(winner, game.reasons[ending >> REASON_SHIFT])
