"""What the pieces are worth by their moves alone."""

import numpy as np

from eeex.geometry import attack_rays
from eeex.record import CHESS, KING, PAWN, WHITE
from search.evaluation.linear import CROWDING, SCORE_PER_MOVE, expected_moves


def _pawn_moves(square: int) -> float:
    if not 8 <= square < 56:
        return np.nan
    captures = sum(map(len, attack_rays(PAWN, square, WHITE, CHESS))) * CROWDING / 2
    return captures + (1 - CROWDING)


def moves_by_square(dialect: int) -> np.ndarray:
    """The moves that each kind can expect on each square. NaN where it never stands."""
    officers = [
        [expected_moves(attack_rays(kind, square, WHITE, dialect)) for square in range(64)]
        for kind in range(PAWN + 1, KING + 1)
    ]
    return np.array([[_pawn_moves(square) for square in range(64)], *officers])


# For ordering and exchanges, which need only rough values.
VALUES = np.rint(SCORE_PER_MOVE * np.nanmean(moves_by_square(CHESS), axis=1)).astype(np.int64)
