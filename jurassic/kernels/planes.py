"""The features that a network sees."""

from jurassic.kernels.attacks import kind_on
from jurassic.record import PTERODACTYL, SPINOSAUR, TILE, TREX, UTAHRAPTOR, VELOCIRAPTOR, WOUNDED
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import below, lowest
from search.kernel.geometry import RIGHT_HALF

PLANES = (
    "hand, kind of general and armour break", "Pterodactyls", "Spinosaurs", "T-rexes",
    "Utahraptors", "Velociraptors", "wounded T-rexes", "general",
)  # fmt: skip
# The facts: a byte for each kind in hand, with a bit for each piece, and then these.
_KIND_OF_GENERAL, _BREAKS_ARMOUR = 48, 56


@inline
def planes(state: Record, side: int) -> tuple[Bitboard, ...]:
    own, kind = state.colour[side], state.kind
    general = own & state.generals
    facts = (state.breaker == side) << _BREAKS_ARMOUR
    if general:
        facts |= 1 << _KIND_OF_GENERAL + kind_on(state, lowest(general))
    if state.in_hands:
        for held in range(TILE + 1):
            facts |= below(state.hand[side, held]) << 8 * held
    return (
        facts, own & kind[PTERODACTYL], own & kind[SPINOSAUR], own & kind[TREX],
        own & kind[UTAHRAPTOR], own & kind[VELOCIRAPTOR], own & kind[WOUNDED], general,
    )  # fmt: skip


@inline
def mirrored(state: Record, side: int) -> bool:
    return state.colour[side] & state.generals & RIGHT_HALF != 0


@inline
def structure(state: Record) -> tuple[int, int, int]:
    """The generals, and where each army stands."""
    return state.generals, state.colour[0], state.colour[1]
