"""Mutators: changes to one rule, written in words that name no game.

A mutator's file imports what it needs from here. See docs/own-mutator.md.
"""

from eeex.kernels.attacks import around
from eeex.kernels.board import occupied
from eeex.kernels.settings import Capture
from eeex.mutators.mutator import Mutator
from eeex.mutators.words import (
    KINDS,
    attacks_from,
    captures,
    home,
    in_setup,
    kind_on,
    pawns,
    pieces,
    put,
    remove,
    remove_all,
    royals,
)
from eeex.record import BISHOP, KING, KNIGHT, NOTHING, PAWN, QUEEN, ROOK
from search.compiler.jit import Bitboard, Record, inline
from search.game.rules import in_check
from search.kernel.bits import bitboard, lowest, popcount, rest

__all__ = [
    "BISHOP", "KINDS", "KING", "KNIGHT", "NOTHING", "PAWN", "QUEEN", "ROOK",
    "Bitboard", "Capture", "Mutator", "Record",
    "around", "attacks_from", "bitboard", "captures", "home", "in_check", "in_setup", "inline",
    "kind_on", "lowest", "occupied", "pawns", "pieces", "popcount", "put", "remove",
    "remove_all", "rest", "royals",
]  # fmt: skip
