"""What the solver asks of a game, beyond its rules. No hook takes a move back.

Each is chosen by the type of `job`, the record of the table in hand, so a game's other kernels do
not depend on them. A piece is a number from 1 to 63 of the game's choice, plus BLACK for Black's.
"""

# mypy: disable-error-code="empty-body"

from search.compiler.dispatch import dispatched
from search.compiler.jit import Bitboard, Record

SIDE_SHIFT = 6
BLACK = 1 << SIDE_SHIFT

JOB_FIELDS = [
    ("material", "i8"),
    ("lasting", "i8"),
    ("pieces", "i8"),  # how many
    ("nodes", "i8"),  # the table's entries, and the pending positions met so far
    ("edges", "i8"),
    ("tables", "i8"),  # the other tables that moves have led to
    ("waiting", "i8"),  # pending positions whose moves are still to be listed
    ("scouting", "?"),  # only find out which other tables are needed, and which shifts are made
    ("full", "?"),  # an array has run out, so the result is void
]


@dispatched
def occupied(job: Record, state: Record) -> Bitboard: ...


@dispatched
def piece_on(job: Record, state: Record, square: int) -> int:
    """The piece on an occupied square. Pieces that the rules cannot tell apart may be one."""


@dispatched
def put(job: Record, state: Record, piece: int, square: int) -> None:
    """Put a piece on an empty square."""


@dispatched
def lasting(job: Record, state: Record) -> int:
    """In 31 bits, all else that outlives a move, such as rights. Each value has its own table."""


@dispatched
def admit(job: Record, state: Record, lasting: int) -> bool:
    """Give a placement its `lasting` part, and say whether it is a position of the table."""


@dispatched
def pending(job: Record, state: Record) -> bool:
    """Whether something that lasts for one move, such as en passant, may change the value."""


@dispatched
def only_shifts(job: Record, state: Record, move: int) -> bool:
    """Whether a safe move surely does nothing but carry a piece from its origin to its target.

    This saves playing the move, and False is always right.
    """
