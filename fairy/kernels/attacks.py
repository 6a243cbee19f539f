"""Where a piece can go, and which pieces attack a square."""

from fairy.kernels.board import kind_on, occupied
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import has, lowest, rest
from search.kernel.grid import as_bitboard, only, only_if, within
from search.pieces.lookup import reach


@helper
def reach_from(
    table: Record, state: Record, side: int, square: int, blockers: Bitboard, prey: Bitboard
) -> Bitboard:
    """The empty squares that the piece on a square can move to, and the `prey` that it can take."""
    kind = kind_on(state, square)
    ends = reach(table, side, kind, square, blockers, prey)
    if has(table.shunning, kind):  # it neither hops over its own kind nor captures it
        kin = state.kind[kind]
        ends &= reach(table, side, kind, square, blockers & ~kin, prey) & ~kin
    return ends


@inline
def steps_from(table: Record, state: Record, square: int) -> Bitboard:
    """The empty squares that the mover's piece can move to."""
    return reach_from(table, state, state.side, square, occupied(state), as_bitboard(state, 0))


@inline
def suspects(table: Record, state: Record, side: int, square: int) -> Bitboard:
    """The pieces of a side that would attack a square if the others stood right."""
    found = as_bitboard(state, 0)
    for kind in range(table.kinds):
        found |= table.sources[side & 1, within(state, square), kind & 15] & state.kind[kind & 15]
    return found & state.colour[side & 1]


@inline
def path_to(table: Record, state: Record, side: int, start: int, square: int) -> Bitboard:
    """The squares that decide whether a suspect attacks a square."""
    return table.paths[side & 1, kind_on(state, start), within(state, square), within(state, start)]


@helper
def attackers(table: Record, state: Record, side: int, square: int, blockers: Bitboard) -> Bitboard:
    found, left = as_bitboard(state, 0), suspects(table, state, side, square)
    while left:
        start = lowest(left)
        if has(table.intricate, kind_on(state, start)):
            ends = reach_from(
                table, state, side, start, blockers | only(state, square), only(state, square)
            )
            found |= only_if(state, start, has(ends, square))
        else:
            found |= only_if(
                state, start, not path_to(table, state, side, start, square) & blockers
            )
        left = rest(left)
    return found
