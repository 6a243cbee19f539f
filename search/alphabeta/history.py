"""What a search learns as it goes: which moves cause cut-offs, and how far its evaluation errs."""

import numpy as np

from search.alphabeta.workspace import (
    CORRECTION_BITS,
    FROM_TO,
    PIECE_SQUARES,
    USE_CAPTURE_HISTORY,
    USE_HISTORY,
    USE_KILLERS,
    VICTIM_CLASSES,
)
from search.compiler.jit import Record, helper, inline
from search.game import rules
from search.kernel.bits import shr, signed
from search.kernel.lists import mover, target

LIMIT_BITS = 13  # every entry stays within ±2 ** LIMIT_BITS
NO_MOVE_PLAYED = PIECE_SQUARES  # the row of `continuation` after a pass, and before the root
_SPREAD = signed(0x9E3779B97F4A7C15)
_MAX_CORRECTION_STEP = 2048


@inline
def piece_square(side: int, move: int) -> int:
    return (side & 1) << 9 | mover(move) << 6 | target(move)


@inline
def _nudged(value: int, bonus: int) -> int:
    """Moves toward the limit, more slowly the nearer it is."""
    return value + bonus - (value * abs(bonus) >> LIMIT_BITS)


@inline
def earlier_moves(work: Record, ply: int) -> tuple[np.uint64, np.uint64]:
    """The opponent's last move and the mover's own."""
    return np.uint64(work.played[np.uint64(ply)]), np.uint64(work.played[max(ply - 1, 0)])


@inline
def quiet_history(work: Record, side: int, earlier: tuple[np.uint64, np.uint64], move: int) -> int:
    this = piece_square(side, move)
    follows = work.continuation[earlier[0], this] + work.continuation[earlier[1], this]
    return work.history[side & 1, move & FROM_TO - 1] + follows


@inline
def _victim_class(gain: int) -> np.uint64:
    return np.uint64(min(shr(gain, 8), VICTIM_CLASSES - 1))


@inline
def capture_history(work: Record, side: int, move: int, gain: int) -> int:
    return work.capture_history[piece_square(side, move), _victim_class(gain)]


@helper
def learn_from_cutoff(work: Record, ply: int, depth: int, start: int, best: int) -> None:
    """Reward the move at `best`, and penalise those that were tried before it.

    A capture that cuts off says nothing of the quiet moves.
    """
    state, move = work.stack[ply], work.moves[best]
    quiet = not rules.gain(state, move)
    if quiet and work.techniques & USE_KILLERS and work.killers[ply, 0] != move:
        work.killers[ply, 1] = work.killers[ply, 0]
        work.killers[ply, 0] = move
    side, (theirs, ours) = state.side, earlier_moves(work, ply)
    size = min(work.constants.bonus_limit, work.constants.bonus_per_ply * (2 * depth - 1) >> 1)
    for index in range(np.uint64(start), np.uint64(best + 1)):
        move = work.moves[index]
        if not move:  # it was pruned
            continue
        bonus = size if index == best else -size
        this, gain = piece_square(side, move), rules.gain(state, move)
        if gain:
            if work.techniques & USE_CAPTURE_HISTORY:
                victim = _victim_class(gain)
                work.capture_history[this, victim] = _nudged(
                    work.capture_history[this, victim], bonus
                )
        elif quiet and work.techniques & USE_HISTORY:
            squares = move & FROM_TO - 1
            work.history[side, squares] = _nudged(work.history[side, squares], bonus)
            work.continuation[theirs, this] = _nudged(work.continuation[theirs, this], bonus)
            work.continuation[ours, this] = _nudged(work.continuation[ours, this], bonus)


@inline
def _correction_slot(state: Record, part: int) -> np.uint64:
    return np.uint64(shr((part ^ shr(part, 29)) * _SPREAD, 64 - CORRECTION_BITS) << 1 | state.side)


@inline
def correction(work: Record, state: Record) -> int:
    """Correction history: how far searches were from the evaluation of like positions."""
    first, second, third = rules.structure(state)
    both = work.corrections[1, _correction_slot(state, second)]
    both += work.corrections[2, _correction_slot(state, third)]
    total = work.corrections[0, _correction_slot(state, first)] + both
    return total * work.constants.correction_weight >> LIMIT_BITS


@helper
def learn_correction(work: Record, state: Record, depth: int, error: int) -> None:
    bonus = max(-_MAX_CORRECTION_STEP, min(_MAX_CORRECTION_STEP, error * depth))
    for table, part in enumerate(rules.structure(state)):
        slot = _correction_slot(state, part)
        work.corrections[table, slot] = _nudged(work.corrections[table, slot], bonus)
