"""What a search needs to order and prune moves."""

from jurassic.geometry import VALUES
from jurassic.kernels.attacks import (
    armoured_against,
    breakers,
    kind_on,
    landings,
    near,
    occupied,
    reach,
)
from jurassic.kernels.play import struck_by
from jurassic.record import PLACES, PTERODACTYL, SPINOSAUR, TREX, UTAHRAPTOR, VELOCIRAPTOR, WOUNDED
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.game.codes import FUTILITY, NULL_MOVE, REDUCTIONS, ROYAL_GAIN, STAND_PAT
from search.kernel.bits import lowest, rest
from search.kernel.lists import origin


@inline
def vital(state: Record, side: int) -> Bitboard:
    """The pieces whose death loses the game: the general, and the last of the others."""
    own = state.colour[side]
    return own & state.generals if rest(rest(own)) else own


@inline
def attacked_from(state: Record, kind: int, square: int) -> Bitboard:
    """The squares that a piece attacks. For a Utahraptor, by its first jump only."""
    if kind != UTAHRAPTOR:
        return reach(state, kind, square)
    found, options = 0, landings(square, near(UTAHRAPTOR, square), ~occupied(state))
    while options:
        found |= 1 << ((square + lowest(options)) >> 1)
        options = rest(options)
    return found


@inline
def _killers(state: Record, square: int) -> Bitboard:
    """The pieces of either side that could kill on a square. A piece reaches what reaches it."""
    kind = state.kind
    found = (
        reach(state, PTERODACTYL, square) & kind[PTERODACTYL]
        | reach(state, VELOCIRAPTOR, square) & kind[VELOCIRAPTOR]
        | near(SPINOSAUR, square) & kind[SPINOSAUR]
        | near(TREX, square) & (kind[TREX] | kind[WOUNDED])
    )
    raptors = near(UTAHRAPTOR, square) & kind[UTAHRAPTOR]
    while raptors:
        if landings(lowest(raptors), 1 << square, ~occupied(state)):
            found |= 1 << lowest(raptors)
        raptors = rest(raptors)
    return found & breakers(state, state.side ^ 1) if kind[TREX] & 1 << square else found


@helper
def in_check(state: Record) -> bool:
    """This misses a threat from the later jumps of a chain. It only guides the search."""
    prizes = 0 if state.in_hands else vital(state, state.side)
    while prizes:
        if _killers(state, lowest(prizes)) & state.colour[state.side ^ 1]:
            return True
        prizes = rest(prizes)
    return False


@helper
def checking_squares(state: Record, out: Array) -> None:
    """From where each kind would attack the opposing general."""
    general = state.generals & state.colour[state.side ^ 1]
    if general:
        for kind in range(WOUNDED + 1):
            out[kind] = reach(state, kind, lowest(general))


@inline
def gain(state: Record, move: int) -> int:
    struck = 0 if move & PLACES else struck_by(state, move)
    total = 0
    while struck:
        square = lowest(struck)
        if armoured_against(state, state.side, origin(move)) & 1 << square:
            total += VALUES[kind_on(state, square)] >> 1  # the first of two blows
        elif vital(state, state.side ^ 1) & 1 << square:
            return ROYAL_GAIN
        else:
            total += VALUES[kind_on(state, square)]
        struck = rest(struck)
    return total


@inline
def permits(state: Record) -> int:
    """Never EXCHANGE: a wound leaves the attacker at home, and a jump takes beside its landing.

    Nor EXTENSIONS, which lose matches here: a threat to the general leaves every move legal.
    """
    if state.in_hands:
        return STAND_PAT | REDUCTIONS
    # With two pieces, both vital, having to move is too often a burden.
    spare = NULL_MOVE if rest(rest(state.colour[state.side])) else 0
    return STAND_PAT | REDUCTIONS | FUTILITY | spare
