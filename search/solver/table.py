"""A solved table, as one material reads it."""

from collections.abc import Iterator, Sequence

import numpy as np

from search.kernel.bits import squares_of
from search.solver.layout import find_entries, rearranged, stored_placement
from search.solver.material import Material
from search.solver.symmetry import Symmetry
from search.solver.values import NO_POSITION

STRETCH = 1 << 20  # entries that are handled at a time


class Table:
    """`values` may be stored for another order of the pieces, or with the colours swapped."""

    def __init__(
        self,
        material: Material,
        values: np.ndarray,
        stored: np.ndarray,
        slots: Sequence[int],
        turn: Symmetry | None,
    ) -> None:
        self.material, self.values, self.layout = material, values, rearranged(stored, slots, turn)
        self._stored, self._slots, self._turn = stored, slots, turn

    def at(self, placements: np.ndarray) -> np.ndarray:
        """The value of each placement."""
        entries = np.empty(len(placements), np.int64)
        find_entries(self.layout, placements, entries)
        return np.where(entries < 0, NO_POSITION, self.values[entries])

    def value(self, placement: int) -> int:
        return int(self.at(np.array([placement]))[0])

    def stretches(self, side: int) -> Iterator[tuple[int, np.ndarray, int]]:
        """A side's entries: where each stretch starts, its values, and how many placements each
        of them stands for."""
        layout = self._stored[0]
        kept = layout["kept"][: layout["kept_count"]]
        block = len(self.values) // (2 * len(kept))
        for place, anchor in enumerate(kept, len(kept) * (side ^ bool(self._turn))):
            images, end = len(squares_of(layout["orbits"][anchor])), (place + 1) * block
            for start in range(place * block, end, STRETCH):
                yield start, self.values[start : min(start + STRETCH, end)], images

    def placement_with(self, side: int, value: int) -> int | None:
        """Some placement that has this value with this side to move."""
        for start, values, _ in self.stretches(side):
            if len(found := np.flatnonzero(values == value)):
                stored = stored_placement(self._stored, start + int(found[0]))
                placement = side << 6 * len(self._slots)
                for place, slot in enumerate(self._slots):
                    square = stored >> 6 * place & 63
                    placement |= (self._turn[square] if self._turn else square) << 6 * slot
                return placement
        return None
