"""Squares and bitboards for compiled code that serves boards of both widths.

Each function takes a position, or a game's table, only to learn the width from its type. The
answers are constants, so a board of up to 8×8 pays nothing for them. `search.game.board.Size` is
the same for Python.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from search.compiler import llvm
from search.compiler.jit import Bitboard, Record, inline
from search.compiler.wide import WIDE, WORD
from search.game.board import FULL, LARGEST, WIDE_FIELD, Size
from search.game.codes import ORIGIN_HIGH, TARGET_HIGH
from search.kernel import lists


def _grid(record: Any) -> Size:
    return LARGEST if WIDE_FIELD[0] in record.fields else FULL


def bitboard_type(record: Any) -> Any:
    return WIDE if _grid(record).is_wide else types.int64


def _constant(kind: Any, value: Callable[[Size], int]) -> Callable[[Record], Any]:
    def constant(typing: Any, like: Any) -> Any:
        return kind(like), lambda context, *_: context.get_constant(kind, value(_grid(like)))

    return intrinsic(constant)


is_wide = _constant(types.boolean, lambda grid: grid.is_wide)
cells = _constant(types.int64, lambda grid: grid.cells)
"""The bits of a bitboard."""
grid_squares = _constant(types.int64, lambda grid: len(grid.squares))
rank_step = _constant(types.int64, lambda grid: grid.step)
"""The squares from one rank to the next."""


@intrinsic
def within(typing: Any, like: Any, square: Any) -> Any:
    """A square as an index that cannot lie outside a table, so that numba adds no test of it."""
    last = WORD(_grid(like).cells - 1)
    return types.int64(like, types.int64), lambda _, builder, __, args: builder.and_(args[1], last)


@intrinsic
def as_bitboard(typing: Any, like: Any, word: Any) -> Any:
    """An integer as the first 64 bits of a bitboard."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return builder.zext(args[1], context.get_value_type(call.return_type))

    return bitboard_type(like)(like, types.int64), emit


@intrinsic
def only(typing: Any, like: Any, square: Any) -> Any:
    """The bitboard of one square. `1 << square` would have only 64 bits."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        bits = context.get_value_type(call.return_type)
        square = builder.and_(args[1], WORD(_grid(like).cells - 1))
        return builder.shl(bits(1), builder.zext(square, bits))

    return bitboard_type(like)(like, types.int64), emit


@intrinsic
def as_bitboards(typing: Any, like: Any, words: Any) -> Any:
    """An array of int64 as half as many bitboards, which have room at either width."""
    boards = types.Array(bitboard_type(like), 1, "C")

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        source = context, builder, words, args[1]
        data = builder.bitcast(
            llvm.address(*source), context.get_data_type(boards.dtype).as_pointer()
        )
        return llvm.array_over(
            context, builder, boards, data, builder.lshr(llvm.length(*source), WORD(1))
        )

    return boards(like, words), emit


@inline
def everywhere(like: Record) -> Bitboard:
    return ~as_bitboard(like, 0)


@inline
def only_if(like: Record, square: int, wanted: bool) -> Bitboard:
    return as_bitboard(like, wanted) << within(like, square)


@inline
def origin(move: int) -> int:
    """The square left, in any game that has no use of its own for bits 24 and 25."""
    return lists.origin(move) | (move & ORIGIN_HIGH != 0) << 6


@inline
def target(move: int) -> int:
    return lists.target(move) | (move & TARGET_HIGH != 0) << 6


@inline
def origin_on(like: Record, move: int) -> int:
    """The square left, in any game at all."""
    return within(like, origin(move))


@inline
def target_on(like: Record, move: int) -> int:
    return within(like, target(move))
