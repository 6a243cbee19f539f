"""The solver's hooks. A piece is its kind plus 1, and a Mook is a rook with a lasting right."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from eeex.kernels import settings
from eeex.kernels.attacks import BACK_RANKS, attackers
from eeex.kernels.board import basic_kind, occupied
from eeex.kernels.steps import orange_capturers
from eeex.kernels.threats import can_take_royal
from eeex.record import CHESS, KNIGHT, PASS, PAWN, PLASTIC, ROOK
from search.compiler.dispatch import register
from search.compiler.jit import Bitboard, Record, inline
from search.kernel.bits import lowest, shr
from search.kernel.lists import mover, target
from search.solver import hooks
from search.solver.hooks import BLACK, JOB_FIELDS, SIDE_SHIFT

# The lasting bits are a byte for each side's counter, and then the corners that have a right.
RIGHTS_SHIFT = 16
_CORNERS = 0b10000001


@inline
def _occupied(job: Record, state: Record) -> Bitboard:
    return occupied(state)


@inline
def _piece_on(job: Record, state: Record, square: int) -> int:
    # Only a mutator's hook can tell the two Keyboards apart.
    plastic = (
        settings.hooked(state) or not settings.orthodox(state)
    ) and state.plastic & 1 << square != 0
    kind = PLASTIC if plastic else basic_kind(state, square)
    return kind + 1 | (shr(state.colour[1], square) & 1) << SIDE_SHIFT


@inline
def _put(job: Record, state: Record, piece: int, square: int) -> None:
    kind = (piece & BLACK - 1) - 1
    if kind == PLASTIC:
        state.plastic |= 1 << square
        kind = KNIGHT
    state.colour[piece >> SIDE_SHIFT & 1] |= 1 << square
    state.kind[kind & 7] |= 1 << square


@inline
def _lasting(job: Record, state: Record) -> int:
    corners = state.rights & _CORNERS | shr(state.rights, 56) << 1
    return state.counter[0] | state.counter[1] << 8 | corners << RIGHTS_SHIFT


@inline
def _admit(job: Record, state: Record, lasting: int) -> bool:
    state.counter[0], state.counter[1] = lasting & 255, lasting >> 8 & 255
    corners = lasting >> RIGHTS_SHIFT
    white, black = corners & _CORNERS, (corners >> 1 & _CORNERS) << 56
    state.rights = white | black
    rooks = state.kind[ROOK] & (white & state.colour[0] | black & state.colour[1])
    if rooks != state.rights or state.kind[PAWN] & BACK_RANKS:
        return False
    return not can_take_royal(state)


@inline
def _pending(job: Record, state: Record) -> bool:
    if state.claim or state.water | state.analog:
        return True
    if not state.orange:
        return False
    # Any piece may take an Orange, which differs from a plain move only under a mutator.
    if state.dialect == CHESS or settings.orthodox(state):
        return orange_capturers(state) != 0
    return attackers(state, state.side, lowest(state.orange), occupied(state)) != 0


@inline
def _only_shifts(job: Record, state: Record, move: int) -> bool:
    special = state.rights | move & PASS | occupied(state) & 1 << target(move)
    return mover(move) != PAWN and not special


@cache
def job_type(quiet_moves_are_plain: bool) -> np.dtype:
    functions: dict[Any, Any] = {
        hooks.occupied: _occupied,
        hooks.piece_on: _piece_on,
        hooks.put: _put,
        hooks.lasting: _lasting,
        hooks.admit: _admit,
        hooks.pending: _pending,
        hooks.only_shifts: _only_shifts if quiet_moves_are_plain else False,
    }
    return register(f"eeex-job-{quiet_moves_are_plain}", JOB_FIELDS, [Path(__file__)], functions)
