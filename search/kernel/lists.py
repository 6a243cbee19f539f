"""Writing moves to a list, or only counting them, from one piece of code."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from search.compiler import llvm
from search.compiler.jit import INLINE_OPTIONS, Array, Bitboard, inline
from search.compiler.wide import WIDE
from search.game.codes import (
    DETAIL_SHIFT,
    MAX_MOVES,
    ORIGIN_HIGH,
    PIECE_SHIFT,
    TARGET_HIGH,
    TARGET_SHIFT,
)
from search.kernel.bits import lowest, popcount, rest, shr, trailing_zeros, wide
from search.kernel.memory import stack_array

move_buffer = stack_array(types.int32, MAX_MOVES)
_BATCH = 16

TO_TARGET = 1 << TARGET_SHIFT
"""The stride for moves of one piece: only the square reached varies."""
FROM_AND_TO_TARGET = TO_TARGET + 1
"""The stride for moves by one offset: the square left varies with the square reached."""


def emit(out: Array | None, n: int, targets: Bitboard, base: int, stride: int) -> int:
    """Add the move `base + square * stride` for each target. With `out` None, only count.

    On a large board, moves by an offset need `emit_steps`.
    """
    raise TypeError("emit can be called from compiled code only")


@overload(emit, jit_options=INLINE_OPTIONS, strict=False)
def _emit(out: Any, n: Any, targets: Any, base: Any, stride: Any) -> Any:
    if isinstance(out, types.NoneType):
        return _count
    if targets == WIDE:
        return _write_halves
    return _write_at_once if llvm.cpu_has("avx512vbmi2") and not llvm.checks_bounds() else _write


def emit_steps(out: Array, n: int, targets: Bitboard, offset: int) -> int:
    """Add for each target the plain move that comes from `offset` squares before it."""
    raise TypeError("emit_steps can be called from compiled code only")


@overload(emit_steps, jit_options=INLINE_OPTIONS, strict=False)
def _emit_steps(out: Any, n: Any, targets: Any, offset: Any) -> Any:
    return _write_each_step if targets == WIDE else _write_steps


def _write_steps(out: Array, n: int, targets: Bitboard, offset: int) -> int:
    return emit(out, n, targets, -offset, FROM_AND_TO_TARGET)


def _write_each_step(out: Array, n: int, targets: Bitboard, offset: int) -> int:
    while targets:
        out[np.uint64(n)] = make_move(lowest(targets) - offset, lowest(targets))
        n, targets = n + 1, rest(targets)
    return n


def _write_halves(out: Array, n: int, targets: Bitboard, base: int, stride: int) -> int:
    n = emit(out, n, wide(targets), base, stride)
    high = TARGET_HIGH | (stride & 1) * ORIGIN_HIGH
    return emit(out, n, wide(shr(targets, 64)), base | high, stride)


def _count(out: None, n: int, targets: Bitboard, base: int, stride: int) -> int:
    return n + popcount(targets)


def _write(out: Array, n: int, targets: Bitboard, base: int, stride: int) -> int:
    """Four moves at a time, so that the loop's end is seldom mispredicted. Junk follows them."""
    end = n + popcount(targets)
    while True:
        for step in range(4):
            out[np.uint64(n + step)] = base + trailing_zeros(targets) * stride
            targets = rest(targets)
        if not targets:
            return end
        n += 4


def _write_at_once(out: Array, n: int, targets: Bitboard, base: int, stride: int) -> int:
    while True:
        _store_sixteen(out, n, targets, base, stride)
        if popcount(targets) <= _BATCH:
            return n + popcount(targets)
        for _ in range(_BATCH):
            targets = rest(targets)
        n += _BATCH


@intrinsic
def _store_sixteen(typing: Any, out: Any, n: Any, targets: Any, base: Any, stride: Any) -> Any:
    """Write the first moves with one instruction and no branch. Junk follows the last of them."""

    def store(context: Any, builder: Any, call: Any, args: Any) -> None:
        byte, word = ir.IntType(8), ir.IntType(32)
        board, batch = ir.VectorType(byte, 64), ir.VectorType(word, _BATCH)
        mask = builder.bitcast(args[2], ir.VectorType(ir.IntType(1), 64))
        compress = "llvm.experimental.vector.compress.v64i8"
        packed = llvm.call(builder, compress, board, [board(list(range(64))), mask, board(None)])
        squares = builder.zext(
            builder.shuffle_vector(packed, packed, batch(list(range(_BATCH)))), batch
        )
        first = (
            builder.insert_element(batch(None), builder.trunc(v, word), word(0)) for v in args[3:]
        )
        bases, strides = (builder.shuffle_vector(v, v, batch(None)) for v in first)
        place = llvm.address(context, builder, out, *args[:2])
        moves = builder.add(bases, builder.mul(squares, strides))
        builder.store(moves, builder.bitcast(place, batch.as_pointer()), align=4)

    return (types.none(out, *[types.int64] * 4), store) if out.dtype == types.int32 else None


@inline
def make_move(origin: int, target: int) -> int:
    """A move that is no more than its two squares."""
    low = origin & 63 | (target & 63) << TARGET_SHIFT
    return low | (origin >> 6) * ORIGIN_HIGH | (target >> 6) * TARGET_HIGH


@inline
def origin(move: int) -> int:
    """On a board of up to 8×8. `search.kernel.grid` has these two for any board."""
    return move & 63


@inline
def target(move: int) -> int:
    return move >> TARGET_SHIFT & 63


@inline
def detail(move: int) -> int:
    return move >> DETAIL_SHIFT & 255


@inline
def mover(move: int) -> int:
    return move >> PIECE_SHIFT & 7


@inline
def wide_mover(move: int) -> int:
    """The kind that moves, in a game that may have over eight."""
    return move >> PIECE_SHIFT & 15
