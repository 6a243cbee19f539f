"""A variant as the one table that its kernels read, so that new values compile nothing."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from eeex.record import USUAL_KINDS
from fairy import worth
from fairy.families import (
    castling,
    chasing,
    connection,
    counting,
    drops,
    explosions,
    extinction,
    flipping,
    gating,
    goals,
    kings,
    mates,
    passant,
    pawns,
    promotion,
    repetition,
)
from fairy.kernels import geometry
from fairy.linking import LINKED, addresses
from fairy.variant import Variant
from fairy.ways import free_routes, moves_of, paths_of, quiet_ends, routes_of
from search.compiler.dispatch import dispatched
from search.compiler.jit import Record, inline
from search.game.board import Size
from search.game.codes import EXCHANGE, FUTILITY
from search.kernel.bits import unsigned
from search.kernel.memory import record_at
from search.pieces.betza import is_symmetric
from search.pieces.regions import is_lopsided
from search.pieces.table import SLOTS, new_table, table_type

ALWAYS = mates, repetition  # every game can be stuck, or get nowhere
OPTIONAL = (
    kings, castling, pawns, passant, promotion, drops, gating, explosions, flipping, extinction,
    goals, connection, chasing, counting,
)  # fmt: skip
COUNTS_APART = 8  # higher values of a counter look alike to an evaluation
_CHESS_VIEW = np.dtype(
    [("colour", "i8", (2,)), ("kind", "i8", (USUAL_KINDS,)), ("dialect", "i8")], align=True
)


class Setting(NamedTuple):
    """What a table holds beyond the keys."""

    setup: tuple[tuple[int, int, int], ...] = ()
    """The square, side and kind of each piece on the board at the start."""
    has_king: tuple[bool, bool] = (True, True)
    material_draws: bool = True
    captures_trade: bool = True
    """Whether the mutators leave a capture as it is."""


def _general_data(variant: Variant, setting: Setting) -> dict[str, Any]:
    size, sides = variant.size, variant.sides
    setup = np.zeros((2, SLOTS), object)
    for square, side, kind in setting.setup:
        setup[side, kind] |= 1 << square
    middle = [{(extent - 1) // 2, extent // 2} for extent in size]
    held = sorted(map(variant.kind, variant.by_letter))
    room = (63 - COUNTS_APART) // len(held)
    goal_keys = variant.in_a_row, variant.in_a_square, variant.in_a_line, variant.full_board_ends
    own_goals = any(s.goal_zone or (s.castling_wins, s.passing) != ("never",) * 2 for s in sides)
    zones = [(variant.promotion_zone(n), s.goal_zone, s.drop_zone) for n, s in enumerate(sides)]
    uneven = any(is_lopsided(zone, size) for each in zones for zone in each)
    forbids = not (variant.may_check and variant.drop_checks) or variant.truce
    return {
        "kinds": len(variant.letters),
        "used": variant.mask(variant.by_letter),
        "pawn": variant.kind(variant.chess_pawn),
        "shunning": variant.mask(piece.letter for piece in variant.pieces if piece.shuns_own_kind),
        "must_capture": variant.must_capture,
        "passes": [side.passing == "always" for side in sides],
        "passes_if_stuck": [side.passing == "when stuck" for side in sides],
        # Whether pins and checks alone cannot tell which moves are legal.
        "by_trial": bool(forbids or variant.vital_are_royal),
        "has_goals": bool(own_goals or variant.vital or variant.count_checks or any(goal_keys)),
        "has_hands": variant.has_hands,
        "hand_room": [room * (kind in held) for kind in range(SLOTS)],  # its bits among the facts
        "hand_place": [
            COUNTS_APART + 1 + room * held.index(k) if k in held else 0 for k in range(SLOTS)
        ],
        "lopsided": uneven or not all(is_symmetric(moves_of(variant, x)) for x in variant.letters),
        "back_ranks": variant.board(variant.rank(0, 1) | variant.rank(1, 1)),
        "centre": variant.board(frozenset((f, r) for f in middle[0] for r in middle[1])),
        "setup": variant.boards(setup),
        "seats": size.seats(),
        "has_king": setting.has_king,
        "material_draws": setting.material_draws,
    }


def _data(variant: Variant, setting: Setting) -> Mapping[str, Any]:
    found = _general_data(variant, setting) | geometry.data(variant.size) | worth.data(variant)
    for family in (*ALWAYS, *OPTIONAL):
        found |= family.data(variant)
    if not setting.captures_trade:
        found["permits"] &= ~(EXCHANGE | FUTILITY)
    return found


@cache
def _table_type(grid: Size) -> np.dtype:
    """Each field that a family gives is bitboards or integers, in a shape that the grid sets."""
    sample = _data(Variant(files=grid.files, ranks=grid.ranks), Setting())
    given = {name: np.asarray(value) for name, value in sample.items() if name != "values"}
    bits, cells = grid.bitboard, grid.cells
    fields = [
        *((name, bits if v.dtype == bits else "i8", v.shape) for name, v in given.items()),
        ("intricate", "i8"),  # these three are `Paths`, by side and kind
        ("sources", bits, (2, cells, SLOTS)),
        ("paths", bits, (2, SLOTS, cells, cells)),
        ("quiet_ends", bits, (2, SLOTS, cells)),
        ("unusual", bits, (2, SLOTS)),  # moves from or to these squares are more than two squares
        *((title, "i8") for family in OPTIONAL for title in LINKED[family.__name__]),
        ("chess_view", _CHESS_VIEW),  # stays empty, to be copied
    ]
    return table_type(fields, grid)


@dispatched
def table_of(state: Record) -> Record:
    """The rules that a position is played by."""


@cache
def table_reader(grid: Size) -> Callable[[Record], Record]:
    """`table_of` for the boards on a grid."""
    table_at = record_at(_table_type(grid))

    @inline
    def table_on_grid(state: Record) -> Record:
        return table_at(state.table)

    return table_on_grid


@cache
def table_for(variant: Variant, setting: Setting, state: np.dtype) -> np.ndarray:
    """For positions of the type `state`. This compiles the families that the variant uses."""
    size, moves = variant.size, [moves_of(variant, letter) for letter in variant.letters]
    routes = [[routes_of(variant, side, letter) for letter in variant.letters] for side in (0, 1)]
    table = new_table(_table_type(size.grid), moves, size, routes)
    for name, value in _data(variant, setting).items():
        table[name][0] = value
    for family in (family for family in OPTIONAL if family.is_used(variant)):
        for title, address in addresses(family, table.dtype, state).items():
            table[title] = address
    table["intricate"] = shunning = table["shunning"].item()
    for side, kind in np.ndindex(2, len(moves)):
        paths = paths_of(routes[side][kind], size)
        table["sources"][0, side, :, kind] = size.bitboards(paths.sources)
        table["paths"][0, side, kind] = paths.between
        table["intricate"] |= paths.intricate << kind
        free = free_routes(variant, side, moves[kind])
        table["quiet_ends"][0, side, kind] = size.bitboards(quiet_ends(free))
        changing, stranded = (unsigned(table[x][0, side, kind]) for x in ("changing", "stranded"))
        table["unusual"][0, side, kind] = size.bitboards(
            changing | stranded | -(shunning >> kind & 1)
        )
    return table
