"""How games end without a capture, and which positions count as the same."""

from eeex.kernels import settings
from eeex.kernels.attacks import DARK_SQUARES
from eeex.kernels.moves import count_possible, tie_needs_claim
from eeex.kernels.steps import orange_capturers
from eeex.kernels.threats import can_take_royal, in_check
from eeex.record import BISHOP, CHESS, KNIGHT, PASS, PAWN, QUEEN, REASONS, ROOK
from search.compiler.jit import Record, helper, inline
from search.game import rules
from search.game.codes import DOOMED, DRAW, LOSS, ONGOING, ending_code
from search.kernel.bits import rest
from search.kernel.lists import move_buffer, mover, target
from search.kernel.rng import mix

CHECKMATE = ending_code(LOSS, REASONS, "checkmate")
NO_MOVE_LEFT = ending_code(LOSS, REASONS, "no move")
STALEMATE = ending_code(0, REASONS, "stalemate")
TIE = ending_code(0, REASONS, "tie")
_FLAG_SPREAD = 0x2545F4914F6CDD1D  # keeps the flags from looking like a set of squares


@helper
def stuck(state: Record) -> int:
    if in_check(state):
        if state.dialect == CHESS:
            return CHECKMATE
        return DOOMED if count_possible(state) else NO_MOVE_LEFT
    if tie_needs_claim(state) and count_possible(state):
        return ONGOING
    verdict = settings.stalemate_verdict(state)
    return verdict | (TIE if state.dialect != CHESS and verdict == DRAW else STALEMATE)


@inline
def dead(state: Record) -> bool:
    if settings.mutated(state):
        return settings.dead(state)
    kind = state.kind
    if kind[PAWN] | kind[ROOK] | kind[QUEEN]:
        return False
    if kind[KNIGHT]:
        return not rest(kind[KNIGHT] | kind[BISHOP])
    return not kind[BISHOP] & DARK_SQUARES or not kind[BISHOP] & ~DARK_SQUARES


@helper
def draws_apply(state: Record) -> bool:
    return rules.count_safe(state) > 0 and not can_take_royal(state)


@helper
def _has_en_passant(state: Record) -> bool:
    moves = move_buffer()
    for index in range(rules.all_moves(state, moves, 0)):
        move = moves[index]
        if mover(move) == PAWN and not move & PASS and state.orange == 1 << target(move):
            return True
    return False


@inline
def key(state: Record) -> int:
    # Rights stand on the back ranks and the Orange does not, so they can share a word.
    squares = state.rights
    if orange_capturers(state) and _has_en_passant(state):
        squares |= state.orange
    flags = state.side | state.claim << 1 | state.counter[0] << 8 | state.counter[1] << 16
    return state.key ^ mix(squares) ^ mix(flags * _FLAG_SPREAD)
