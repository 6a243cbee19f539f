"""Where chess's draw by material is certain."""

from functools import cache

from fairy.variant import Variant
from fairy.worth import fairy_kinds
from search.pieces.regions import places

_AS_IN_CHESS = (
    "king", "flying_kings", "king_flees", "count_checks", "checkmated", "stalemated", "mate_needs",
    "drops", "gates", "petrified", "vital", "in_a_row", "in_a_square", "in_a_line", "repeated",
    "perpetual_check_loses", "tie_break",
)  # fmt: skip
_NARROWEST = 4  # squares. On less, a king and a knight may mate


@cache
def only_mate_wins(variant: Variant) -> bool:
    """Whether a king and a minor piece can do no more here than they can in chess."""
    board, usual = places(variant.size), Variant()
    obstacles = (
        any(getattr(variant, key) != getattr(usual, key) for key in _AS_IN_CHESS),
        variant.kind(variant.king) in fairy_kinds(variant),
        any(side.goal_zone or side.castling_wins != "never" for side in variant.sides),
        any(board - piece.region(side) for piece in variant.pieces for side in (0, 1)),
        any(piece.promotes_to for piece in variant.pieces),
        any(set(side.promoting) - {"P"} for side in variant.sides),
        min(variant.size) < _NARROWEST,
        variant.line and variant.files % 2,  # a leap over the edge may then keep its colour
    )
    return not any(obstacles)
