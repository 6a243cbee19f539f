"""Tracing a difference between two games to its root.

One changed rule shows in many ways. A piece with a longer step has more moves, but it also makes
the opponent's moves unsafe and turns a stalemate into a mate. So a move that is safe in one game
alone is played in both, and then the replies that would punish it, until a rule itself differs.

`a` and `b` are the same position in the two games, and a `game` is 0 for `a` or 1 for `b`.
"""

from search.comparison.findings import (
    FROZEN,
    NO_KIND,
    ON_TRACE,
    ONLY_CAPTURES,
    Root,
    note,
    signature,
)
from search.comparison.hooks import EMPTY, FIRST_PIECE, TRACE, possible_moves, seen
from search.compiler.jit import Array, Record, helper, inline
from search.game import rules
from search.game.codes import DRAW, LOSS, NO_MOVE, VERDICT
from search.kernel.bits import wide
from search.kernel.lists import move_buffer, origin, target
from search.kernel.memory import clone

EXTRA_MOVE, EXTRA_CHOICE, BOARD, ENDING, ENDS_ANYWAY, TOLERATED, UNEXPLAINED = map(int, Root)
# Where a BOARD differs first. A square of the move adds the game that has it empty, times PLACES.
AT_ORIGIN, AT_TARGET, ELSEWHERE, PLACES = range(4)
_SQUARES = 4095  # the bits of a move that hold its two squares


@helper
def contains(moves: Array, start: int, end: int, move: int) -> bool:
    for index in range(start, end):  # noqa: SIM110, since numba compiles no generator
        if moves[index] == move:
            return True
    return False


@helper
def play_both(a: Record, b: Record, move: int) -> None:
    """NO_MOVE hands the turn over, to show what is threatened."""
    if move == NO_MOVE:
        rules.pass_turn(a)
        rules.pass_turn(b)
    else:
        rules.play(a, move)
        rules.play(b, move)


@helper
def _possible(a: Record, b: Record, game: int, out: Array) -> int:
    return possible_moves(b, out, 0) if game else possible_moves(a, out, 0)


@inline
def _kind(piece: int) -> int:
    return (piece - FIRST_PIECE) >> 1 if piece >= FIRST_PIECE else NO_KIND


@inline
def _is_of(piece: int, side: int) -> bool:
    return piece >= FIRST_PIECE and (piece - FIRST_PIECE) & 1 == side


@helper
def _mover(a: Record, move: int) -> int:
    return NO_KIND if origin(move) == target(move) else _kind(seen(a, origin(move)))


@inline
def _on_trace(a: Record, b: Record, move: int) -> int:
    return ON_TRACE if seen(a, target(move)) != seen(b, target(move)) else 0


@helper
def note_boards(
    a: Record, b: Record, next_a: Record, next_b: Record, move: int, trail: Record, findings: Array
) -> None:
    """Note that a move has left different pieces."""
    kind, pattern = NO_KIND, ELSEWHERE
    for step in range(66):
        square = origin(move) if step == 0 else target(move) if step == 1 else step - 2
        first, second = max(seen(next_a, square), TRACE), max(seen(next_b, square), TRACE)
        if first != second:
            # On the move's own squares too, a piece of the opponent's may be all that differs.
            if step < ELSEWHERE and (_is_of(first, a.side) or _is_of(second, a.side)):
                how = 1 if first == TRACE else 2 if second == TRACE else 0
                pattern = step + PLACES * how
            kind = _kind(second if first == TRACE else first)
            break
    note(trail, findings, signature(BOARD, 0, kind, pattern, 0), _on_trace(a, b, move))


@helper
def _note_if_missing(
    a: Record, b: Record, game: int, move: int, trail: Record, findings: Array
) -> bool:
    """Whether the other game's pieces lack a move of this game's."""
    others = move_buffer()
    count = _possible(a, b, game ^ 1, others)
    if contains(others, 0, count, move):
        return False
    root, traits = EXTRA_MOVE, FROZEN | ONLY_CAPTURES | _on_trace(a, b, move)
    for index in range(count):
        other = others[index]
        if origin(other) == origin(move):
            traits &= ~FROZEN
        if other & _SQUARES == move & _SQUARES:
            root = EXTRA_CHOICE
        empty = (seen(a, target(other)) if game else seen(b, target(other))) == EMPTY
        if empty and not (rules.gain(a, other) if game else rules.gain(b, other)):
            traits &= ~ONLY_CAPTURES
    captures = shape = 0
    if root == EXTRA_MOVE and origin(move) != target(move):
        captures = 1 if seen(a, target(move)) >= FIRST_PIECE else 0
        files = abs((target(move) & 7) - (origin(move) & 7))
        shape = files | abs((target(move) >> 3) - (origin(move) >> 3)) << 3
    note(trail, findings, signature(root, game, _mover(a, move), captures, shape), traits)
    return True


@helper
def _note_if_step_differs(
    a: Record, b: Record, game: int, move: int, trail: Record, findings: Array
) -> bool:
    """Whether a move of one game is missing from the other, or does something else there."""
    if _note_if_missing(a, b, game, move, trail, findings):
        return True
    next_a, next_b = clone(a), clone(b)
    play_both(next_a, next_b, move)
    if next_a.key != next_b.key:
        note_boards(a, b, next_a, next_b, move, trail, findings)
    elif (next_a.end ^ next_b.end) & VERDICT:
        note(trail, findings, signature(ENDING, 0, NO_KIND, next_a.end, next_b.end), 0)
    else:
        return False
    return True


@helper
def trace(
    a: Record, b: Record, game: int, move: int, alone: bool, trail: Record, findings: Array
) -> None:
    """Note why a move is safe in this game only. NO_MOVE asks why the other is in check.

    `alone` says that no other move differs here. If one does, it stands for a move that no reply
    explains, as the king's step does for castling through check.
    """
    trail.holder, trail.traced = game, 1
    trail.line[trail.plies] = move
    if move != NO_MOVE and _note_if_step_differs(a, b, game, move, trail, findings):
        return
    next_a, next_b = clone(a), clone(b)
    play_both(next_a, next_b, move)
    if next_a.end:
        note(trail, findings, signature(ENDS_ANYWAY, game, NO_KIND, next_a.end, 0), 0)
        return
    replies, fatal = move_buffer(), NO_MOVE
    for index in range(_possible(next_a, next_b, game ^ 1, replies)):
        reply = replies[index]
        last_a, last_b = clone(next_a), clone(next_b)
        if game:
            rules.play(last_a, reply)
        else:
            rules.play(last_b, reply)
        verdict = wide(last_a.end if game else last_b.end) & VERDICT
        if verdict == LOSS or verdict == DRAW:
            trail.line[trail.plies + 1], trail.traced, fatal = reply, 2, reply
            if _note_if_step_differs(next_a, next_b, game ^ 1, reply, trail, findings):
                return
    if fatal:
        note(trail, findings, signature(TOLERATED, game, NO_KIND, 0, 0), 0)
    elif alone:
        note(trail, findings, signature(UNEXPLAINED, game, _mover(a, move), 0, 0), 0)
