"""Playing a move."""

from eeex.kernels import layout, settings
from eeex.kernels.attacks import BACK_RANKS, forward
from eeex.kernels.board import (
    basic_kind,
    capturable,
    kind_on,
    piece_key,
    remove,
    royals,
    toggle,
)
from eeex.kernels.settings import Capture
from eeex.kernels.threats import pass_turn
from eeex.record import CHESS, CLAIMS, KING, KNIGHT, PASS, PAWN, PLASTIC, REASONS, ROOK
from search.compiler.jit import Record, helper, inline
from search.game.codes import DRAW, LOSS, REASON_SHIFT, WIN, ending_code
from search.kernel.bits import lowest, rest, shr, wide
from search.kernel.lists import detail, mover, origin, target

ROYAL_LOST = ending_code(LOSS, REASONS, "royal piece captured")
ROYAL_WON = ending_code(WIN, REASONS, "royal piece captured")
TIE = ending_code(DRAW, REASONS, "tie")


@inline
def _carry(state: Record, move: int) -> None:
    """Take the mover to an empty square, and promote it."""
    side, start, end = state.side, origin(move), target(move)
    kind = detail(move) or mover(move)
    if kind == PLASTIC or state.plastic & 1 << start:
        state.plastic = state.plastic & ~(1 << start) | 1 << end
        kind = KNIGHT
    toggle(state, side, mover(move), start)
    toggle(state, side, kind, end)
    state.rights &= ~(1 << start)
    if mover(move) == KING and (state.dialect != CHESS or start == layout.king_home(side)):
        state.rights &= ~state.colour[side]


@inline
def castling_king_reaches(state: Record, move: int) -> int:
    """The square on which a move leaves the king if it castles, and otherwise -1."""
    return target(move) if mover(move) == KING and abs(target(move) - origin(move)) == 2 else -1


@inline
def castle(state: Record, move: int) -> None:
    side, start, end = state.side, origin(move), target(move)
    crossed = (start + end) >> 1
    toggle(state, side, KING, start)
    toggle(state, side, KING, end)
    toggle(state, side, ROOK, start + 3 if end > start else start - 4)
    toggle(state, side, ROOK, crossed)
    state.rights &= ~(255 << 56 * side)
    pass_turn(state)
    if state.dialect != CHESS:
        state.water, state.analog = 1 << start, 1 << crossed


@inline
def _play_quiet(state: Record, move: int) -> None:
    start, end = origin(move), target(move)
    _carry(state, move)
    pass_turn(state)
    if mover(move) == PAWN:
        state.clock = 0
        if abs(end - start) == 16 and not BACK_RANKS & 1 << end:
            state.orange = 1 << (start + end >> 1)


@helper
def _play_capture(state: Record, move: int) -> None:
    side, square = wide(state.side), target(move)
    victim, victim_square = kind_on(state, square), square
    prizes = royals(state, side ^ 1)
    decisive = prizes & 1 << square != 0
    on_orange = state.orange & 1 << square != 0
    if mover(move) == PAWN or not on_orange:
        state.clock = 0
    if mover(move) == PAWN and on_orange:
        remove(state, square - forward(side))
        if state.dialect == CHESS:
            victim, victim_square = PAWN, square - forward(side)
    remove(state, square)
    if decisive or settings.capturer_moves(state):
        _carry(state, move)

    capture = Capture(side, origin(move), square, victim, victim_square)
    if decisive:
        settings.on_royal_capture(state, capture)
    else:
        settings.on_capture(state, capture)
    if prizes & ~royals(state, side ^ 1):
        rex_taken = not state.kind[KING] & state.colour[side ^ 1]
        state.end = TIE if state.claim and rex_taken else ROYAL_LOST
    if settings.mutated(state) and state.dialect == CHESS:
        _drop_kingless_rights(state)
    pass_turn(state)


@helper
def _drop_kingless_rights(state: Record) -> None:
    for side in range(2):
        if not state.kind[KING] & state.colour[side] & 1 << layout.king_home(side):
            state.rights &= ~state.colour[side]


@helper
def _judge(state: Record) -> None:
    """End the game if a side has lost its king or met a mutator's goal. The mover comes first."""
    for side in (state.side ^ 1, wide(state.side)):
        verdict = WIN if side == state.side else LOSS
        if state.end:
            return
        if settings.royal(state) and not state.kind[KING] & state.colour[side ^ 1]:
            state.end = ROYAL_WON if verdict == WIN else ROYAL_LOST
        elif settings.winning_reason(state, side):
            state.end = verdict | settings.winning_reason(state, side) << REASON_SHIFT


@helper
def play(state: Record, move: int) -> None:
    state.clock += 1
    state.number += state.side
    if settings.may_pass(state) and move & PASS:
        pass_turn(state)
    elif capturable(state, mover(move) == PAWN) & 1 << target(move):
        _play_capture(state, move)
    elif castling_king_reaches(state, move) >= 0:
        castle(state, move)
    else:
        _play_quiet(state, move)
    state.claim = move & CLAIMS != 0
    if settings.mutated(state) and not state.end:
        settings.after_move(state)
        _judge(state)


@helper
def derive(state: Record) -> None:
    state.key = 0
    squares = state.colour[0] | state.colour[1]
    while squares:
        square = lowest(squares)
        state.key ^= piece_key(shr(state.colour[1], square), basic_kind(state, square), square)
        squares = rest(squares)
    state.end = 0
    _judge(state)
