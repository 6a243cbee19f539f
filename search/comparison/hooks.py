"""What a game supplies beyond `rules` so that it can be compared with similar games.

Such games encode a move alike, and their `state.key` is equal when a player sees the same pieces.
"""

# mypy: disable-error-code="empty-body"

from search.compiler.dispatch import dispatched
from search.compiler.jit import Array, Record

EMPTY = 0
TRACE = 1  # looks empty, but the game keeps something there
FIRST_PIECE = 2


@dispatched
def seen(state: Record, square: int) -> int:
    """EMPTY, TRACE, or FIRST_PIECE + 2 * kind + side for the piece that a player sees."""


@dispatched
def possible_moves(state: Record, out: Array, n: int) -> int:
    """List the moves that the pieces have, safe or not. `play` accepts them all."""
