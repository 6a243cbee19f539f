"""The words that a mutator's hooks use, as they are for a variant. See eeex/mutators/words.py."""

from collections.abc import Callable
from typing import Any

from eeex.kernels import layout
from eeex.mutators import words
from eeex.record import NOTHING, PAWN
from fairy.families import castling, kings
from fairy.kernels import board
from fairy.kernels.board import lift, men, occupied, side_on
from fairy.table import table_of
from search.compiler.jit import Bitboard, Record, helper, inline
from search.kernel.bits import has
from search.kernel.grid import cells, only, within
from search.pieces.lookup import attacks


@inline
def pieces(state: Record, side: int, kind: int) -> Bitboard:
    return board.pieces(state, side, kind) if 0 <= kind < len(state.kind) else 0


@inline
def kind_on(state: Record, square: int) -> int:
    return board.kind_on(state, square) if has(men(state), square) else NOTHING


@inline
def royals(state: Record, side: int) -> Bitboard:
    return kings.king_of(table_of(state), state, side)


@inline
def captures(state: Record, origin: int, target: int) -> bool:
    takes_passant = has(table_of(state).passant_by[state.side], board.kind_on(state, origin))
    return has(state.colour[state.side ^ 1] | (state.passant if takes_passant else 0), target)


@helper
def attacks_from(state: Record, square: int) -> Bitboard:
    side, kind = side_on(state, square), board.kind_on(state, square)
    return attacks(table_of(state), side, kind, within(state, square), occupied(state))


@helper
def remove(state: Record, square: int) -> None:
    if has(men(state), square):
        lift(state, side_on(state, square), square)
        castling.lose_rights(table_of(state), state, only(state, square))
        state.gates &= ~(only(state, square))


@helper
def put(state: Record, side: int, kind: int, square: int) -> None:
    table = table_of(state)
    allowed = table.board & ~state.walls & ~(table.back_ranks if kind == table.pawn == PAWN else 0)
    is_kind = 0 <= kind < table.kinds and has(table.used, kind)
    if is_kind and 0 <= square < cells(state) and has(allowed, square):
        remove(state, square)
        board.put(state, side, kind, square)


@inline
def setup(state: Record, side: int, kind: int) -> Bitboard:
    return table_of(state).setup[side & 1, kind & 15]


@inline
def centre(state: Record) -> Bitboard:
    return table_of(state).centre


WORDS: dict[Callable[..., Any], Any] = {
    words.pieces: pieces,
    words.kind_on: kind_on,
    words.royals: royals,
    words.captures: captures,
    words.attacks_from: attacks_from,
    words.remove: remove,
    words.put: put,
    words.setup: setup,
    layout.centre: centre,
}
