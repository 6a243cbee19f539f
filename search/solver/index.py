"""Between a position and its place in a table.

A material is one integer: a byte for each piece, in rising order from the low end, and the game's
`lasting` bits above them. An index has six bits for each piece's square, in the same order, and
the side to move above them.
"""

from search.compiler.jit import Array, Record, inline, kernel
from search.game import rules
from search.kernel.bits import below, lowest, popcount, rest
from search.kernel.memory import copy
from search.solver import hooks

MAX_PIECES = 4
LASTING_SHIFT = 8 * MAX_PIECES
TOO_LARGE = -1  # the material of a position with more pieces than that


@inline
def piece_of(material: int, slot: int) -> int:
    return material >> 8 * slot & 255


@inline
def square_of(index: int, slot: int) -> int:
    return index >> 6 * slot & 63


@inline
def _inserted(fields: int, width: int, slot: int, value: int) -> int:
    lower = below(width * slot)
    return fields & lower | value << width * slot | (fields & ~lower) << width


@inline
def locate(job: Record, state: Record) -> tuple[int, int]:
    """The material and the index of a position, leaving aside whatever is pending."""
    squares = hooks.occupied(job, state)
    if popcount(squares) > MAX_PIECES:
        return TOO_LARGE, 0
    material = index = count = 0
    while squares:
        piece, slot = hooks.piece_on(job, state, lowest(squares)), 0
        while slot < count and piece_of(material, slot) <= piece:
            slot += 1
        material = _inserted(material, 8, slot, piece)
        index = _inserted(index, 6, slot, lowest(squares))
        squares, count = rest(squares), count + 1
    return material | hooks.lasting(job, state) << LASTING_SHIFT, index | state.side << 6 * count


@inline
def set_up(job: Record, state: Record, index: int) -> bool:
    """Put the job's pieces on an empty board, and say whether that makes a position."""
    for slot in range(job.pieces):
        if hooks.occupied(job, state) & 1 << square_of(index, slot):
            return False
        hooks.put(job, state, piece_of(job.material, slot), square_of(index, slot))
    state.side = index >> 6 * job.pieces
    return hooks.admit(job, state, job.material >> LASTING_SHIFT)


@kernel
def find(job: Array, packed: Array) -> tuple[int, int, bool]:
    """A position's material and index, and whether something is pending."""
    material, index = locate(job[0], packed[0])
    return material, index, hooks.pending(job[0], packed[0])


@kernel
def place(job: Array, empty: Array, out: Array, index: int) -> None:
    copy(out[0], empty[0])
    set_up(job[0], out[0], index)
    rules.derive(out[0])
