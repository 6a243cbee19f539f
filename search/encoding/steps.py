"""Actions for moves by a step of files and ranks: one plane for each step."""

from collections.abc import Iterable, Sequence

import numpy as np

from search.game.codes import TARGET_SHIFT
from search.pieces.betza import Moves, Step

# Clockwise from the mover's forward.
DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def rides(length: int) -> list[tuple[int, int]]:
    return [(files * k, ranks * k) for files, ranks in DIRECTIONS for k in range(1, length + 1)]


def with_steps_of(usual: Sequence[Step], pieces: Iterable[Moves]) -> list[Step]:
    """The usual steps, and then any others that some pieces make, as either side sees them."""
    legs = [leg for moves in pieces for leg in moves]
    made = {
        (sign * leg.step[0] * count, leg.step[1] * count)
        for leg in legs
        for count in range(1, leg.range + 1)
        for sign in (1, -1)
    }
    return [*usual, *sorted(step for step in made - set(usual) if max(map(abs, step)) < 8)]


def step_actions(steps: Sequence[tuple[int, int]]) -> np.ndarray:
    """For a move's two squares, its action, where each step of files and ranks has a plane."""
    table = np.zeros(4096, np.int16)
    for plane, (files, ranks) in enumerate(steps):
        for square in range(64):
            if 0 <= square % 8 + files < 8 and 0 <= square // 8 + ranks < 8:
                table[square | square + files + 8 * ranks << TARGET_SHIFT] = 64 * plane + square
    return table
