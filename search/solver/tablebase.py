"""One game's tables, each built when it is first needed, after those that it depends on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from search.inputs.errors import InputError
from search.solver.build import Outline, TablesMissing, build, memory_needed, scout
from search.solver.hooks import BLACK
from search.solver.material import Endings, Material
from search.solver.store import Store
from search.solver.symmetry import half_turn
from search.solver.table import Table

MAX_NEW_TABLES = 50  # large ones, for one ending
LARGE = 5_000_000  # entries: four pieces on 8×8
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
        self._outlines: dict[Material, Outline] = {}
        self._planned: set[Material] = set()
        self._done = 0

    def table(self, material: Material, above: tuple[Material, ...] = ()) -> Table:
        """`above` are the tables that wait for this one."""
        endings, seen = self.endings, self._seen_as(material)
        stored = endings.table_of(seen)
        values = self._store.load(stored)
        if values is None:
            values = self._build(stored, above)
        slots = sorted(range(len(seen.pieces)), key=lambda slot: endings.alike(seen.pieces[slot]))
        turn = None if seen == material else half_turn(endings.game.size)
        return Table(material, values, endings.layout(stored), slots, turn)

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
        entries = self.endings.entries(material)

        def report(share: float) -> None:
            total = self._done + sum(map(self.endings.entries, self._planned))
            self._report(Progress(name, self._done + int(share * entries), total))

        while True:
            self._plan(material, above)
            outline = self._outlines[material]
            for need in self._absent(outline.needs):
                self._build(need, chain)
            try:
                tables = (self.table(need, chain) for need in outline.needs)
                values = build(self.endings, material, outline, tables, report)
                break
            except TablesMissing as error:  # a rare move, which the scouts did not meet
                outline.needs.extend(error.materials)
        self._store.save(material, values)
        report(1)
        self._planned.remove(material)
        self._done += entries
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
        if sum(self.endings.entries(planned) > LARGE for planned in self._planned) > MAX_NEW_TABLES:
            raise InputError(
                f"{refusal} at once: it leads to over {MAX_NEW_TABLES} new tables of "
                f"millions of entries. Solve some of them first, such as {write(material)}."
            )
        if material not in self._outlines:
            self.endings.require_room(material)
            self._outlines[material] = scout(self.endings, material)
        outline = self._outlines[material]
        self.endings.require_room(material, memory_needed(self.endings, material, outline))
        for need in self._absent(outline.needs):
            if need not in self._planned or need in above:
                self._plan(need, (*above, material))
