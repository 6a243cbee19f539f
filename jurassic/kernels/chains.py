"""Chains of jumps, as the Utahraptor makes them.

A piece lands only on every second square of every second rank: 16 squares, with 24 between them.
It jumps only those others, so its victims never make room for it, and the board can stay as it
is during the walk.

The 15 other pieces, at most, are edges of a graph on those 16 squares. A chain's edges are fixed by
its end and by which of the graph's cycles it goes round. 15 edges of a grid make at most five
cycles, on 11 squares, so one piece has at most 11 × 2⁵ = 352 chains.
"""

from numba import types

from jurassic.kernels.attacks import armoured_against, kind_on, landings, occupied, table_of
from jurassic.record import JUMPS, MAX_ARMY
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import DETAIL_SHIFT, PIECE_SHIFT, TARGET_SHIFT
from search.kernel.bits import below, bitboard, lowest, popcount, rest, shr
from search.kernel.lists import detail, move_buffer
from search.kernel.memory import stack_array
from search.kernel.parts import part

# A chain jumps each other piece at most once, and each jump leaves at most four to follow up.
_pending = stack_array(types.int64, 4 * 2 * MAX_ARMY)
_INNER_FILES = bitboard(square for square in range(64) if 0 < square % 8 < 7)


@part("chains")
@helper
def chains(state: Record, out: Array, n: int, kind: int, start: int, harmful_only: bool) -> int:
    """List the distinct chains of one piece."""
    enemies = state.colour[state.side ^ 1]
    others = occupied(state) ^ 1 << start
    empty = table_of(state).board & ~others
    armoured = armoured_against(state, state.side, kind, start)
    squares, jumped, begun = _pending(), _pending(), _pending()
    squares[0], jumped[0], begun[0] = start, 0, start | JUMPS | kind << PIECE_SHIFT
    first, waiting = n, 1
    while waiting:
        waiting -= 1
        square, behind, so_far = squares[waiting], jumped[waiting], begun[waiting]
        options = landings(square, others & ~behind, empty)
        while options:
            landing = lowest(options)
            options = rest(options)
            over, chain, end = (square + landing) >> 1, so_far, landing
            if enemies & 1 << over:
                chain |= 1 << DETAIL_SHIFT + popcount(enemies & below(over))
            if armoured & 1 << over:
                end = start
            else:
                squares[waiting], jumped[waiting], begun[waiting] = (
                    landing,
                    behind | 1 << over,
                    chain,
                )
                waiting += 1
            if detail(chain) or (end != start and not harmful_only):
                n = _add_once(out, first, n, chain | end << TARGET_SHIFT)
    return n


@inline
def _add_once(out: Array, first: int, n: int, move: int) -> int:
    for index in range(first, n):
        if out[index] == move:
            return n
    out[n] = move
    return n + 1


@inline
def _jumps(starts: Bitboard, jumpable: Bitboard) -> Bitboard:
    """Where one jump over some squares ends, whether or not that square is free."""
    across = jumpable & _INNER_FILES
    up = (starts << 1 & across) << 1 | (starts << 8 & jumpable) << 8
    return up | shr(shr(starts, 1) & across, 1) | shr(shr(starts, 8) & jumpable, 8)


@part("chains")
@helper
def count_chains(state: Record, start: int) -> int:
    """While a piece can jump only its friends, a chain is known by where it ends."""
    others = occupied(state) ^ 1 << start
    empty = table_of(state).board & ~others
    reached = further = 1 << start
    while further:
        further = _jumps(further, others) & empty & ~reached
        reached |= further
    if _jumps(reached, state.colour[state.side ^ 1]) & empty:
        return _count_by_listing(state, start)
    return popcount(reached) - 1


@helper
def _count_by_listing(state: Record, start: int) -> int:
    return chains(state, move_buffer(), 0, kind_on(state, start), start, False)


@inline
def victims(state: Record, chain: int) -> Bitboard:
    """The squares of the pieces that a chain kills or wounds."""
    enemies, chosen, found = state.colour[state.side ^ 1], detail(chain), 0
    while chosen:
        if chosen & 1:
            found |= enemies ^ rest(enemies)
        enemies, chosen = rest(enemies), chosen >> 1
    return found
