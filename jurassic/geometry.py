"""Where the dinosaurs go on an empty board, and what that makes them worth."""

import numpy as np

from jurassic.record import LETTERS, PTERODACTYL, SPINOSAUR, UTAHRAPTOR, VELOCIRAPTOR
from search.evaluation.linear import CROWDING, SCORE_PER_MOVE, expected_moves
from search.game.board import DIAGONAL, ORTHOGONAL, ray

_KNIGHT = [(f * a, r * b) for f, r in DIAGONAL for a, b in ((1, 2), (2, 1))]


def rays(kind: int, square: int) -> list[list[int]]:
    """A Utahraptor's rays are its step, or the square that it jumps and then its landing."""
    if kind == PTERODACTYL:
        steps, length = list(DIAGONAL), 2
    elif kind in (UTAHRAPTOR, VELOCIRAPTOR):
        steps, length = list(ORTHOGONAL), 2
    else:
        steps, length = _KNIGHT if kind == SPINOSAUR else [*ORTHOGONAL, *DIAGONAL], 1
    return [ray(square, *step, length) for step in steps]


def _expected(kind: int, square: int, leap: bool) -> float:
    paths = rays(kind, square)
    if kind == UTAHRAPTOR:
        return sum((1 - CROWDING) * CROWDING**index for path in paths for index in range(len(path)))
    return expected_moves([[step] for path in paths for step in path] if leap else paths)


def moves_by_square(leap: bool) -> np.ndarray:
    """The moves that each kind can expect on each square."""
    return np.array([[_expected(k, s, leap) for s in range(64)] for k in range(len(LETTERS))])


# For ordering moves, which needs only rough values.
VALUES = np.rint(SCORE_PER_MOVE * moves_by_square(False).mean(axis=1)).astype(np.int64)
