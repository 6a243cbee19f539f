"""Between a position and its material and placement.

A material's code has a byte for each piece, in rising order from the low end. A placement has the
pieces' squares in the same order.
"""

from search.compiler.jit import Array, Record, inline, kernel
from search.game import rules
from search.kernel.bits import below, lowest, popcount, rest
from search.kernel.memory import copy
from search.solver import hooks
from search.solver.layout import MAX_PIECES, square_of

TOO_LARGE = -1  # the code of a position with more than MAX_PIECES


@inline
def piece_of(material: int, slot: int) -> int:
    return material >> 8 * slot & 255


@inline
def _inserted(fields: int, width: int, slot: int, value: int) -> int:
    lower = below(width * slot)
    return fields & lower | value << width * slot | (fields & ~lower) << width


@inline
def locate(job: Record, state: Record) -> tuple[int, int]:
    """The material's code and the placement of a position, leaving aside whatever is pending."""
    squares = hooks.occupied(job, state)
    if popcount(squares) > MAX_PIECES:
        return TOO_LARGE, 0
    material = placement = count = 0
    while squares:
        piece, slot = hooks.piece_on(job, state, lowest(squares)), 0
        while slot < count and piece_of(material, slot) <= piece:
            slot += 1
        material = _inserted(material, 8, slot, piece)
        placement = _inserted(placement, 6, slot, lowest(squares))
        squares, count = rest(squares), count + 1
    return material, placement | state.side << 6 * count


@inline
def set_up(job: Record, state: Record, placement: int) -> bool:
    """Put the job's pieces on an empty board, and say whether that makes a position."""
    for slot in range(job.pieces):
        if hooks.occupied(job, state) & 1 << square_of(placement, slot):
            return False
        hooks.put(job, state, piece_of(job.material, slot), square_of(placement, slot))
    state.side = placement >> 6 * job.pieces
    return hooks.admit(job, state, job.lasting)


@kernel
def find(job: Array, packed: Array) -> tuple[int, int, int, bool]:
    """A position's code, lasting bits and placement, and whether something is pending."""
    material, placement = locate(job[0], packed[0])
    return material, hooks.lasting(job[0], packed[0]), placement, hooks.pending(job[0], packed[0])


@kernel
def place(job: Array, empty: Array, out: Array, placement: int) -> None:
    copy(out[0], empty[0])
    set_up(job[0], out[0], placement)
    rules.derive(out[0])
