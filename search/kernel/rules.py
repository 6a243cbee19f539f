"""The game interface: all that a search may ask of a position.

A function that lists moves writes them to `out` from index `n` on and returns the new end. Lists
and counts are empty once the game's own rules have ended it. They leave the house draws aside.
"""

# mypy: disable-error-code="empty-body"

from search.kernel.dispatch import dispatched, optional
from search.kernel.jit import Array, Bitboard, Record


@dispatched
def derive(state: Record) -> None:
    """Fill in `key` and `end` of a position that was read or built by hand."""


@dispatched
def all_moves(state: Record, out: Array, n: int) -> int:
    """List every legal move."""


@dispatched
def safe_moves(state: Record, out: Array, n: int) -> int:
    """List the legal moves that do not lose on the reply by the rules' own definition."""


@dispatched
def noisy_moves(state: Record, out: Array, n: int) -> int:
    """List the safe moves that have a `gain`."""


@dispatched
def count_all(state: Record) -> int:
    """The length of `all_moves`."""


@dispatched
def count_safe(state: Record) -> int:
    """The length of `safe_moves`."""


@dispatched
def play(state: Record, move: int) -> None:
    """Play a listed move in place. The sides alternate."""


@dispatched
def key(state: Record) -> int:
    """A hash that is equal for positions that count as a repetition."""


@dispatched
def stuck(state: Record) -> int:
    """The ending of a position with no safe move and no `end`. It may be ONGOING or DOOMED."""


@dispatched
def dead(state: Record) -> bool:
    """Whether the material draw holds."""


@dispatched
def draws_apply(state: Record) -> bool:
    """Whether the house draws may end the game here."""


@dispatched
def in_check(state: Record) -> bool:
    """Whether the side to move would lose at once if it passed."""


@dispatched
def gain(state: Record, move: int) -> int:
    """Roughly what a move wins at once, in units of score. It is 0 for a quiet move."""


@dispatched
def exchange(state: Record, move: int, enough: int) -> int:
    """What a move wins after the best captures on its square. Asked only under EXCHANGE.

    If that is `enough` or more, any such value will do.
    """


@dispatched
def pass_turn(state: Record) -> None:
    """Give the move to the opponent."""


@dispatched
def permits(state: Record) -> int:
    """The assumptions that are sound here: STAND_PAT, NULL_MOVE and the others in `codes`."""


@dispatched
def terms(state: Record, sink: Array) -> int:
    """The sum of `term(sink, index, count)` over White's features, less Black's."""


@dispatched
def phase(state: Record) -> int:
    """From FULL_PHASE in the opening down to 0."""


@optional
def planes(state: Record, side: int) -> tuple[Bitboard, ...]:
    """A side's features, for a network: at most 16 bitboards, such as one for each kind of piece.

    The first is not a set of squares. Its bits are other facts, such as the pieces in hand.
    """
    return (0,)


@optional
def mirrored(state: Record, side: int) -> bool:
    """Whether a side sees the board with its files reversed.

    If it always sees its king on the same half, a network learns both halves from each position.
    """
    return False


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
