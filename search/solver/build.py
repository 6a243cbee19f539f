"""Solving one table. Kernels get a short stretch at a time, so Ctrl-C is noticed between them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from search.inputs.errors import InputError
from search.solver import symmetry
from search.solver.backward import retreat, reverse
from search.solver.forward import survey
from search.solver.graph import Exits, Graph
from search.solver.index import MAX_PIECES, TOO_LARGE
from search.solver.material import Endings, Material
from search.solver.values import DRAWN, LOST, UNDECIDED

SCOUTS = 20_000  # random placements that are asked which tables their moves lead to
MAX_EXITS = 64
MAX_PENDING = 4096  # positions that follow from one entry
EDGES_AN_ENTRY = 3  # room that is reserved. Only what is used takes memory
FORWARD_SHARE = 0.5  # of the time, roughly

Report = Callable[[float], None]


class TablesMissing(Exception):
    """Moves lead to tables that were not supplied."""

    def __init__(self, materials: list[Material]) -> None:
        self.materials = materials


def scout(endings: Endings, material: Material) -> list[Material]:
    """The tables that this one depends on, as far as a sample shows."""
    job, exits = endings.new_job(material), _exits([], iter(()))
    job["scouting"] = True
    graph = _graph(Material((), 0), symmetry.folds(()))
    indices = np.random.default_rng(0).integers(material.entries, size=SCOUTS)
    survey(job, endings.empty, graph, exits, _queue(endings), indices)
    return _tables_met(endings, material, job, exits)


def build(
    endings: Endings,
    material: Material,
    needs: Sequence[Material],
    tables: Iterator[np.ndarray],
    report: Report,
) -> np.ndarray:
    """The values of a table, given the `tables` for its `needs`."""
    graph = _forward(endings, material, needs, _exits(needs, tables), report)
    _backward(graph, material, report)
    highest = np.flatnonzero(graph.due[:UNDECIDED]).max(initial=DRAWN)
    values = np.empty(material.entries, np.min_scalar_type(highest))
    for part in _parts(graph, material):
        values[part] = np.where(graph.values[part] < UNDECIDED, graph.values[part], DRAWN)
    symmetry.unfold(values, len(material.pieces), graph.folds)
    return values


def _forward(
    endings: Endings, material: Material, needs: Sequence[Material], exits: Exits, report: Report
) -> Graph:
    folds = symmetry.folds(endings.symmetries(material) if material.pieces else ())
    job, graph, queue = endings.new_job(material), _graph(material, folds), _queue(endings)
    job["tables"] = len(needs)
    parts = _parts(graph, material)
    for done, part in enumerate(parts, 1):
        survey(job, endings.empty, graph, exits, queue, np.arange(part.start, part.stop))
        report(FORWARD_SHARE * done / len(parts))
    if missing := _tables_met(endings, material, job, exits)[len(needs) :]:
        raise TablesMissing(missing)
    return graph._replace(values=graph.values[: job["nodes"][0]])


def _backward(graph: Graph, material: Material, report: Report) -> None:
    parts = _parts(graph, material)
    for slot, shifts in enumerate(graph.shifts[:-1]):
        for part in parts[: len(parts) // 2]:
            reverse(shifts[part], slot)
    if material.pieces:
        reverse(graph.shifts[-1], len(material.pieces) - 1)

    parts.append(slice(material.entries, None))
    done, total = 0, max(1, sum(int(np.count_nonzero(graph.values[part])) for part in parts))
    whites = len(material.army(0))
    for value in range(LOST, UNDECIDED):
        if graph.due[value]:
            for part in parts:
                nodes = np.flatnonzero(graph.values[part] == value)
                if len(nodes):
                    retreat(graph, whites, nodes + part.start, value)
                    done += len(nodes)
            report(FORWARD_SHARE + (1 - FORWARD_SHARE) * done / total)


def _parts(graph: Graph, material: Material) -> list[slice]:
    """The indices to solve: a stretch for each side to move and kept square of the last piece."""
    if not material.pieces:
        return [slice(0, material.entries)]
    length = material.entries // (2 * 64)
    starts = (
        64 * side + square for side in (0, 1) for square in symmetry.kept_squares(graph.folds)
    )
    return [slice(start * length, (start + 1) * length) for start in starts]


def _graph(material: Material, folds: np.ndarray) -> Graph:
    nodes = 2 * material.entries
    return Graph(
        values=np.zeros(nodes, np.uint16),
        hopes=np.zeros(nodes, np.uint8),
        shifts=np.zeros((len(material.pieces), material.entries // 2), np.int64),
        heads=np.zeros(nodes, np.int32),
        edges=np.zeros((EDGES_AN_ENTRY * material.entries, 2), np.int32),
        due=np.zeros(2 * UNDECIDED, np.bool_),
        folds=folds,
    )


def _queue(endings: Endings) -> np.ndarray:
    return np.empty(MAX_PENDING, endings.game.dtype)


def _exits(needs: Sequence[Material], tables: Iterator[np.ndarray]) -> Exits:
    values = np.empty(sum(need.entries for need in needs), np.uint16)
    exits, start = Exits(np.zeros(MAX_EXITS, np.int64), np.full(MAX_EXITS, -1), values), 0
    for number, (need, table) in enumerate(zip(needs, tables, strict=True)):
        exits.materials[number], exits.starts[number] = need.code, start
        values[start : start + need.entries] = table
        start += need.entries
    return exits


def _tables_met(
    endings: Endings, material: Material, job: np.ndarray, exits: Exits
) -> list[Material]:
    codes = exits.materials[: job["tables"][0]].tolist()
    refusal = f"cannot solve this ending of {endings.game.spec}: in {endings.write(material)},"
    if TOO_LARGE in codes:
        raise InputError(f"{refusal} a move leads to more than {MAX_PIECES} pieces")
    if job["full"][0]:
        raise InputError(f"{refusal} too many moves do more than move one piece")
    return [Material.of(code) for code in codes]
