"""Writing a piece's moves without a loop, on CPUs that have AVX2 but not AVX-512.

A piece has few squares that it could ever go to. Its moves to those are kept in vectors of eight,
and one permutation picks the ones that it has now. The list is the same as `emit` would write.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler import llvm
from search.compiler.jit import Array, inline
from search.game.codes import TARGET_SHIFT
from search.kernel.bits import bitboard, popcount, shr, squares_of

LANES = 8
# Before Zen 3, AMD's `pext` takes hundreds of cycles.
PICKS = (
    llvm.cpu_has("avx2")
    and llvm.cpu_has("bmi2")
    and not llvm.cpu_has("avx512vbmi2")
    and llvm.cpu_name() not in ("bdver4", "znver1", "znver2")
    and not llvm.checks_bounds()
)
"""Whether to use this module. It is a constant to compiled code, which keeps one branch only."""

_WORD, _INT = ir.IntType(64), ir.IntType(32)
_MOVES = ir.VectorType(_INT, LANES)
_PLANES = [bitboard(s for s in range(64) if s >> digit & 1) for digit in range(6)]
_EACH_BYTE = 0x0101010101010101


def _as_bytes(squares: Sequence[int]) -> int:
    return int.from_bytes(bytes(squares), "little")


_SET_BITS = np.array([_as_bytes(squares_of(chosen)) for chosen in range(1 << LANES)], np.int64)


def possible_moves(reach: int, base: int, vectors: int) -> list[int]:
    """A piece's moves to all the squares of `reach`, as `pick` takes them."""
    moves = [base | square << TARGET_SHIFT for square in squares_of(reach)]
    return moves + [0] * (vectors * LANES - len(moves))


def _bmi(builder: Any, name: str, bits: Any, mask: Any) -> Any:
    """Elsewhere the code is never run, but must still compile."""
    return llvm.call(builder, f"llvm.x86.bmi.{name}.64", _WORD, [bits, mask]) if PICKS else bits


def _widened(builder: Any, word: Any) -> Any:
    return builder.zext(builder.bitcast(word, ir.VectorType(ir.IntType(8), LANES)), _MOVES)


def _everywhere(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_MOVES(None), builder.trunc(value, _INT), _INT(0))
    return builder.shuffle_vector(first, first, _MOVES(None))


def _permuted(builder: Any, moves: Any, lanes: Any) -> Any:
    arguments = [moves, _widened(builder, lanes)]
    return llvm.call(builder, "llvm.x86.avx2.permd", _MOVES, arguments) if PICKS else moves


def _store(context: Any, builder: Any, out: Any, args: Any, moves: Any) -> None:
    place = llvm.address(context, builder, out, *args[:2])
    builder.store(moves, builder.bitcast(place, _MOVES.as_pointer()), align=4)


@intrinsic
def extract(typing: Any, bits: Any, mask: Any) -> Any:
    """The bits that a mask has, moved together at the low end."""
    call = types.int64(types.int64, types.int64)
    return call, lambda _, builder, __, args: _bmi(builder, "pext", *args)


@intrinsic
def first_squares(typing: Any, squares: Any) -> Any:
    """The eight lowest squares of a bitboard, a byte each, put together digit by digit."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        found = _WORD(0)
        for digit, plane in enumerate(_PLANES):
            digits = _bmi(builder, "pext", _WORD(plane), args[0])
            found = builder.or_(found, _bmi(builder, "pdep", digits, _WORD(_EACH_BYTE << digit)))
        return found

    return types.int64(types.int64), emit


@intrinsic
def _store_kept(typing: Any, out: Any, n: Any, possible: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        place = llvm.address(context, builder, possible, *args[2:4])
        moves = builder.load(builder.bitcast(place, _MOVES.as_pointer()), align=4)
        _store(context, builder, out, args, _permuted(builder, moves, args[4]))

    return types.none(out, types.int64, possible, types.int64, types.int64), emit


@intrinsic
def _store_made(
    typing: Any, out: Any, n: Any, squares: Any, base: Any, stride: Any, lanes: Any
) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        steps = builder.mul(_widened(builder, args[2]), _everywhere(builder, args[4]))
        moves = builder.add(_permuted(builder, steps, args[5]), _everywhere(builder, args[3]))
        _store(context, builder, out, args, moves)

    return types.none(out, *[types.int64] * 5), emit


@inline
def pick(out: Array, n: int, chosen: int, possible: Array, start: int) -> int:
    """Add those of eight moves from `possible[start]` on that have their bit in `chosen`."""
    _store_kept(out, n, possible, start, _SET_BITS[chosen & 255])
    return n + popcount(chosen & 255)


@inline
def pick_sixteen(out: Array, n: int, chosen: int, possible: Array, start: int) -> int:
    n = pick(out, n, chosen, possible, start)
    return pick(out, n, shr(chosen, LANES), possible, start + LANES)


@inline
def pick_squares(out: Array, n: int, chosen: int, squares: int, base: int, stride: int) -> int:
    """Add the move `base + square * stride` for the chosen ones of some `first_squares`."""
    _store_made(out, n, squares, base, stride, _SET_BITS[chosen & 255])
    return n + popcount(chosen)
