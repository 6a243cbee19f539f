"""The features that a network sees."""

from jurassic.kernels.attacks import kind_on, table_of
from jurassic.record import LETTERS, TILE_SLOT
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import below, lowest
from search.kernel.kinds import each_kind
from search.kernel.memory import clone
from search.pieces.lookup import spread, spread_out
from search.pieces.table import MAX_KINDS

_PUBLISHED = (
    "hand, kind of general and armour break", "Pterodactyls", "Spinosaurs", "T-rexes",
    "Utahraptors", "Velociraptors", "wounded T-rexes", "general",
)  # fmt: skip
# The facts begin with a byte for each kind of the published pile, with a bit for each piece in
# hand. Then a bit says whether the tile is held, and one for each other kind whether any is.
_COUNTED, _TILE, _KIND_OF_GENERAL, _BREAKS_ARMOUR, _IS_BLACK = 5, 40, 48, 56, 62
_USUAL_KINDS = len(LETTERS)


def plane_names(kinds: int) -> tuple[str, ...]:
    return (*_PUBLISHED, *(f"added kind {number + 1}" for number in range(kinds - _USUAL_KINDS)))


KIND_NAMES = tuple(name for name in plane_names(MAX_KINDS)[1:] if name != "general")


@inline
def planes(state: Record, side: int) -> tuple[Bitboard, ...]:
    general = state.colour[side] & state.generals
    seen, table = state, table_of(state)
    facts = (state.breaker == side) << _BREAKS_ARMOUR | (side & table.colour_matters) << _IS_BLACK
    if general:
        kind = kind_on(state, lowest(general))
        facts |= 1 << _KIND_OF_GENERAL + kind + (kind >> 3)
    if state.in_hands:
        facts |= state.hand[side, TILE_SLOT] << _TILE
        for kind in range(len(state.kind)):
            held = state.hand[side, kind + 1]
            facts |= below(held) << 8 * kind if kind < _COUNTED else (held > 0) << _TILE + kind - 4
    if table.board != -1:
        seen, general = clone(state), spread(table, general)
        spread_out(table, seen)
    kinds = each_kind(seen.kind, seen.colour[side])
    return (facts,) + kinds[:_USUAL_KINDS] + (general,) + kinds[_USUAL_KINDS:]  # noqa: RUF005


@inline
def mirrored(state: Record, side: int) -> bool:
    return state.colour[side] & state.generals & table_of(state).mirror_on[side] != 0


@inline
def structure(state: Record) -> tuple[int, int, int]:
    """The generals, and where each army stands."""
    return state.generals, state.colour[0], state.colour[1]
