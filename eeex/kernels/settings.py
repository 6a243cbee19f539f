"""What the rules ask of a game's mutators. Each is a constant or a chain of hooks, fixed when
the kernels are compiled, so the plain games pay for none. `Mutator` documents them.
"""

# mypy: disable-error-code="empty-body"

from typing import NamedTuple

from search.compiler.dispatch import dispatched
from search.compiler.jit import Bitboard, Record


class Capture(NamedTuple):
    """A capture that has just been made. `side` made it, and `victim` is a kind."""

    side: int
    origin: int
    square: int
    victim: int
    victim_square: int


@dispatched
def mutated(state: Record) -> bool: ...
@dispatched
def hooked(state: Record) -> bool: ...
@dispatched
def has_unmeasured_goal(state: Record) -> bool:
    """Whether a mutator can be won, and does not say how near that is."""


@dispatched
def orthodox(state: Record) -> bool:
    """Whether pins and checks still tell which moves are safe, and captures still trade."""


@dispatched
def royal(state: Record) -> bool: ...
@dispatched
def castling(state: Record) -> bool: ...
@dispatched
def double_step_ranks(state: Record) -> Bitboard: ...
@dispatched
def capturer_moves(state: Record) -> bool: ...
@dispatched
def must_capture(state: Record) -> bool: ...
@dispatched
def may_pass(state: Record) -> bool: ...
@dispatched
def stalemate_verdict(state: Record) -> int: ...
@dispatched
def quiet_moves_have_effects(state: Record) -> bool: ...
@dispatched
def on_capture(state: Record, capture: Capture) -> None: ...
@dispatched
def on_royal_capture(state: Record, capture: Capture) -> None: ...
@dispatched
def after_move(state: Record) -> None: ...
@dispatched
def frozen(state: Record) -> Bitboard: ...
@dispatched
def forbids(state: Record, origin: int, target: int) -> bool: ...
@dispatched
def blast(state: Record, squares: Bitboard) -> Bitboard: ...
@dispatched
def winning_reason(state: Record, side: int) -> int:
    """The reason by which a side has won under a mutator, or 0."""


@dispatched
def dead(state: Record) -> bool: ...
@dispatched
def distance_to_goal(state: Record, side: int) -> int: ...
