"""Counting a battle's moves without listing them: all pieces at once, a direction at a time."""

import numpy as np

from jurassic.kernels.attacks import occupied
from jurassic.kernels.chains import count_chains
from jurassic.record import PTERODACTYL, SPINOSAUR, TREX, UTAHRAPTOR, VELOCIRAPTOR, WOUNDED
from search.compiler.jit import Bitboard, Record, helper, inline
from search.game.board import ray
from search.kernel.bits import bitboard, lowest, popcount, rest, rotate

# Where a step of so many files and ranks can land without having wrapped around the board.
_LANDINGS = np.array(
    [
        [
            bitboard(end for s in range(64) for end in ray(s, files, ranks, 1))
            for ranks in range(-2, 3)
        ]
        for files in range(-2, 3)
    ]
)


@inline
def _step(squares: Bitboard, files: int, ranks: int) -> Bitboard:
    return rotate(squares, files + 8 * ranks) & _LANDINGS[files + 2, ranks + 2]


@inline
def _quarter(state: Record, files: int, ranks: int) -> int:
    """The moves in one straight direction, the diagonal after it, and two of a Spinosaur's."""
    own, kind, empty = state.colour[state.side], state.kind, ~occupied(state)
    passable = -1 if state.leap else empty
    rexes = (kind[TREX] | kind[WOUNDED]) & own
    runners = _step(kind[VELOCIRAPTOR] & own, files, ranks)
    steps = (runners | _step(rexes, files, ranks)) & ~own
    total = popcount(steps | _step(kind[UTAHRAPTOR] & own, files, ranks) & empty)
    total += popcount(_step(runners & passable, files, ranks) & ~own)
    across, up = files - ranks, files + ranks
    fliers = _step(kind[PTERODACTYL] & own, across, up)
    total += popcount((fliers | _step(rexes, across, up)) & ~own)
    total += popcount(_step(fliers & passable, across, up) & ~own)
    total += popcount(_step(kind[SPINOSAUR] & own, files + across, ranks + up) & ~own)
    return total + popcount(_step(kind[SPINOSAUR] & own, across - ranks, up + files) & ~own)


@inline
def _jumps(starts: Bitboard, jumpable: Bitboard) -> Bitboard:
    """Where one jump over some squares ends, whether or not that square is free."""
    across = _step(_step(starts, 1, 0) & jumpable, 1, 0) | _step(
        _step(starts, -1, 0) & jumpable, -1, 0
    )
    return (
        across
        | _step(_step(starts, 0, 1) & jumpable, 0, 1)
        | _step(_step(starts, 0, -1) & jumpable, 0, -1)
    )


@inline
def _chains(state: Record, start: int) -> int:
    """While a Utahraptor can jump only its friends, a chain is known by where it ends."""
    others = occupied(state) ^ 1 << start
    reached = further = 1 << start
    while further:
        further = _jumps(further, others) & ~others & ~reached
        reached |= further
    if _jumps(reached, state.colour[state.side ^ 1]) & ~others:
        return count_chains(state, start)
    return popcount(reached) - 1


@helper
def count_battle(state: Record) -> int:
    total = _quarter(state, 1, 0) + _quarter(state, 0, 1)
    total += _quarter(state, -1, 0) + _quarter(state, 0, -1)
    raptors = state.kind[UTAHRAPTOR] & state.colour[state.side]
    while raptors:
        total += _chains(state, lowest(raptors))
        raptors = rest(raptors)
    return total
