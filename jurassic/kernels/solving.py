"""The solver's hooks. A piece is `piece_number`, plus GENERAL. The armour break is what lasts."""

from pathlib import Path

from jurassic.kernels.attacks import kind_on, occupied, table_of
from jurassic.kernels.play import struck_by
from search.compiler.dispatch import register
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import shr, wide
from search.solver import hooks
from search.solver.hooks import JOB_FIELDS, SIDE_SHIFT

GENERAL = 8


def piece_number(kind: int) -> int:
    """The kind plus 1, with the bit of GENERAL left free."""
    return kind + 1 + (kind >= 7) * (GENERAL + 1)


_piece_number = inline(piece_number)


@inline
def _occupied(job: Record, state: Record) -> Bitboard:
    return occupied(state)


@inline
def _piece_on(job: Record, state: Record, square: int) -> int:
    general, side = shr(state.generals, square) & 1, shr(state.colour[1], square) & 1
    return _piece_number(kind_on(state, square)) | general * GENERAL | side << SIDE_SHIFT


@inline
def _put(job: Record, state: Record, piece: int, square: int) -> None:
    state.colour[piece >> SIDE_SHIFT & 1] |= 1 << square
    state.kind[(piece & 7) - 1 + 7 * (piece >> 4 & 1)] |= 1 << square
    if piece & GENERAL:
        state.generals |= 1 << square


@inline
def _lasting(job: Record, state: Record) -> int:
    return wide(state.breaker)


@inline
def _admit(job: Record, state: Record, lasting: int) -> bool:
    state.breaker = lasting
    return not occupied(state) & ~table_of(state).board


@inline
def _only_shifts(job: Record, state: Record, move: int) -> bool:
    return not struck_by(state, move)


JOB = register(
    "jurassic-job",
    JOB_FIELDS,
    [Path(__file__)],
    {
        hooks.occupied: _occupied,
        hooks.piece_on: _piece_on,
        hooks.put: _put,
        hooks.lasting: _lasting,
        hooks.admit: _admit,
        hooks.pending: False,
        hooks.only_shifts: _only_shifts,
    },
)
