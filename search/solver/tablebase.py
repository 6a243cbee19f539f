"""One game's tables, each built when it is first needed, after those that it depends on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from search.inputs.errors import InputError
from search.solver.build import TablesMissing, build, scout
from search.solver.hooks import BLACK
from search.solver.index import MAX_PIECES
from search.solver.material import Endings, Material
from search.solver.store import Store

MAX_NEW_TABLES = 50  # of the largest size, for one ending
MAX_DEPTH = 200  # tables, each of which leads to the next


class Progress(NamedTuple):
    """The table in hand, and the entries solved and to solve in all tables planned so far."""

    table: str
    done: int
    total: int


class Tablebase:
    def __init__(self, endings: Endings, report: Callable[[Progress], None] | None = None) -> None:
        self.endings = endings
        self._report = report or (lambda progress: None)
        self._store = Store(endings)
        self._needs: dict[Material, list[Material]] = {}
        self._planned: set[Material] = set()
        self._done = 0

    def table(self, material: Material, above: tuple[Material, ...] = ()) -> np.ndarray:
        """The value at each index of a material. `above` are the tables that wait for it."""
        seen = self._seen_as(material)
        stored = self.endings.table_of(seen)
        values = self._store.load(stored)
        if values is None:
            values = self._build(stored, above)
        count = len(seen.pieces)
        slots = sorted(range(count), key=lambda slot: self.endings.alike(seen.pieces[slot]))
        # The first piece has the lowest bits, so it is the last axis.
        axes = [count - slots.index(slot) for slot in reversed(range(count))]
        values = values.reshape(2, *[64] * count).transpose(0, *axes).ravel()
        # A half turn and the other side to move complement every bit of an index.
        return values if seen == material else values[::-1].copy()

    def _seen_as(self, material: Material) -> Material:
        """The material, or its pieces with the colours swapped if that is how it is stored."""
        lasting = self.endings.lasting_if_swapped(material.lasting)
        if lasting is None:
            return material
        swapped = Material(tuple(piece ^ BLACK for piece in material.pieces), lasting)
        return min(material, swapped, key=self.endings.table_of)

    def _absent(self, needs: list[Material]) -> Iterator[Material]:
        """The tables that serve for these needs, where they are not yet stored."""
        for need in needs:
            if not self._store.has(stored := self.endings.table_of(self._seen_as(need))):
                yield stored

    def _build(self, material: Material, above: tuple[Material, ...]) -> np.ndarray:
        name, chain = self.endings.write(material), (*above, material)

        def report(share: float) -> None:
            total = self._done + sum(planned.entries for planned in self._planned)
            self._report(Progress(name, self._done + int(share * material.entries), total))

        while True:
            self._plan(material, above)
            needs = self._needs[material]
            for need in self._absent(needs):
                self._build(need, chain)
            try:
                tables = (self.table(need, chain) for need in needs)
                values = build(self.endings, material, needs, tables, report)
                break
            except TablesMissing as error:  # a rare move, which the scouts did not meet
                needs += error.materials
        self._store.save(material, values)
        report(1)
        self._planned.remove(material)
        self._done += material.entries
        return values

    def _plan(self, material: Material, above: tuple[Material, ...]) -> None:
        """Find the tables to build before any is, so that a refusal comes first."""
        write = self.endings.write
        refusal = f"cannot solve {write((*above, material)[0])} in {self.endings.game.spec}"
        if material in above or len(above) > MAX_DEPTH:
            raise InputError(
                f"{refusal}: play can leave {write(material)} and return to it, "
                "so its tables cannot be solved one after another"
            )
        self._planned.add(material)
        if sum(len(planned.pieces) == MAX_PIECES for planned in self._planned) > MAX_NEW_TABLES:
            raise InputError(
                f"{refusal} at once: it leads to over {MAX_NEW_TABLES} new tables of "
                f"{MAX_PIECES} pieces. Solve some of them first, such as {write(material)}."
            )
        if material not in self._needs:
            self._needs[material] = scout(self.endings, material)
        for need in self._absent(self._needs[material]):
            if need not in self._planned or need in above:
                self._plan(need, (*above, material))
