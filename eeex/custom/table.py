"""A variant as the table that its kernels read."""

from functools import cache

import numpy as np

from eeex.custom.variant import Variant
from eeex.record import KING, KNIGHT, PAWN, QUEEN
from eeex.values import VALUES
from search.compiler.jit import Record, inline
from search.evaluation.linear import SCORE_PER_MOVE
from search.game.board import FULL, read_ranks
from search.kernel.bits import bitboard
from search.kernel.memory import record_at
from search.pieces.betza import GRASSHOPS, HOPS
from search.pieces.routes import expected_moves
from search.pieces.table import new_table, table_type

MOST_ORDERING_VALUE = 3000  # a capture with a promotion is still far under ROYAL_GAIN
MINOR_PIECE = 300  # score, about, for each unit of a piece's weight in the phase
_USUAL_WEIGHTS = (0, 1, 1, 2, 4, 0)

TABLE = table_type(
    [
        ("back_ranks", "i8"),
        ("centre", "i8"),
        ("double_steps", "i8"),  # all ones, or none
        ("setup", "i8", (2, 16)),  # by side and kind
        ("weights", "i8", (16,)),  # by kind
        ("by_value", "u1", (16,)),  # the kinds, from the cheapest, with the king last
        ("promotions", "i8"),  # these four have a bit for each kind
        ("officers", "i8"),  # all but the pawn and the king
        ("fairies", "i8"),
        ("priced_by_moves", "i8"),  # those that the evaluation of chess cannot judge
        ("hoppers", "i8"),  # all ones if a piece can attack over another, or none
        ("is_960", "?"),
    ]
)
_table_at = record_at(TABLE)


@inline
def table_of(state: Record) -> Record:
    return _table_at(state.table)


@cache
def moves_by_square(variant: Variant) -> np.ndarray:
    """The moves that each kind can expect on each square. NaN where it never stands."""
    moves = np.array([expected_moves(moves, variant.size) for moves in variant.moves])
    moves[PAWN, list(variant.size.squares)] = VALUES[PAWN] / SCORE_PER_MOVE  # as in chess
    moves[PAWN, :8] = moves[PAWN, 8 * (variant.size.ranks - 1) :] = np.nan
    return moves


def priced_by_moves(variant: Variant) -> list[int]:
    small = range(KNIGHT, QUEEN + 1) if variant.size != FULL else ()
    return sorted({*variant.fairy_kinds, *small})


@cache
def table_for(variant: Variant, setup: str) -> np.ndarray:
    """`setup` is the FEN by which mutators know each piece's home."""
    size, kinds = variant.size, range(len(variant.letters))
    table = new_table(TABLE, variant.moves, size)
    values = np.rint(SCORE_PER_MOVE * np.nanmean(moves_by_square(variant), axis=1))
    # A promotion gains its piece less a pawn, and a move that gains nothing would count as quiet.
    values[KNIGHT:] = values[KNIGHT:].clip(values[PAWN] + 1, MOST_ORDERING_VALUE)
    weights = [
        max(1, round(values[kind] / MINOR_PIECE))
        if kind in variant.fairy_kinds
        else _USUAL_WEIGHTS[kind]
        for kind in kinds
    ]
    by_value = sorted(kinds, key=lambda kind: (kind == KING, values[kind]))
    for field, row in (("values", values), ("weights", weights), ("by_value", by_value)):
        table[field][0, : len(kinds)] = row
    for square, letter in read_ranks(setup.split()[0], variant.letters, size=size).items():
        place = 0, int(letter.islower()), variant.letters.index(letter.upper())
        table["setup"][place] |= bitboard([square])
    files, ranks = ({(extent - 1) // 2, extent // 2} for extent in size)
    table["centre"] = bitboard(8 * rank + file for rank in ranks for file in files)
    table["back_ranks"] = bitboard(s for s in size.squares if s // 8 in (0, size.ranks - 1))
    table["promotions"] = bitboard(map(variant.letters.index, variant.promotions))
    table["officers"] = bitboard(set(kinds) - {PAWN, KING})
    table["fairies"] = bitboard(variant.fairy_kinds)
    table["priced_by_moves"] = bitboard(priced_by_moves(variant))
    legs = frozenset().union(*variant.moves)
    table["hoppers"] = -any(leg.captures and leg.manner in (HOPS, GRASSHOPS) for leg in legs)
    table["double_steps"], table["is_960"] = -variant.double_step, variant.is_960
    return table
