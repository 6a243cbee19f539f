"""A game: its rules as kernels see them, its notation, its states and its board.

The names below are all that a game's own file needs. See docs/own-game.md.
"""

from typing import TYPE_CHECKING

from search.lazy import lazy_names

if TYPE_CHECKING:
    from search.compiler.jit import Array, Bitboard, Record, helper, inline
    from search.game.base import Game, Packed, Piece
    from search.game.board import (
        SQUARE_NAMES,
        SQUARES,
        Size,
        read_counters,
        read_ranks,
        read_side,
        write_ranks,
    )
    from search.game.codes import DRAW, LOSS, REASONS, WIN, ending_code
    from search.game.compiled import Rules
    from search.kernel.bits import (
        bitboard,
        bits_of,
        lowest,
        popcount,
        rest,
        rotate,
        shr,
        squares_of,
    )
    from search.kernel.grid import as_bitboard, only, origin, target
    from search.kernel.lists import make_move
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "DRAW", "LOSS", "REASONS", "SQUARES", "SQUARE_NAMES", "WIN",
    "Array", "Bitboard", "Game", "Packed", "Piece", "Record", "Rules", "Size",
    "as_bitboard", "bitboard", "bits_of", "ending_code", "helper", "inline", "lowest", "make_move",
    "only", "origin", "popcount", "read_counters", "read_ranks", "read_side", "rest",
    "rotate", "shr", "squares_of", "target", "write_ranks",
]  # fmt: skip
