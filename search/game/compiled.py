"""A game's compiled half: the fields of its position, and its functions of the game interface."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import isfunction
from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from search.compiler.dispatch import register
from search.compiler.jit import Array, Bitboard, Record, inline
from search.compiler.user_code import checked_helper
from search.compiler.wide import WIDE
from search.game import rules
from search.game.board import FULL, LARGEST, WIDE_FIELD, Size
from search.game.codes import MAX_PLANES
from search.inputs.errors import InputError
from search.kernel.grid import within

Lister = Callable[[Record, Array, int], int]
Change = Callable[[Record], None]
Number = Callable[[Record], int] | int
Truth = Callable[[Record], bool] | bool

_NOTHING = (types.NoneType, "nothing")
_BOOLEAN = (types.Boolean, "True or False")
_RETURNS = {
    **dict.fromkeys(("play", "derive", "pass_turn", "checking_squares"), _NOTHING),
    **dict.fromkeys(("dead", "draws_apply", "in_check", "mirrored", "same_way"), _BOOLEAN),
    "structure": (types.UniTuple(types.int64, 3), "three whole numbers"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Rules:
    """Each function is described in search/game/rules.py, with the default that None stands for.

    A plain function is compiled by numba. A constant serves where the answer never varies.
    """

    fields: Sequence[Any]
    """A position's numpy fields. It also gets `side`, `clock`, `number`, `end` and `key`."""
    plane_names: tuple[str, ...]
    """What each bitboard of `planes` holds."""
    planes: Callable[[Record, int], tuple[Bitboard, ...]]
    all_moves: Lister
    play: Callable[[Record, int], None]

    derive: Change | None = None
    safe_moves: Lister | None = None
    noisy_moves: Lister | None = None
    count_all: Number | None = None
    count_safe: Number | None = None
    key: Number | None = None
    stuck: Number | None = None
    dead: Truth | None = None
    window: Number | None = None
    repetitions: Number | None = None
    plies_left: Number | None = None
    ruling: Callable[[Record, int], int] | None = None
    draws_apply: Truth | None = None
    in_check: Truth | None = None
    gain: Callable[[Record, int], int] | None = None
    exchange: Callable[[Record, int, int], int] | None = None
    pass_turn: Change | None = None
    permits: Number | None = None
    terms: Callable[[Record, Array], int] | None = None
    phase: Number | None = None
    mirrored: Callable[[Record, int], bool] | None = None
    same_way: Truth | None = None
    structure: Callable[[Record], tuple[int, int, int]] | None = None
    checking_squares: Callable[[Record, Array], None] | None = None
    seat: Callable[[Record, int], int] | None = None

    size: Size = FULL
    """A board with over eight files or ranks has bitboards of 128 bits."""
    name: str = "game"
    """What the record's type is called in numba's messages."""
    hooks: Mapping[Callable[..., Any], Any] = field(default_factory=dict)
    """Answers to other `dispatched` functions."""
    sources: Sequence[Path] = ()
    """Files that the kernels depend on, beyond those of the functions and what these import."""

    def __post_init__(self) -> None:
        if not 2 <= len(self.plane_names) <= MAX_PLANES:
            raise InputError(f"`plane_names` must name the facts and 1 to {MAX_PLANES - 1} planes")
        if not (min(self.size) > 0 and LARGEST.holds(self.size.files - 1, self.size.ranks - 1)):
            raise InputError(f"`size` is at most {LARGEST.files} files by {LARGEST.ranks} ranks")

    @cached_property
    def dtype(self) -> np.dtype:
        """The record of a position. numba picks this game's functions by it."""
        names = (each.name for each in dataclasses.fields(self) if hasattr(rules, each.name))
        given = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        functions = {getattr(rules, name): _compiled(name, value) for name, value in given.items()}
        count, is_wide = len(self.plane_names), self.size.is_wide
        if is_wide and not self.seat:
            functions[rules.seat] = _seat_on(self.size)
        functions[rules.planes] = checked_helper(
            self.planes,
            "`planes`",
            types.UniTuple(WIDE if is_wide else types.int64, count),
            f"{count} bitboards, one for each of `plane_names`",
        )
        functions |= self.hooks
        written = (value.py_func for value in functions.values() if hasattr(value, "py_func"))
        files = {Path(function.__code__.co_filename) for function in written}
        sources = [Path(rules.__file__), *files, *self.sources]
        return register(self.name, [*self.fields, *[WIDE_FIELD] * is_wide], sources, functions)


def _seat_on(size: Size) -> Callable[[Record, int], int]:
    seats = np.array(size.seats())

    @inline
    def seat(state: Record, square: int) -> int:
        return seats[within(state, square)]

    return seat


def _compiled(name: str, value: Any) -> Any:
    if not isfunction(value):
        return value
    return checked_helper(
        value, f"`{name}`", *_RETURNS.get(name, (types.Integer, "a whole number"))
    )
