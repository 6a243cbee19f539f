"""The record that holds a position of `chess`, `eeex` or `eeex-fixed`, and its constants.

The 72 cells are 64 squares and eight Fires, so bitboards serve. Which of the three games is
played is a field, `dialect`, so that they are compiled once between them.
"""

from typing import Any

from search.game.codes import DETAIL_SHIFT, FLAG, HOUSE_DRAWS

CHESS, PUBLISHED, FIXED = range(3)
DIALECTS = {"chess": CHESS, "eeex": PUBLISHED, "eeex-fixed": FIXED}

WHITE, BLACK = range(2)

# The six ways to move, each with a bitboard: Cart, GoldenKeyboard, Bop, Computer, LongRex, Rex.
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
# The kinds that only EEEX has. A PLASTIC is also in the KNIGHT bitboard. A MOOK and an ANALOG are
# also in the ROOK bitboard. An ORANGE and a WATER are in no colour's bitboard: rides pass them.
PLASTIC, MOOK = 6, 7
ANALOG, ORANGE, WATER, NOTHING = range(12, 16)
USUAL_KINDS = 6


def fields() -> list[Any]:
    return [("colour", "i8", (2,)), ("kind", "i8", (USUAL_KINDS,)), *_MARKS]


_MARKS = [
    ("plastic", "i8"),
    ("rights", "i8"),  # the Mooks, or the rooks that may castle
    ("orange", "i8"),  # in chess, the en passant square
    ("water", "i8"),
    ("analog", "i8"),
    ("dialect", "u1"),
    ("claim", "u1"),
    ("counter", "u1", (2,)),  # for a mutator that counts, such as three-check
]

# A move's own bits are the kind promoted to, or PASS. Its flag says that it makes the claim.
PASS = 1 << DETAIL_SHIFT + 7
CLAIMS = FLAG

# Each mutator's name follows these, as the reason for a win by its rule.
REASONS = (*HOUSE_DRAWS, "royal piece captured", "tie", "checkmate", "stalemate", "no move")
