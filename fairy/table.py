"""A variant as the one table that its kernels read, so that new values compile nothing."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from eeex.record import USUAL_KINDS
from fairy import worth
from fairy.families import (
    castling,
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
from fairy.values import places
from fairy.variant import RANK_STEP, Variant
from fairy.ways import free_routes, moves_of, paths_of, quiet_ends, routes_of
from search.compiler.jit import Record, inline
from search.game.codes import EXCHANGE, FUTILITY
from search.kernel.bits import bitboard
from search.kernel.memory import record_at
from search.pieces.betza import is_symmetric
from search.pieces.table import SLOTS, new_table, table_type

FAMILIES = (
    kings, mates, castling, pawns, passant, promotion, drops, gating, explosions, flipping,
    extinction, goals, connection, repetition, counting,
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
    setup = np.zeros((2, SLOTS), np.int64)
    for square, side, kind in setting.setup:
        setup[side, kind] |= bitboard([square])
    middle = [{(extent - 1) // 2, extent // 2} for extent in size]
    columns = [frozenset((f, r) for f, r in places(size) if f == file) for file in range(RANK_STEP)]
    files = list(map(variant.squares, columns))
    held = sorted(map(variant.kind, variant.by_letter))
    room = (63 - COUNTS_APART) // len(held)
    goal_keys = variant.in_a_row, variant.in_a_square, variant.in_a_line, variant.full_board_ends
    own_goals = any(s.goal_zone or (s.castling_wins, s.passing) != ("never",) * 2 for s in sides)
    zones = [variant.promotion_zone(0), sides[0].goal_zone, sides[0].drop_zone]
    uneven = any({(size.files - 1 - f, r) for f, r in z & places(size)} - z for z in zones)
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
        "rank_step": RANK_STEP,
        "file_of": [files[square % RANK_STEP] for square in range(64)],
        "back_ranks": variant.squares(variant.rank(0, 1) | variant.rank(1, 1)),
        "centre": variant.squares(frozenset((f, r) for f in middle[0] for r in middle[1])),
        "setup": setup,
        "has_king": setting.has_king,
        "material_draws": setting.material_draws,
    }


def _data(variant: Variant, setting: Setting) -> Mapping[str, Any]:
    found = _general_data(variant, setting) | worth.data(variant)
    for family in FAMILIES:
        found |= family.data(variant)
    if not setting.captures_trade:
        found["permits"] &= ~(EXCHANGE | FUTILITY)
    return found


TABLE = table_type(
    [
        # Every field that a family gives is whole numbers, in the shape that it has for chess.
        *((k, "i8", np.shape(v)) for k, v in _data(Variant(), Setting()).items() if k != "values"),
        ("intricate", "i8"),  # these three are `Paths`, by side and kind
        ("sources", "i8", (2, 64, SLOTS)),
        ("paths", "i8", (2, SLOTS, 64, 64)),
        ("quiet_ends", "i8", (2, SLOTS, 64)),
        ("unusual", "i8", (2, SLOTS)),  # moves from or to these squares are more than two squares
        ("chess_view", _CHESS_VIEW),  # stays empty, to be copied
    ]
)
_table_at = record_at(TABLE)


@inline
def table_of(state: Record) -> Record:
    return _table_at(state.table)


@cache
def table_for(variant: Variant, setting: Setting) -> np.ndarray:
    moves = [moves_of(variant, letter) for letter in variant.letters]
    routes = [[routes_of(variant, side, letter) for letter in variant.letters] for side in (0, 1)]
    table = new_table(TABLE, moves, variant.size, routes)
    for name, value in _data(variant, setting).items():
        table[name][0] = value
    table["intricate"], table["unusual"] = table["shunning"], table["changing"] | table["stranded"]
    for side, kind in np.ndindex(2, len(moves)):
        paths = paths_of(routes[side][kind])
        table["sources"][0, side, :, kind], table["paths"][0, side, kind] = paths[:2]
        table["intricate"] |= paths.intricate << kind
        table["quiet_ends"][0, side, kind] = quiet_ends(free_routes(variant, side, moves[kind]))
        table["unusual"][0, side, kind] |= -(table["shunning"][0] >> kind & 1)
    return table
