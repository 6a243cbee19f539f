"""Bit operations on bitboards of 64 or 128 bits. `search.game.board.Size` numbers the squares.

numba promises LLVM that signed `+` and `-` never overflow, and its `>>` copies the sign. So use
these, and plain `&`, `|`, `^`, `~`, `<<` and `*`.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler.wide import WIDE, WORD, halves
from search.game.board import LARGEST

_ONE = WORD(1)
_SPREAD = WORD(0x2545F4914F6CDD1D)


def _bits(value: Any) -> Any:
    return WIDE if value == WIDE else types.int64


def _unary(emit: Callable[..., Any], keeps_width: bool = False) -> Callable[[Any], int]:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return builder.trunc(emit(builder, *args), context.get_value_type(call.return_type))

    def operation(context: Any, value: Any) -> Any:
        return (_bits(value) if keeps_width else types.int64)(_bits(value)), lower

    return intrinsic(operation)


def _binary(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    """The second operand is an integer at either width."""

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return emit(builder, args[0], builder.sext(args[1], args[0].type))

    def operation(context: Any, left: Any, right: Any) -> Any:
        return _bits(left)(_bits(left), types.int64), lower

    return intrinsic(operation)


def _rotate(builder: Any, value: Any, places: Any) -> Any:
    bits = value.type
    funnel = builder.module.declare_intrinsic(
        "llvm.fshl", [bits], ir.FunctionType(bits, [bits] * 3)
    )
    return builder.call(funnel, [value, value, places])


def _flip(builder: Any, bits: Any) -> Any:
    if bits.type == WORD:
        return builder.bswap(bits)
    places = [bits.type(LARGEST.step * rank) for rank in range(LARGEST.ranks)]
    ranks = (builder.and_(builder.lshr(bits, at), bits.type(2**LARGEST.step - 1)) for at in places)
    return reduce(builder.or_, map(builder.shl, ranks, reversed(places)))


def _word_of(builder: Any, bits: Any) -> Any:
    if bits.type == WORD:
        return bits
    low, high = halves(builder, bits)
    return builder.xor(low, builder.bswap(builder.mul(high, _SPREAD)))


@intrinsic
def has(typing: Any, bits: Any, place: Any) -> Any:
    """Whether a bitboard has a square, or a set of kinds has a kind."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        word, place = args
        if bits == WIDE:
            low, high = halves(builder, word)
            word = builder.select(builder.icmp_unsigned("<", place, WORD(64)), low, high)
        return builder.trunc(builder.lshr(word, builder.and_(place, WORD(63))), ir.IntType(1))

    return types.boolean(_bits(bits), types.int64), emit


@intrinsic
def magic_product(typing: Any, bits: Any, magic: Any) -> Any:
    """The 64 bits whose highest index a table. At 128 bits, the sum of the halves' products."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if bits != WIDE:
            return builder.mul(*args)
        return builder.add(*map(builder.mul, *(halves(builder, each) for each in args)))

    return types.int64(bits, bits), emit


popcount = _unary(lambda builder, bits: builder.ctpop(bits))
lowest = _unary(lambda builder, bits: builder.cttz(bits, ir.Constant(ir.IntType(1), 1)))
"""The lowest square of a bitboard, which must not be empty."""
trailing_zeros = _unary(lambda builder, bits: builder.cttz(bits, ir.Constant(ir.IntType(1), 0)))
"""The lowest square of a bitboard, or its width if it is empty."""
rest = _unary(lambda builder, bits: builder.and_(bits, builder.sub(bits, bits.type(1))), True)
"""A bitboard without its lowest square."""
below = _unary(lambda builder, place: builder.sub(builder.shl(_ONE, place), _ONE))
"""All the bits of a word before one."""
flip = _unary(_flip, True)
"""A bitboard with the ranks of its grid in reverse order."""
word_of = _unary(_word_of)
"""A bitboard as 64 bits to hash."""
shr = _binary(lambda builder, bits, places: builder.lshr(bits, places))
"""Shift right, filling with zeros."""
rotate = _binary(_rotate)
"""Rotate left. A negative count rotates right, so one expression serves both sides."""
wrapping_add = _binary(lambda builder, left, right: builder.add(left, right))
wide = _unary(lambda builder, value: value)
"""Any integer as an int64, or a bitboard's first word. In numba, `int` leaves a byte a byte."""


def signed(bits: int) -> int:
    """A Python integer as the int64 with the same low 64 bits."""
    return (bits + 2**63) % 2**64 - 2**63


def unsigned(bits: Any) -> int:
    """A bitboard of either width, as numpy gives it, as a Python integer without a sign."""
    if isinstance(bits, bytes | np.void):
        return int.from_bytes(bits if isinstance(bits, bytes) else bits.tobytes(), "little")
    return int(bits) % 2**64 if bits < 0 else int(bits)


def bits_of(squares: Iterable[int]) -> int:
    """Squares as a Python integer without a sign, for `Size.bitboards`."""
    return sum({1 << square for square in squares})


def bitboard(squares: Iterable[int]) -> int:
    """Squares of a board of up to 8×8, as a constant for compiled code."""
    return signed(bits_of(squares))


def squares_of(bits: Any) -> list[int]:
    bits, squares = unsigned(bits), []
    while bits:
        squares.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return squares


def random_keys(seed: int, *shape: int) -> np.ndarray:
    """Zobrist keys. PCG64's raw stream is the same in every version of numpy."""
    return np.random.PCG64(seed).random_raw(shape).view(np.int64)
