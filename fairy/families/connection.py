"""So many pieces in a row, in a square, or anywhere on one line."""

from collections.abc import Iterator
from typing import Any

from fairy.kernels.board import for_mover
from fairy.linking import linked
from fairy.record import VERDICTS, reason
from fairy.variant import Variant
from search.compiler.jit import Record
from search.game.codes import ONGOING
from search.kernel.bits import popcount
from search.pieces.lookup import of_kinds
from search.pieces.regions import Places, places

CONNECTION = reason("connection")
_PATTERNS_PER_SQUARE = 9  # four rows, four lines and a square


def _patterns(variant: Variant) -> Iterator[tuple[Places, int]]:
    """Sets of squares, each with how many of them a side must hold."""
    board, reach = places(variant.size), max(variant.size)
    steps = [(1, 0)] * variant.along_ranks + [(0, 1)] * variant.along_files
    steps += [(1, 1), (1, -1)] * variant.along_diagonals
    row, line, width = variant.in_a_row, variant.in_a_line, variant.in_a_square
    for file, rank in board if row or line or width else ():
        shapes = [([(x * k, y * k) for k in range(min(row, reach))], row) for x, y in steps]
        shapes += [([(x * k, y * k) for k in range(-reach, reach)], line) for x, y in steps]
        sides = range(min(width, reach))
        shapes.append(([(x, y) for x in sides for y in sides], width**2))
        for shape, needed in shapes:
            covered = board & {(file + x, rank + y) for x, y in shape}
            if len(covered) >= needed > 0:
                yield covered, needed


def is_used(variant: Variant) -> bool:
    return bool(variant.in_a_row or variant.in_a_square or variant.in_a_line)


def data(variant: Variant) -> dict[str, Any]:
    found = sorted({(variant.squares(shape), needed) for shape, needed in _patterns(variant)})
    patterns = [*found, *[(0, 0)] * (_PATTERNS_PER_SQUARE * variant.size.cells - len(found))]
    return {
        "patterns": variant.boards([squares for squares, _ in patterns]),
        "pattern_needs": [needed for _, needed in patterns],
        "pattern_count": len(found),
        "connecting": variant.mask(variant.connecting),
        "connected": VERDICTS[variant.connected],
    }


@linked
def ending(table: Record, state: Record) -> int:
    """Only the side that has moved can have connected."""
    own = of_kinds(state, table.connecting) & state.colour[state.side ^ 1]
    for index in range(table.pattern_count):
        if popcount(own & table.patterns[index]) >= table.pattern_needs[index]:
            return for_mover(state, state.side ^ 1, table.connected) | CONNECTION
    return ONGOING
