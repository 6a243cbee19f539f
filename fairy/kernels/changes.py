"""What a move does to the board. Its trial needs no more."""

from eeex.kernels import settings
from eeex.kernels.settings import Capture
from fairy.families import castling, drops, explosions, flipping, gating, passant, promotion
from fairy.kernels.board import lift, put
from fairy.record import ACTION, DROPPED, GATES, MOVED, PASSED, PASSED_TOO, PASSES, PROMOTES, TURNS
from search.compiler.jit import Record, helper, inline
from search.game.codes import FLAG
from search.kernel.bits import has, wide
from search.kernel.grid import as_bitboard, only, origin_on, target_on
from search.kernel.lists import wide_mover

NO_VICTIM = -1


@inline
def _is_progress(table: Record, state: Record, move: int) -> bool:
    """Whether a move on the board cannot be taken back, its capture aside."""
    side, kind, action = state.side & 1, wide_mover(move), move & ACTION
    if action == PROMOTES or (action == TURNS and not table.demotion):
        return True
    if not has(table.progress_by[side], kind) or (action == PASSES and not table.passes_end):
        return False
    return not has(table.quiet_ends[side, kind, target_on(state, move)], origin_on(state, move))


@inline
def _carry(table: Record, state: Record, move: int) -> None:
    side, kind, start, end = (
        state.side & 1,
        wide_mover(move),
        origin_on(state, move),
        target_on(state, move),
    )
    token = lift(state, side, start)
    put(state, side, promotion.token_after(table, token, move) if move & ACTION else token, end)
    if has(table.first_moves[side, kind, start], end) and move & ACTION in (0, GATES):
        passant.leave_open(table, state, kind, start, end)


@helper
def apply(table: Record, state: Record, move: int) -> int:
    """Make a move and hand over the turn. Returns the kind that it took, or NO_VICTIM."""
    side, start, end = wide(state.side) & 1, origin_on(state, move), target_on(state, move)
    takes_passant, before = passant.is_passant(state, move), wide(state.last)
    prey = wide(state.passer) if takes_passant else end
    victim, touched, dropped = NO_VICTIM, only(state, start) | only(state, end), drops.is_drop(move)
    state.passant, state.last = 0, MOVED
    state.clock = 0 if dropped or _is_progress(table, state, move) else state.clock + 1
    state.number += side

    if has(state.colour[side ^ 1], prey):
        token = lift(state, side ^ 1, prey)
        victim, touched, state.clock = token & 15, touched | only(state, prey), 0
        if table.captures_go_to_hand:
            drops.pocket(table, state, side ^ 1, token)

    if move & ACTION == PASSES:
        state.last = PASSED_TOO if before == PASSED or before == PASSED_TOO else PASSED
        state.gates &= ~touched
        touched = as_bitboard(state, 0)
    elif move & FLAG and not takes_passant:
        touched = castling.castle(table, state, move)
    elif victim != NO_VICTIM and not settings.capturer_moves(state):
        touched ^= only(state, start)
    else:
        if table.flips:
            touched |= flipping.flip(table, state, end, dropped)
        if dropped:
            drops.drop(table, state, move)
            state.last = DROPPED
        else:
            _carry(table, state, move)

    if state.gates:
        gating.after_move(table, state, move, touched)
    if victim != NO_VICTIM and (table.explosions or table.petrified):
        touched |= explosions.after_capture(table, state, move)
    if state.rights:
        castling.lose_rights(table, state, touched)
    if dropped and table.castling_after_drops:
        castling.gain_rights(table, state, end)
    if victim != NO_VICTIM:
        settings.on_capture(state, Capture(side, start, end, victim, prey))
    state.side ^= 1
    settings.after_move(state)
    return victim
