"""The reflections and turns of a board, by which only a part of a table need be solved.

One piece is the anchor. Only positions with the anchor on a kept square are solved and stored: on
8×8 that is 10 squares under all eight symmetries, and 32 under two.
"""

from collections.abc import Callable, Sequence

import numpy as np

from search.game.board import FULL, Size

Symmetry = tuple[int, ...]
"""The square that each square goes to. Those beyond a smaller board stay where they are."""

IDENTITY = tuple(range(64))


def _moving(size: Size, move: Callable[[np.ndarray], np.ndarray]) -> Symmetry:
    board, moved = np.reshape(size.squares, (size.ranks, size.files)), np.arange(64)
    moved[board] = move(board)
    return tuple(moved.tolist())


def left_right(size: Size) -> Symmetry:
    return _moving(size, np.fliplr)


def half_turn(size: Size) -> Symmetry:
    return _moving(size, np.flip)


def all_symmetries(size: Size) -> tuple[Symmetry, ...]:
    """Eight for a square board, and four for any other."""
    found = [IDENTITY, left_right(size), _moving(size, np.flipud), half_turn(size)]
    if size.files == size.ranks:
        diagonal = _moving(size, np.transpose)
        found += [tuple(diagonal[square] for square in other) for other in found]
    return tuple(found)


ALL_EIGHT, LEFT_RIGHT, HALF_TURN = all_symmetries(FULL), left_right(FULL), half_turn(FULL)


def folds(symmetries: Sequence[Symmetry]) -> np.ndarray:
    """[anchor, square] A symmetry that keeps the anchor, or else brings it to a kept square."""
    options = (IDENTITY, *symmetries)
    return np.array([min(options, key=lambda moved: moved[anchor]) for anchor in range(64)])
