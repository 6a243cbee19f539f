"""Naming what decided a won game, from the moves around the ply at which it was decided."""

from collections.abc import Sequence

import numpy as np

from search.bots.base import win_in
from search.display.check import in_check
from search.game.base import Piece
from search.game.board import Size, ray
from search.game.state import State
from search.study.subject import Step, Subject, squares_of, steps_of

WINDOW = 10  # the plies after the decision in which its fruit is looked for
FORK, SKEWER, DISCOVERY = "forks", "skewers", "discovered attacks"
TRAP, HUNT = "attacks on a pinned or trapped piece", "forced wins by direct attack"
GIFT, OTHER = "pieces put where they can be taken", "other gains of material"
PRESSURE, HEAD_START = "slow pressure", "a lead from the start"
UNTEACHABLE = (GIFT, OTHER, PRESSURE, HEAD_START)


def deciding_tactic(
    subject: Subject, battle: Sequence[Step], scores: np.ndarray, winner: int, decided: int
) -> tuple[str, int]:
    """Its name, and the ply of the winner's move that makes it."""
    if np.isnan(scores[:decided]).all():
        return HEAD_START, decided
    for ply in range(max(decided - 1, 0), min(decided + WINDOW, len(battle))):
        step = battle[ply]
        if step.before.side != winner:
            continue
        if not np.isnan(scores[ply]) and win_in(int(scores[ply])):
            return HUNT, ply
        names = (*subject.events_of(step), *subject.marks_of(step))
        if own := [subject.tactics[name] for name in names if name in subject.tactics]:
            return own[-1], ply
        if ply >= 2 and _gains(subject, battle, ply):
            return _motif(subject, *battle[ply - 2 : ply + 1]), ply - 2
    return PRESSURE, decided


def shows_tactic(subject: Subject, name: str, steps: Sequence[Step]) -> bool:
    """Whether a line begins with the move that makes a tactic, and goes on to its fruit."""
    first, outcome = steps[0], steps[-1].after.outcome
    if name == HUNT:
        return outcome is not None and outcome.winner == first.before.side
    if name in map(subject.tactics.get, (*subject.events_of(first), *subject.marks_of(first))):
        return True
    return len(steps) > 2 and _gains(subject, steps, 2) and _motif(subject, *steps[:3]) == name


def _gains(subject: Subject, battle: Sequence[Step], ply: int) -> bool:
    """Whether a ply takes a piece, and is neither a recapture nor the start of an even trade."""
    last, step, answers = battle[ply - 1], battle[ply], battle[ply + 1 : ply + 2]
    mover, victim = step.board.get(step.origin), step.board.get(step.target)
    if not (mover and victim and victim.side != mover.side and subject.kind_of(victim)):
        return False
    if last.target == step.target and last.target in last.board:
        return False
    taken_back = any(answer.target == step.target for answer in answers)
    return not (taken_back and subject.kind_of(mover) == subject.kind_of(victim))


def _motif(subject: Subject, threat: Step, reply: Step, capture: Step) -> str:
    if reply.target == capture.target:
        return GIFT
    size = subject.game.size
    passed = _between(size, capture.origin, capture.target)
    if threat.target != capture.origin:
        return DISCOVERY if threat.origin in passed else OTHER
    if reply.origin in passed:
        return SKEWER
    # The piece that fled was attacked too. A pawn cannot move to the square that it has left.
    ahead = size.square(size.place(capture.origin)[0], size.place(capture.target)[1])
    mirrored = reply.origin + capture.target == 2 * ahead
    if (capture.origin, reply.origin) in _moves(capture.before) or mirrored:
        return FORK
    return TRAP if _is_held(subject, threat.after, capture.target) else OTHER


def _is_held(subject: Subject, state: State, square: int) -> bool:
    """Whether a piece of the side to move is pinned, or has only squares on which it is lost."""
    board, unit = state.pieces, next(iter(subject.priced.values()))
    if square not in board or in_check(state.packed):
        return False

    def is_cheap(piece: Piece) -> bool:
        return subject.kind_of(piece) == unit

    def is_caught(escape: Step) -> bool:
        for answer in (next(steps_of(escape.after, [move])) for move in escape.after.safe_moves):
            taker, taken = answer.board.get(answer.origin), answer.board.get(answer.target)
            if not (taker and taken and taken.side == state.side):
                continue
            free = is_cheap(taker) or answer.target not in {to for _, to in _moves(answer.after)}
            behind = square in _between(
                state.game.size, answer.origin, answer.target
            ) and not is_cheap(taken)
            if behind or (answer.target == escape.target and free and not is_cheap(taken)):
                return True
        return False

    own = [move for move in state.safe_moves if squares_of(state, move)[0] == square]
    if not own and is_cheap(board[square]):  # a pawn that is blocked is not trapped
        return False
    return all(is_caught(next(steps_of(state, [move]))) for move in own)


def _moves(state: State) -> set[tuple[int, int]]:
    return {squares_of(state, move) for move in state.moves}


def _between(size: Size, origin: int, target: int) -> list[int]:
    files, ranks = np.sign(np.subtract(size.place(target), size.place(origin))).tolist()
    line = ray(origin, files, ranks, size=size)
    return line[: line.index(target)] if target in line else []
