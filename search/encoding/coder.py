"""What a game's kernels say of planes and actions, and how the answers reach arrays.

A coder is a record whose type stands for one game's encoding, as a position's type stands for its
rules. So the rules' kernels do not depend on the encoding, and an edit to it compiles only these.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler import llvm
from search.compiler.dispatch import dispatched, register
from search.compiler.jit import Array, Bitboard, Record, helper, inline, kernel
from search.compiler.wide import WIDE
from search.game import rules
from search.game.board import FULL, LARGEST
from search.game.codes import TARGET_SHIFT
from search.game.judge import occurrences, sensible_moves
from search.kernel.bits import flip, wide
from search.kernel.grid import as_bitboards, grid_squares, rank_step
from search.kernel.memory import stack_array

MAX_PLANES = 128
MAX_LEGAL = 3400  # more than any position has: see MAX_MOVES
MAX_ACTIONS = 2**15  # an action is an int16
COMMON_LEVELS = {"Black to move": 1, "repetitions": 2, "clock": 100}

_planes = stack_array(types.int64, 2 * MAX_PLANES)


@dispatched
def describe(coder: Record, state: Record, out: Array) -> None:
    """Write a bitboard for each of the game's boards, unflipped, then its own levels."""


@dispatched
def action_of(coder: Record, state: Record, move: int) -> int:
    """The action of a legal move. No other move of the position has it."""


def coder_type(
    source: Path, describes: Callable[..., Any], numbers: Callable[..., Any], *own: Any
) -> Any:
    """`own` are more numpy fields, which the game's `Encoding` fills in."""
    fields = [("boards", "i8"), ("planes", "i8"), ("actions", "i8"), *own]
    return register("coder", fields, [source], {describe: describes, action_of: numbers})


@inline
def as_seen(state: Record, squares: Bitboard) -> Bitboard:
    """Squares from the mover's side, where Black's first rank is rank 1."""
    return flip(squares) if state.side else squares


@inline
def squares_as_seen(state: Record, move: int) -> int:
    """The twelve bits of a move's two squares on 8×8, from the mover's side."""
    return (move ^ state.side * (56 | 56 << TARGET_SHIFT)) & 4095


@inline
def place_as_seen(state: Record, square: int) -> tuple[int, int]:
    """The file and rank of a square on any grid, from the mover's side."""
    index, step = np.uint64(square), np.uint64(rank_step(state))
    file, rank = wide(index % step), wide(index // step)
    return file, grid_squares(state) // rank_step(state) - 1 - rank if state.side else rank


@intrinsic
def _spread(typing: Any, out: Any, start: Any, bits: Any) -> Any:
    """Write a bitboard as a byte for each square of its grid."""
    grid = LARGEST if bits == WIDE else FULL
    flags, plane = (ir.VectorType(ir.IntType(width), grid.cells) for width in (1, 8))
    squares = ir.VectorType(ir.IntType(32), len(grid.squares))(list(grid.squares))

    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        # All 128 bits, since LLVM spreads a vector of 120 flags wrongly.
        cells = builder.zext(builder.bitcast(args[2], flags), plane)
        cells = builder.shuffle_vector(cells, cells, squares)
        place = llvm.address(context, builder, out, *args[:2])
        builder.store(cells, builder.bitcast(place, cells.type.as_pointer()), align=1)

    return (types.none(out, types.int64, bits), emit) if out.dtype == types.uint8 else None


@intrinsic
def _fill(typing: Any, out: Any, start: Any, count: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        byte = builder.trunc(args[3], ir.IntType(8))
        llvm.fill_bytes(builder, llvm.address(context, builder, out, *args[:2]), args[2], byte)

    return (types.none(out, *[types.int64] * 3), emit) if out.dtype == types.uint8 else None


@helper
def observe(coder: Record, state: Record, keys: Array, here: int, out: Array) -> None:
    """Write the planes of a position, whose key is `keys[here]`, to a row of bytes."""
    planes, count, size = as_bitboards(state, _planes()), coder.planes, grid_squares(state)
    describe(coder, state, planes)
    planes[count - 3] = state.side
    planes[count - 2] = min(occurrences(keys, here, here, keys[here]), 2)
    planes[count - 1] = min(state.clock, 100)
    for plane in range(coder.boards):
        _spread(out, size * plane, as_seen(state, planes[plane]))
    for plane in range(coder.boards, count):
        _fill(out, size * plane, size, wide(planes[plane]))


@helper
def mark(
    coder: Record, state: Record, moves: Array, count: int, actions: Array, mask: Array
) -> None:
    """Write the actions of some moves as a list, and as a mask."""
    _fill(mask, 0, coder.actions, 0)
    for index in range(count):
        action = action_of(coder, state, moves[np.uint64(index)])
        actions[np.uint64(index)] = action
        mask[np.uint64(action)] = 1


@inline
def offered_moves(state: Record, out: Array, safe: bool) -> int:
    return sensible_moves(state, out, 0) if safe else rules.all_moves(state, out, 0)


@kernel
def number_moves(coder: Array, packed: Array, moves: Array, actions: Array) -> None:
    for index in range(len(moves)):
        actions[index] = action_of(coder[0], packed[0], moves[index])


@kernel
def observe_all(coder: Array, records: Array, keys: Array, last: Array, out: Array) -> None:
    for row in range(len(records)):
        observe(coder[0], records[row], keys[row], last[row], out[row])
