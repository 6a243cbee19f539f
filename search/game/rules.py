"""The game interface: all that a search may ask of a position.

A game must supply `all_moves`, `play` and `planes`. Every other function has a default, which is
its body here. `search.game.compiled.Rules` is where a game lists its own.

A function that lists moves writes them to `out` from index `n` on and returns the new end. Lists
and counts are empty once the game's own rules have ended it. They leave the house draws aside.
"""

# mypy: disable-error-code="empty-body"

from search.compiler.dispatch import dispatched, optional
from search.compiler.jit import Array, Bitboard, Record
from search.evaluation.terms import PLANE_TERMS, folded_seat, term
from search.game.codes import (
    FULL_PHASE,
    LOSS,
    NO_MOVE_LEFT,
    NO_PROGRESS,
    NO_PROGRESS_PLIES,
    ONGOING,
    REDUCTIONS,
    REPETITION,
    STAND_PAT,
)
from search.kernel.bits import has, lowest, popcount, rest, wide, word_of
from search.kernel.grid import as_bitboard, target_on
from search.kernel.lists import move_buffer
from search.kernel.rng import mix

_PIECE = 100  # score
_FULL_BOARD = 32  # pieces


@dispatched
def all_moves(state: Record, out: Array, n: int) -> int:
    """List every legal move."""


@dispatched
def play(state: Record, move: int) -> None:
    """Play a listed move in place. The sides alternate. A move that ends the game sets `end`."""


@dispatched
def planes(state: Record, side: int) -> tuple[Bitboard, ...]:
    """A side's features: at most MAX_PLANES bitboards, such as one for each kind of piece.

    The first is not a set of squares. Its bits are other facts, such as the pieces in hand.
    """


@optional
def derive(state: Record) -> None:
    """Fill in `end`, and `key` if the game keeps one, for a position that was read from text."""


@optional
def safe_moves(state: Record, out: Array, n: int) -> int:
    """List the legal moves that do not lose on the reply by the rules' own definition."""
    return all_moves(state, out, n)


@optional
def noisy_moves(state: Record, out: Array, n: int) -> int:
    """List the safe moves that have a `gain`."""
    kept = n
    for index in range(n, safe_moves(state, out, n)):
        out[kept] = out[index]
        kept += gain(state, out[kept]) != 0
    return kept


@optional
def count_all(state: Record) -> int:
    """The length of `all_moves`."""
    return all_moves(state, move_buffer(), 0)


@optional
def count_safe(state: Record) -> int:
    """The length of `safe_moves`."""
    return safe_moves(state, move_buffer(), 0)


@optional
def key(state: Record) -> int:
    """A hash that is equal for positions that count as a repetition."""
    found = 1 + wide(state.side)
    for side in range(2):
        for bits in planes(state, side):
            found = mix(mix(found) ^ word_of(bits))
    return found


@optional
def stuck(state: Record) -> int:
    """The ending of a position with no safe move and no `end`. It may be ONGOING or DOOMED."""
    return LOSS | NO_MOVE_LEFT


@optional
def dead(state: Record) -> bool:
    """Whether the material draw holds."""
    return False


@optional
def window(state: Record) -> int:
    """How many plies ago, at most, this position can have stood on the board."""
    return wide(state.clock)


@optional
def repetitions(state: Record) -> int:
    """The occurrence of a position that ends the game, or 0 if none does."""
    return 3


@optional
def plies_left(state: Record) -> int:
    """The plies until want of progress ends the game."""
    return NO_PROGRESS_PLIES - state.clock


@optional
def ruling(state: Record, cycle: int) -> int:
    """The ending by want of progress or by repetition, or ONGOING. It need not be a draw.

    `cycle` is the plies since the first of the occurrences that end the game, or 0.
    """
    if plies_left(state) <= 0:
        return NO_PROGRESS
    return REPETITION if cycle else ONGOING


@optional
def draws_apply(state: Record) -> bool:
    """Whether the house draws may end the game here."""
    return True


@optional
def in_check(state: Record) -> bool:
    """Whether the side to move would lose at once if it passed."""
    return False


@optional
def gain(state: Record, move: int) -> int:
    """Roughly what a move wins at once, in units of score. It is 0 for a quiet move."""
    prey = as_bitboard(state, 0)
    for bits in planes(state, state.side ^ 1)[1:]:
        prey |= bits
    return _PIECE * has(prey, target_on(state, move))


@optional
def exchange(state: Record, move: int, enough: int) -> int:
    """SEE: what a move wins after the best captures on its square. Asked only under EXCHANGE.

    If that is `enough` or more, any such value will do.
    """
    return gain(state, move)


@optional
def pass_turn(state: Record) -> None:
    """Give the move to the opponent."""
    state.side ^= 1


@optional
def permits(state: Record) -> int:
    """The assumptions that are sound here: STAND_PAT, NULL_MOVE and the others in `codes`."""
    return STAND_PAT | REDUCTIONS


@optional
def terms(state: Record, sink: Array) -> int:
    """The sum of `term(sink, index, count)` over White's features, less Black's.

    By default these are the pieces of each plane and their squares: see `terms_of_planes`.
    """
    total = 0
    for side in range(2):
        kinds = planes(state, side)[1:]
        for kind, bits in enumerate(kinds):
            total += term(sink, kind, (1 - 2 * side) * popcount(bits))
            while bits:
                place = seat(state, lowest(bits))
                square = len(kinds) + PLANE_TERMS * kind + folded_seat(state, side, place)
                total, bits = total + term(sink, square, 1 - 2 * side), rest(bits)
    return total


@optional
def phase(state: Record) -> int:
    """From FULL_PHASE in the opening down to 0."""
    pieces = 0
    for side in range(2):
        for bits in planes(state, side)[1:]:
            pieces += popcount(bits)
    return min(pieces, _FULL_BOARD) * FULL_PHASE // _FULL_BOARD


@optional
def mirrored(state: Record, side: int) -> bool:
    """Whether a side sees the board with its files reversed.

    If it always sees its king on the same half, a network learns both halves from each position.
    """
    return False


@optional
def same_way(state: Record) -> bool:
    """Whether both sides make for one end of the board. Otherwise Black sees it turned over."""
    return False


@optional
def seat(state: Record, square: int) -> int:
    """The number that a network knows a square by. On a large board it is from `Size.seats`."""
    return square


@optional
def structure(state: Record) -> tuple[int, int, int]:
    """Three parts of a position that change slowly, each as any integer, such as the pawns.

    The search learns how far the evaluation is off in positions that share one.
    """
    return 0, 0, 0


@optional
def checking_squares(state: Record, out: Array) -> None:
    """For each of the eight kinds that a move can name, where it would roughly give check.

    `out` is all zero beforehand.
    """
