"""A game as Python sees it: its notation and drawing, and the way to its kernels."""

from __future__ import annotations

import os
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from search.compiler.jit import entry_point
from search.evaluation.description import Evaluation, plain_evaluation
from search.game import turn
from search.game.board import SQUARE_PATTERN, Size, diagram
from search.game.codes import REASONS
from search.game.registry import remake
from search.game.state import State
from search.inputs.errors import InputError, quoted, unknown, within

if TYPE_CHECKING:
    from search.game.compiled import Rules

Packed = np.ndarray
"""An array of one record, which holds a position."""

MAX_POSITION_LENGTH = 300
MAX_OPENING_PLIES = 200
_TWO_SQUARES = re.compile(f"({SQUARE_PATTERN})({SQUARE_PATTERN})")


class Piece(NamedTuple):
    """A piece as a player sees it. `letter` is uppercase, and `side` is 0 for White."""

    side: int
    letter: str
    name: str


class Comparable(NamedTuple):
    """What games share that can be compared move by move. They supply `search.comparison.hooks`."""

    kinds: tuple[str, ...]
    """The names of the kinds of piece that a player sees."""
    generate: Callable[[random.Random], str]
    """A position that all of them read, with rules at hand that random play seldom meets."""


class Game(ABC):
    """One game with its options: its `rules`, and its notation. Games with one spec are equal."""

    rules: Rules
    spec: str
    """The text that `bench.make_game` turns into this game, in its one canonical spelling."""
    family: str
    """The spec without options and mutators."""
    reasons: tuple[str, ...] = REASONS
    """Why a game ended, indexed by the reason in an ending's code."""
    opening_plies: int = 8
    """The random plies that make a seeded opening."""
    clock_resets_are_final: bool = True
    """Whether no position can come again once the no-progress count has been reset."""
    files: tuple[str, ...] = ()
    """The user's own files that the spec names."""

    @cached_property
    def size(self) -> Size:
        return self.rules.size

    @cached_property
    def dtype(self) -> np.dtype:
        """The record that holds a position. The kernels are chosen by it."""
        return self.rules.dtype

    @cached_property
    def play_kernel(self) -> Callable[[Packed, bytearray, int, bytes], tuple[int, ...]]:
        """The kernel behind `State.play`, for this game's records only."""
        return entry_point(turn.advance, np.zeros(1, self.dtype), bytearray(), 0, b"")

    @cached_property
    def evaluation(self) -> Evaluation:
        return plain_evaluation(self.rules.plane_names, self.name)

    @cached_property
    def comparable(self) -> Comparable | None:
        """What it shares with the games that `compare` can hold it against."""
        return None

    @cached_property
    def name(self) -> str:
        """The family, or for a game in a user's file the name in its definition."""
        return self.family

    @property
    def title(self) -> str:
        """What people call it. A game file gives this."""
        return self.spec

    def declared_as(
        self, name: str, file: str | None, options: Mapping[str, str], mutators: tuple[str, ...]
    ) -> None:
        """Take the spec that names this game, if its class does not write one itself."""
        self.name, self.family, self._made_from = name, file or name, (dict(options), mutators)
        settings = ",".join(f"{key}={value}" for key, value in sorted(options.items()))
        self.spec = "+".join([f"{self.family}:{settings}".rstrip(":"), *mutators])
        self.files = (*self.files, *([str(Path(os.path.expanduser(file)))] if file else []))

    def start(self, seed: int = 0) -> State:
        """The position before the first move. A game with a deal draws it from the seed."""
        return self.parse(self.start_position(seed))

    def open_start(self, seed: int = 0) -> State:
        """As `start`, for a caller that needs a move to be made."""
        if (start := self.start(seed)).outcome:
            raise InputError(f"start: {self.title} is over before its first move, {start.outcome}")
        return start

    def parse(self, position: str) -> State:
        """Read a position, or raise InputError with what is wrong in it."""
        return State.of(self, self.pack(position))

    def pack(self, position: str) -> Packed:
        """Read and validate a position. A bad one is refused before anything is compiled."""
        if len(position) > MAX_POSITION_LENGTH:
            raise InputError(f"a position has at most {MAX_POSITION_LENGTH} characters")
        try:
            return self.read_position(position.lstrip("\ufeff").strip())
        except InputError as error:
            raise InputError(f"bad {self.family} position: {error}") from None

    def adopt(self, records: Packed) -> None:
        """Make records from another process valid here, if they hold the address of a `table`."""
        if "table" in (records.dtype.names or ()):
            records["table"] = self.pack(self.start_position(0))["table"]

    def mend(self, text: str) -> tuple[str, tuple[str, ...]]:
        """A position as another program wrote it, made fit for `parse`, and the warnings.

        Only what engines pass over is mended, such as a castling right that cannot be held.
        """
        return text, ()

    def can_win(self, packed: Packed, side: int) -> bool:
        """False only if the side lacks the material to win by any series of legal moves."""
        return True

    def opening(self, seed: int, plies: int | None = None) -> tuple[State, tuple[str, ...]]:
        """A start, and random safe moves from it that leave the game open."""
        plies = self.opening_plies if plies is None else plies
        within("the plies of an opening", plies, 0, MAX_OPENING_PLIES)
        rng = random.Random(seed)
        start = self.open_start(seed)
        for _ in range(1000):
            state, moves = start, list[str]()
            while len(moves) < plies and state.safe_moves:
                moves.append(rng.choice(state.safe_moves))
                state = state.play(moves[-1])
            if state.safe_moves:
                return start, tuple(moves)
        raise InputError(f"random play in {self.spec} does not last {plies} plies: use fewer")

    def training_start(self, seed: int) -> State:
        """Where a game of `rexlab train` begins. The starts should vary as much as real play."""
        start, moves = self.opening(seed, self.opening_plies + seed % 2)
        return start.play_all(moves)

    def draw(self, packed: Packed, view: str) -> str:
        drawings = self.drawings()
        if view not in drawings:
            raise unknown(f"{self.family} view", view, drawings)
        return drawings[view](packed)

    @abstractmethod
    def start_position(self, seed: int) -> str: ...

    @abstractmethod
    def read_position(self, text: str, trusted: bool = False) -> Packed:
        """Kernels check no bounds, so this refuses whatever they could not handle.

        Text that is `trusted` was written by `write_position`, perhaps after the game's end.
        """

    @abstractmethod
    def write_position(self, packed: Packed) -> str: ...

    def read_move(self, packed: Packed, text: str) -> int:
        """The identity bits of the move that the text names, legal or not."""
        names, squares = _TWO_SQUARES.fullmatch(text.strip().lower()), self.size.by_name
        if not (names and names[1] in squares and names[2] in squares):
            raise InputError(f"{quoted(text)} is not a move such as a2a3")
        return self.size.move(squares[names[1]], squares[names[2]])

    def write_move(self, packed: Packed, move: int) -> str:
        return "".join(self.size.names[square] for square in self.size.ends(move))

    @abstractmethod
    def pieces(self, packed: Packed) -> dict[int, Piece]:
        """The pieces on the board by square, as `size` numbers them."""

    def drawings(self) -> Mapping[str, Callable[[Packed], str]]:
        """How to draw a position as text, for each view."""

        def board(packed: Packed) -> str:
            pieces = self.pieces(packed).items()
            letters = {s: p.letter.lower() if p.side else p.letter for s, p in pieces}
            return diagram(letters, self.size)

        return {"board": board}

    def __reduce__(self) -> tuple[Any, ...]:
        return remake, (self.family, *self._made_from)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.spec == other.spec

    def __hash__(self) -> int:
        return hash(self.spec)

    def __repr__(self) -> str:
        return f"<Game {self.spec}>"
