"""The record that holds a position of any variant, and the bits of its moves and endings."""

from typing import Any

from search.game.board import Size
from search.game.codes import DETAIL_SHIFT, DRAW, HOUSE_DRAWS, LOSS, ONGOING, WIN, ending_code
from search.pieces.table import SLOTS


def fields(grid: Size) -> list[Any]:
    """Only a large board has the fields of the chase, which every move would have to copy."""
    usual = [
        ("colour", grid.bitboard, (2,)),
        ("kind", grid.bitboard, (SLOTS,)),
        ("walls", grid.bitboard),
        ("rights", grid.bitboard),  # the pieces that may be castled with
        ("gates", grid.bitboard),
        ("passant", grid.bitboard),  # the en passant squares
        ("table", "i8"),  # the address of the rules
        ("on", "u1", (grid.cells,)),  # the token on each occupied square
        ("hand", "u1", (2, SLOTS)),
        ("count_limit", "i4"),  # these two are the plies of Makruk's counting, or 0
        ("count_ply", "i4"),
        ("king_homes", "u1", (2,)),  # where each side castles from
        ("counter", "u1", (2,)),  # the checks that each side still needs, or a mutator's counter
        ("checks_in_a_row", "u1", (2,)),
        ("forceful", "u1", (2,)),  # whether one of those checks was by a kind in `mate_needs`
        ("passer", "u1"),  # the square of the piece that can be taken en passant
        ("last", "u1"),  # what the last move was: see below
    ]
    chase = [
        ("chased", grid.bitboard),
        (
            "chased_for",
            "u1",
            (grid.cells,),
        ),  # by square: the moves for which each of those has been
        ("chases_in_a_row", "u1", (2,)),  # by the side that chases: the longest of those series
        ("checks_made", "u2", (2,)),  # since the last progress
        ("began_with_check", "u1"),  # whether that was a check too
        ("first_side", "u1"),  # and who was to move after it
    ]
    return [*usual, *chase] if grid.is_wide else usual


MOVED, DROPPED, PASSED, PASSED_TOO, CASTLED = range(5)  # CASTLED + 1 is to the kingside

# A token is a kind, and above it a mark. The mark is 0, or one more than the kind that the piece
# was promoted from. A piece that was a pawn and chose its kind is marked with that kind itself.
MARK_SHIFT = 4

# A move's own bits are an action, and below it the kind that the move's text names, if any.
# A drop and a pass leave the square that they reach. FLAG marks castling and en passant.
ACTION_SHIFT = DETAIL_SHIFT + 4
ACTION = 15 << ACTION_SHIFT
PROMOTES, TURNS, TURNS_BACK, GATES, DROPS, DROPS_TURNED, PASSES = (
    action << ACTION_SHIFT for action in range(1, 8)
)

# The names of the mutators that have hooks follow these.
REASONS = (
    *HOUSE_DRAWS, "checkmate", "stalemate", "royal piece captured", "forbidden mate", "checks",
    "extinction", "goal reached", "castling", "connection", "full board", "both passed",
    "perpetual check", "counting", "perpetual chase",
)  # fmt: skip
VERDICTS = {"wins": WIN, "loses": LOSS, "draws": DRAW, "plays on": ONGOING}


def reason(name: str) -> int:
    """An ending's code, less its verdict."""
    return ending_code(0, REASONS, name)
