"""Counting the positions of an ending, and those on which two games disagree."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, permutations, product
from typing import NamedTuple

import numpy as np

from search.kernel.bits import squares_of
from search.solver.table import STRETCH, Table
from search.solver.values import DRAWN, LOST, NO_POSITION, PLY, VERDICTS, WON

_VERDICT_PAIRS = list(permutations((WON, DRAWN, LOST, NO_POSITION), 2))
KINDS_OF_CHANGE = [(side, VERDICTS[a], VERDICTS[b]) for side in (0, 1) for a, b in _VERDICT_PAIRS]
"""The side to move, and its verdict in each of two games."""


@dataclass(frozen=True)
class Counts:
    """The positions with one side to move, and what they are for that side. Lengths are plies."""

    positions: int
    wins: int
    draws: int
    losses: int
    longest: int
    """The greater of the two below, or 0 if nobody ever wins."""
    longest_win: int | None
    longest_loss: int | None


class Changed(NamedTuple):
    """Some placements with one kind of change, and their values in each game."""

    kind: tuple[int, str, str]
    placements: np.ndarray
    first: np.ndarray
    second: np.ndarray


def count(table: Table, side: int) -> Counts:
    tally = np.zeros(max(WON, int(table.values.max())) + 1, np.int64)
    for _, values, images in table.stretches(side):
        tally += images * np.bincount(values, minlength=len(tally))
    # A table has an entry for each order of like pieces.
    tally //= math.prod(map(math.factorial, Counter(table.material.pieces).values()))
    wins, losses = tally[WON::PLY], tally[LOST::PLY]
    win, loss = (max(np.flatnonzero(part).tolist(), default=None) for part in (wins, losses))
    totals = (int(part.sum()) for part in (tally[DRAWN:], wins, tally[DRAWN], losses))
    positions, won, drawn, lost = totals
    return Counts(positions, won, drawn, lost, max(win or 0, loss or 0), win, loss)


def longest(table: Table) -> int | None:
    """A placement that is as far from the end as any, if anybody ever wins."""
    if (value := int(table.values.max())) < LOST:
        return None
    found = table.placement_with(0, value)
    return table.placement_with(1, value) if found is None else found


def changes(first: Table, second: Table) -> Iterator[Changed]:
    """The positions whose verdicts differ, a stretch at a time."""
    squares = squares_of(first.layout["board"][0] | second.layout["board"][0])
    for side in (0, 1):
        for placements in _positions(first.material.pieces, squares, side):
            ours, theirs = first.at(placements), second.at(placements)
            differing = np.flatnonzero(_verdicts(ours) != _verdicts(theirs))
            placements, ours, theirs = placements[differing], ours[differing], theirs[differing]
            for here, there in _VERDICT_PAIRS:
                found = (_verdicts(ours) == here) & (_verdicts(theirs) == there)
                if found.any():
                    kind = side, VERDICTS[here], VERDICTS[there]
                    yield Changed(kind, placements[found], ours[found], theirs[found])


def _positions(pieces: tuple[int, ...], squares: list[int], side: int) -> Iterator[np.ndarray]:
    """Every placement on some squares, with like pieces in one order only."""
    inner, varied = np.zeros(1, np.int64), 0
    while varied < len(pieces) and len(inner) * len(squares) <= STRETCH:
        inner = np.add.outer(np.array(squares) << 6 * varied, inner).ravel()
        varied += 1
    for outer in product(squares, repeat=len(pieces) - varied):
        fixed = enumerate((*reversed(outer), side), varied)
        placements = inner | sum(square << 6 * slot for slot, square in fixed)
        for slot, (piece, following) in enumerate(pairwise(pieces)):
            if piece == following:
                lower, upper = (placements >> 6 * at & 63 for at in (slot, slot + 1))
                placements = placements[lower < upper]
        yield placements


def _verdicts(values: np.ndarray) -> np.ndarray:
    return np.minimum(values, LOST + (values & 1))
