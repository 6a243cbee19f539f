"""Solving one table. Kernels get a short stretch at a time, so Ctrl-C is noticed between them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from search.inputs.errors import InputError
from search.kernel.bits import bitboard
from search.solver.backward import retreat
from search.solver.forward import survey
from search.solver.graph import EDGE_SHIFT, HOPE_BITS, Exits, Graph
from search.solver.hooks import BLACK
from search.solver.index import TOO_LARGE
from search.solver.layout import LAYOUT, MAX_PIECES
from search.solver.material import Endings, Material
from search.solver.table import STRETCH, Table
from search.solver.values import DRAWN, LOST, UNDECIDED

SCOUTS = 20_000  # random entries, at least, that are asked what their moves do
ENTRIES_A_SCOUT = 1000
MAX_EXITS = 64
MAX_PENDING = 4096  # positions that follow from one entry
# Room that is reserved, for each entry and in all. Only what is used takes memory.
EDGES_AN_ENTRY, MAX_EDGES = 3, 1 << 27
MAX_EXTRA_NODES = 1 << 26
FORWARD_SHARE = 0.6  # of the time, roughly

Report = Callable[[float], None]


class Outline(NamedTuple):
    """What a sample shows of a table."""

    needs: list[Material]
    """The tables that its moves lead to."""
    targets: np.ndarray
    """[slot, square] The squares that a piece shifts to."""


class TablesMissing(Exception):
    """Moves lead to tables that were not supplied."""

    def __init__(self, materials: list[Material]) -> None:
        self.materials = materials


def scout(endings: Endings, material: Material) -> Outline:
    job, exits = endings.new_job(material), _exits(endings, [], iter(()))
    job["scouting"] = True
    graph = _graph(endings, material, np.zeros((MAX_PIECES, 64), np.int64), nodes=0)
    entries = endings.entries(material)
    sample = np.random.default_rng(0).integers(entries, size=SCOUTS + entries // ENTRIES_A_SCOUT)
    survey(job, endings.empty, graph, exits, _queue(endings), sample)
    return Outline(_tables_met(endings, material, job, exits), graph.targets)


def memory_needed(endings: Endings, material: Material, outline: Outline) -> int:
    """The bytes of a table's values and rows, and of the tables that it needs."""
    entries, (_, row_bytes) = endings.entries(material), _rows(material, outline.targets)
    values = entries + sum(map(endings.entries, outline.needs))
    return 2 * values + entries // 2 * int(row_bytes.sum())


def build(
    endings: Endings, material: Material, outline: Outline, tables: Iterator[Table], report: Report
) -> np.ndarray:
    """The values of a table, given the `tables` that its outline needs."""
    graph = _forward(endings, material, outline, _exits(endings, outline.needs, tables), report)
    _backward(graph, material, report)
    highest = np.flatnonzero(graph.due[:UNDECIDED]).max(initial=DRAWN)
    values = graph.values[: endings.entries(material)]
    del graph  # its rows make room for the copy
    for part in _parts(len(values)):
        values[part][values[part] >= UNDECIDED] = DRAWN
    return values.astype(np.min_scalar_type(highest), copy=False)


def _forward(
    endings: Endings, material: Material, outline: Outline, exits: Exits, report: Report
) -> Graph:
    entries = endings.entries(material)
    graph = _graph(endings, material, outline.targets, entries + min(entries, MAX_EXTRA_NODES))
    job, queue, parts = endings.new_job(material), _queue(endings), _parts(entries)
    job["tables"] = len(outline.needs)
    for done, part in enumerate(parts, 1):
        survey(job, endings.empty, graph, exits, queue, np.arange(part.start, part.stop))
        report(FORWARD_SHARE * done / len(parts))
    if missing := _tables_met(endings, material, job, exits)[len(outline.needs) :]:
        raise TablesMissing(missing)
    edges = graph.edges[: job["edges"][0]]
    edges.sort()
    return graph._replace(values=graph.values[: job["nodes"][0]], edges=edges)


def _backward(graph: Graph, material: Material, report: Report) -> None:
    parts = _parts(len(graph.values))
    ends = np.searchsorted(graph.edges, [part.stop << EDGE_SHIFT for part in parts])
    edges = np.split(graph.edges, ends[:-1])
    done, total = 0, max(1, int(np.count_nonzero(graph.values)))
    whites = len(material.army(0))
    for value in range(LOST, UNDECIDED):
        if graph.due[value]:
            for part, arriving in zip(parts, edges, strict=True):
                nodes = np.flatnonzero(graph.values[part] == value)
                if len(nodes):
                    retreat(graph, whites, nodes + part.start, arriving, value)
                    done += len(nodes)
            report(FORWARD_SHARE + (1 - FORWARD_SHARE) * done / total)


def _parts(nodes: int) -> list[slice]:
    return [slice(start, min(start + STRETCH, nodes)) for start in range(0, nodes, STRETCH)]


def _rows(material: Material, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each piece's shifts begin in a row, and the bytes of each side's rows."""
    widths = np.bitwise_count(targets.view(np.uint64)).max(axis=1)
    first_bits, used = np.zeros(MAX_PIECES, np.int64), np.full(2, HOPE_BITS)
    for slot, piece in enumerate(material.pieces):
        first_bits[slot] = used[piece // BLACK]
        used[piece // BLACK] += widths[slot]
    return first_bits, (used + 7) // 8


def _graph(endings: Endings, material: Material, targets: np.ndarray, nodes: int) -> Graph:
    first_bits, row_bytes = _rows(material, targets)
    whites = min(nodes, endings.entries(material) // 2)
    origins = [
        [bitboard(np.flatnonzero(leaving >> square & 1).tolist()) for square in range(64)]
        for leaving in targets
    ]
    return Graph(
        layouts=endings.layout(material),
        values=np.zeros(nodes, np.uint16),
        rows=np.zeros(row_bytes @ (whites, nodes - whites), np.uint8),
        row_bytes=row_bytes,
        first_bits=first_bits,
        targets=targets,
        origins=np.array(origins),
        edges=np.zeros(min(EDGES_AN_ENTRY * nodes, MAX_EDGES), np.int64),
        due=np.zeros(2 * UNDECIDED, np.bool_),
    )


def _queue(endings: Endings) -> np.ndarray:
    return np.empty(MAX_PENDING, endings.game.dtype)


def _exits(endings: Endings, needs: Sequence[Material], tables: Iterator[Table]) -> Exits:
    exits = Exits(
        materials=np.zeros((MAX_EXITS, 2), np.int64),
        layouts=np.zeros(MAX_EXITS, LAYOUT),
        starts=np.full(MAX_EXITS, -1),
        values=np.empty(sum(map(endings.entries, needs)), np.uint16),
    )
    start = 0
    for number, table in enumerate(tables):
        exits.materials[number] = table.material.code, table.material.lasting
        exits.layouts[number], exits.starts[number] = table.layout[0], start
        exits.values[start : start + len(table.values)] = table.values
        start += len(table.values)
    return exits


def _tables_met(
    endings: Endings, material: Material, job: np.ndarray, exits: Exits
) -> list[Material]:
    met = exits.materials[: job["tables"][0]].tolist()
    refusal = f"cannot solve this ending of {endings.game.spec}: in {endings.write(material)},"
    if any(code == TOO_LARGE for code, _ in met):
        raise InputError(f"{refusal} a move leads to more than {MAX_PIECES} pieces")
    if job["full"][0]:
        raise InputError(f"{refusal} too many moves do more than move one piece")
    return [Material.of(code, lasting) for code, lasting in met]
