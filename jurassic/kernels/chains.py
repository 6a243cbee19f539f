"""The Utahraptor's chains of jumps."""

from numba import types

from jurassic.kernels.attacks import armoured_against, landings, occupied
from jurassic.record import ARMY_SIZE, JUMPS, UTAHRAPTOR, VICTIMS
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import DETAIL_SHIFT, PIECE_SHIFT, TARGET_SHIFT
from search.kernel.bits import below, lowest, popcount, rest
from search.kernel.lists import detail, move_buffer
from search.kernel.memory import stack_array

# A chain jumps each other piece at most once, and each jump leaves at most four to follow up.
_pending = stack_array(types.int64, 4 * 2 * ARMY_SIZE)


@helper
def chains(state: Record, out: Array, n: int, start: int, harmful_only: bool) -> int:
    """List the distinct chains of one Utahraptor.

    It lands only on squares of its own lattice and jumps only others, so its victims never
    make room for it, and the board can stay as it is during the walk.
    """
    enemies = state.colour[state.side ^ 1]
    others = occupied(state) ^ 1 << start
    armoured = armoured_against(state, state.side, start)
    squares, jumped, begun = _pending(), _pending(), _pending()
    squares[0], jumped[0], begun[0] = start, 0, start | JUMPS | UTAHRAPTOR << PIECE_SHIFT
    first, waiting = n, 1
    while waiting:
        waiting -= 1
        square, behind, so_far = squares[waiting], jumped[waiting], begun[waiting]
        options = landings(square, others & ~behind, ~others)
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
            if detail(chain) & VICTIMS or (end != start and not harmful_only):
                n = _add_once(out, first, n, chain | end << TARGET_SHIFT)
    return n


@inline
def _add_once(out: Array, first: int, n: int, move: int) -> int:
    for index in range(first, n):
        if out[index] == move:
            return n
    out[n] = move
    return n + 1


@helper
def count_chains(state: Record, start: int) -> int:
    return chains(state, move_buffer(), 0, start, False)


@inline
def victims(state: Record, chain: int) -> Bitboard:
    """The squares of the pieces that a chain kills or wounds."""
    enemies, chosen, found = state.colour[state.side ^ 1], detail(chain) & VICTIMS, 0
    while chosen:
        if chosen & 1:
            found |= enemies ^ rest(enemies)
        enemies, chosen = rest(enemies), chosen >> 1
    return found
