"""Solved endings: their counts, a position's value, and where two games disagree."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.formats.output import Output
from bench.games import make_game
from search.definition import definition_of
from search.game.base import Game, Packed
from search.game.board import SIDE_NAMES, SQUARE_NAMES
from search.inputs.errors import InputError, within
from search.solver import census, values
from search.solver.census import Counts
from search.solver.hooks import BLACK
from search.solver.material import Endings, Material
from search.solver.probe import Answer, Prober
from search.solver.tablebase import Progress, Tablebase

MAX_EXAMPLES = 100


@dataclass(frozen=True)
class Example:
    """One placement in both games. It is None in a game that does not count it."""

    game: Answer | None
    against: Answer | None


@dataclass(frozen=True)
class Change:
    """The positions that have one value in the game and another in the game it is set against.

    A value is "win", "draw" or "loss" for the side to move, or "none" if it is not counted.
    """

    to_move: str
    value: str
    against: str
    positions: int
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Solution:
    game: str
    material: str
    remark: str
    """What else the counts assume, such as an armour break."""
    white_to_move: Counts
    black_to_move: Counts
    longest_position: str | None
    answer: Answer | None = None
    against: str | None = None
    changes: tuple[Change, ...] = ()


def solve(
    game: Game | str,
    material: str | None = None,
    position: str | None = None,
    *,
    against: Game | str | None = None,
    examples: int = 1,
    out: Path | str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Solution:
    """Solve the ending of a material such as "KQvKR", or of a position, which is then answered.

    With `against`, find the positions whose value differs in that game, with `examples` of each
    kind, and list them all in the CSV file `out`.
    """
    within("the number of examples", examples, 0, MAX_EXAMPLES)
    if out is not None and against is None:
        raise InputError("--out lists the positions that change, so it needs --against")
    specs = (each.spec if isinstance(each, Game) else each for each in (game, against))
    output = None if out is None else Output(out, inputs=specs)
    endings = endings_of(game)
    packed = None if position is None else endings.game.pack(position)
    ending = _material(endings, material, packed)
    other = None if against is None else endings_of(against)
    if other and type(other) is not type(endings):
        raise InputError(f"{endings.game.spec} and {other.game.spec} have no pieces in common")
    counterpart = other and other.material(ending.pieces, other.lasting)

    ours = _Solved(endings, ending, progress)
    counts = census.count(ours.table, 0), census.count(ours.table, 1)
    if not any(side.draws or side.longest for side in counts):
        raise InputError(
            f"{endings.write(ending)} is no ending of {endings.game.spec}: "
            "the game is already over in every position"
        )
    farthest = census.longest(ours.table)
    changes: tuple[Change, ...] = ()
    if other and counterpart:
        theirs = _Solved(other, counterpart, progress)
        changes = tuple(_changes(ours, theirs, examples))
        if output:
            _write_changes(ours, theirs, output)
    return Solution(
        endings.game.spec,
        endings.write(ending),
        endings.remark(ending.lasting),
        *counts,
        None if farthest is None else endings.game.write_position(ours.position(farthest)),
        None if packed is None else ours.prober.answer(packed),
        other.game.spec if other else None,
        changes,
    )


def endings_of(game: Game | str) -> Endings:
    game = make_game(game) if isinstance(game, str) else game
    return definition_of(game).endings_for(game)


def _material(endings: Endings, text: str | None, packed: Packed | None) -> Material:
    if packed is None:
        if text is None:
            raise InputError(f"give the material, such as {endings.example}, or a position")
        return endings.read(text)
    named, held = None if text is None else endings.read(text), endings.material_of(packed)
    if named is None:
        return held
    if endings.table_of(named).pieces != endings.table_of(held).pieces:
        raise InputError(f"the position holds {endings.write(held)}, not {endings.write(named)}")
    return named._replace(lasting=held.lasting)


class _Solved:
    """One ending of one game."""

    def __init__(
        self, endings: Endings, material: Material, progress: Callable[[Progress], None] | None
    ) -> None:
        self.endings, self.material = endings, material
        self.prober = Prober(Tablebase(endings, progress))
        self.table = self.prober.table(material)

    def position(self, placement: int) -> Packed:
        return self.prober.position(self.material, placement)

    def answer(self, placement: int) -> Answer | None:
        counted = self.table.value(placement)
        return self.prober.answer(self.position(placement)) if counted else None


def _changes(ours: _Solved, theirs: _Solved, examples: int) -> Iterator[Change]:
    counts = Counter[tuple[int, str, str]]()
    shortest = {kind: list[tuple[int, int]]() for kind in census.KINDS_OF_CHANGE}
    for kind, placements, first, second in census.changes(ours.table, theirs.table):
        counts[kind] += len(placements)
        lengths = np.maximum(first, second)
        best = np.argsort(lengths, kind="stable")[:examples]
        found = zip(lengths[best].tolist(), placements[best].tolist(), strict=True)
        shortest[kind] = sorted([*shortest[kind], *found])[:examples]
    for kind in filter(counts.get, census.KINDS_OF_CHANGE):
        shown = tuple(Example(ours.answer(at), theirs.answer(at)) for _, at in shortest[kind])
        yield Change(SIDE_NAMES[kind[0]].lower(), *kind[1:], counts[kind], shown)


def _write_changes(ours: _Solved, theirs: _Solved, output: Output) -> None:
    pieces = ours.material.pieces
    columns = [
        f"{SIDE_NAMES[piece // BLACK].lower()}_{ours.endings.letter(piece)}" for piece in pieces
    ]
    columns = [
        f"{name}_{twins + 1}" if (twins := columns[:n].count(name)) else name
        for n, name in enumerate(columns)
    ]
    highest = int(max(ours.table.values.max(), theirs.table.values.max()))
    distances = np.array([values.plies(value) for value in range(highest + 1)], object)
    squares = np.array(SQUARE_NAMES, object)
    with output.open() as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["to_move", "value", "against", *columns, "win_in", "against_win_in"])
        for (side, *verdicts), placements, *found in census.changes(ours.table, theirs.table):
            cells = [squares[placements >> 6 * slot & 63] for slot in range(len(pieces))]
            cells += [distances[each] for each in found]
            kind = SIDE_NAMES[side].lower(), *verdicts
            writer.writerows(kind + row for row in zip(*cells, strict=True))
        text.detach()
