"""What a mutator may change."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from inspect import isfunction
from typing import Literal

from eeex.kernels.settings import Capture
from search.compiler.jit import Bitboard, Record
from search.inputs.errors import InputError

HOOKS = (
    *("on_capture", "after_move", "counts", "frozen", "forbids", "blast"),
    *("wins", "distance", "dead"),
)
MAX_COUNTER = 99


@dataclass(frozen=True)
class Mutator:
    """One changed rule: some settings, and hooks, which are plain functions that numba compiles.

    The defaults are the rules of chess. Hooks of several mutators run in the order written.
    """

    name: str

    royal: bool = True
    """If False there is no check, a king is taken like any piece, and a pawn may become one."""
    castling: bool = True
    double_step_ranks: tuple[int, ...] = (2,)
    """The ranks, from 2 to 6 as the mover counts them, from which a pawn may step twice."""
    capturer_moves: bool = True
    must_capture: bool = False
    may_pass: bool = False
    stalemated: Literal["draws", "wins", "loses"] = "draws"
    """What becomes of the side that is stalemated."""
    counter: int = 0
    """If set, `state.counter[side]` starts at this, and is a field of the position."""
    pieces_are_a_burden: bool = False
    """Tells the evaluation that the goal is to lose one's pieces."""

    on_capture: Callable[[Record, Capture], None] | None = None
    """Changes the board after a capture, and after its promotion."""
    after_move: Callable[[Record], None] | None = None
    """Runs after every move that did not take a royal piece. The turn has gone over."""
    counts: Callable[[Record], bool] | None = None
    """Whether the move just made takes one from its side's `counter`. The turn has gone over."""
    frozen: Callable[[Record], Bitboard] | None = None
    """The pieces that cannot move, capture or give check."""
    forbids: Callable[[Record, int, int], bool] | None = None
    """Whether the move from one square to another is not a move. It then gives no check."""
    blast: Callable[[Record, Bitboard], Bitboard] | None = None
    """The squares on which a capture would remove one of these royal pieces, their own included.

    They may not depend on the other pieces. With this set, `on_capture` follows the capture of a
    royal piece too.
    """
    wins: Callable[[Record, int], bool] | None = None
    """Whether a side has won. The side that has moved is asked first."""
    distance: Callable[[Record, int], int] | None = None
    """Roughly how many steps a side is from `wins`, for the evaluation."""

    decides: tuple[str, ...] = ()
    """Matters that only one mutator of a game may decide, such as "the capturer's fate"."""
    needs_check: bool = False
    """Whether this makes no sense where nothing is royal."""
    dead: Callable[[Record], bool] | None = None
    """Whether the game is drawn by material. It is asked only if there is no other mutator."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"\w[\w -]{0,39}", self.name)):
            raise InputError("a mutator's name is 1 to 40 letters, digits, spaces and hyphens")
        for hook in HOOKS:
            function = getattr(self, hook)
            if function is not None and not isfunction(getattr(function, "py_func", function)):
                raise InputError(f"`{hook}` must be a function")
        for setting in ("double_step_ranks", "decides"):
            if not isinstance(getattr(self, setting), tuple):
                raise InputError(f"`{setting}` must be a tuple")
        if not all(isinstance(rank, int) and 2 <= rank <= 6 for rank in self.double_step_ranks):
            raise InputError("`double_step_ranks` must be ranks from 2 to 6")
        if not (isinstance(self.counter, int) and 0 <= self.counter <= MAX_COUNTER):
            raise InputError(f"`counter` must be a whole number from 0 to {MAX_COUNTER}")
        if self.counts and not self.counter:
            raise InputError("`counts` needs a `counter` to count down from")
        if self.stalemated not in ("draws", "wins", "loses"):
            raise InputError("`stalemated` must be one of draws, wins, loses")
