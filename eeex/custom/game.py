"""A game on the base `chess` as Python sees it."""

import random
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from eeex.custom import judging, positions
from eeex.custom.assembly import rules_for
from eeex.custom.table import moves_by_square, priced_by_moves, table_for
from eeex.custom.variant import SHUFFLES, read_variant, shuffled_start
from eeex.game import ChessFamily
from eeex.kernels.threats import royal_is_hanging
from eeex.mutators.chain import is_orthodox
from eeex.notation import fen
from eeex.peer_boards import bare_king_can_win
from eeex.record import KING, KNIGHT, PASS
from eeex.values import VALUES
from search.evaluation import Evaluation, weights_from_moves
from search.evaluation.linear import SCORE_PER_MOVE
from search.evaluation.terms import terms_of_planes
from search.game.base import Packed, Piece
from search.game.board import FULL, SQUARES
from search.game.codes import DETAIL_SHIFT, TARGET_SHIFT
from search.game.registry import remake
from search.inputs.errors import InputError, quoted
from search.inputs.settings import split_settings
from search.pieces.options import write_spec

_MOVE = re.compile("([a-h][1-8])([a-h][1-8])([a-z]?)")
# Chess's tuned weights for these terms, roughly, in the opening and the ending.
_MOBILITY, _PRESSURE, _ATTACKED_BY_PAWN = (3, 4), (8, 0), (-40, -30)
_OFFICERS = (355, 444), (406, 501), (492, 809), (1217, 1302)  # from the knight to the queen


def _tuned_prices(by_moves: np.ndarray) -> np.ndarray:
    """Prices on the tuned weights' scale, by those of the chess pieces with about as many moves.

    The mobility term adds a piece's usual moves again, so they are taken off.
    """
    usual = VALUES[KNIGHT:KING]
    rates = [np.interp(by_moves, usual, prices / usual) for prices in np.transpose(_OFFICERS)]
    return by_moves[:, None] * (np.transpose(rates) - np.divide(_MOBILITY, SCORE_PER_MOVE))


class CustomChess(ChessFamily):
    comparable = None

    def __init__(self, options: Mapping[str, str], mutators: tuple[str, ...]) -> None:
        super().__init__("chess", mutators)
        self.variant, self._title = read_variant(options)
        variant, named = self.variant, {"name": self._title} if self._title else {}
        self.size = variant.size
        self.spec = "+".join([write_spec("chess", named | variant.options()), *self._texts])
        self.rules = rules_for(len(variant.letters), self._mutators, self._paths)
        if not variant.double_step and set(self._rules.double_step_ranks) - {2}:
            raise InputError(
                "double_step=false contradicts a mutator that allows more double steps"
            )
        # Chess960's deal is not part of a position, so there mutators take the usual homes.
        self._setup = fen.START if variant.is_960 else variant.start
        try:
            position = positions.read(self._setup, variant, self._rules)
            positions.validate(position, variant, self._rules)
            if self._rules.royal and positions.attacks_king(position, variant):
                raise InputError("the side that is not to move is in check")
        except InputError as error:
            raise InputError(f"start: {error}") from None
        self._start = positions.write(position, variant, bool(self._rules.counter))

    @property
    def title(self) -> str:
        return "+".join([self._title, *self._texts]) if self._title else self.spec

    @cached_property
    def evaluation(self) -> Evaluation:
        """That of chess, with terms for the pieces that it cannot judge."""
        variant, usual = self.variant, super().evaluation
        kinds, others = len(variant.letters), priced_by_moves(variant)
        terms, simple = judging.terms_for(kinds), terms_of_planes(kinds)
        by_moves = weights_from_moves(simple, moves_by_square(variant), variant.size)
        offsets = np.zeros((terms.size, 2), np.int32)
        each, squares = (terms.table(offsets, name) for name in list(terms.shapes)[-2:])
        sign = -1 if self._rules.pieces_are_a_burden else 1
        prices = simple.table(by_moves, "material")[others]
        each[others, judging.MATERIAL] = sign * prices
        squares[others] = sign * simple.table(by_moves, "squares")[others]
        from_rules = offsets.copy()
        from_rules[: len(usual.from_rules)] = usual.from_rules
        each[others, judging.MATERIAL] = sign * _tuned_prices(prices[:, 0])
        each[others, judging.MOBILITY :] = _MOBILITY, _PRESSURE, _ATTACKED_BY_PAWN
        # Chess's network is the stronger on its own board, while it knows most of the pieces.
        officers = [
            variant.letters.index(letter) in variant.fairy_kinds
            for letter in self._setup.split()[0].upper()
            if letter.isalpha() and letter not in "KP"
        ]
        fits = variant.size == FULL and 3 * sum(officers) <= len(officers)
        changes = write_spec("chess", variant.options(names=False))
        return replace(
            usual,
            terms=terms,
            from_rules=from_rules,
            offsets=offsets,
            planes=self.rules.plane_names,
            variant=changes + str(usual.variant).removeprefix("chess"),
            network_file=usual.network_file if fits else None,
            related_network_file=usual.network_file or usual.related_network_file,
        )

    def start_position(self, seed: int) -> str:
        if not self.variant.is_960:
            return self._start
        number = self.variant.start.partition("/")[2] or random.Random(seed).randrange(SHUFFLES)
        position = positions.read(shuffled_start(int(number)), self.variant, self._rules)
        return positions.write(position, self.variant, bool(self._rules.counter))

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        variant, position = self.variant, positions.read(text, self.variant, self._rules)
        if not trusted:
            positions.validate(position, variant, self._rules)
        packed = positions.pack(position, self.dtype, variant, table_for(variant, self._setup))
        # Under a mutator, an attack on the king need not be a way to capture it.
        suspect = not trusted and self._rules.royal and positions.attacks_king(position, variant)
        if suspect and (is_orthodox(self._mutators) or royal_is_hanging(packed)):
            raise InputError("the side that is not to move is in check")
        return packed

    def write_position(self, packed: Packed) -> str:
        position = positions.unpack(packed, self.variant)
        position = position if self._has_passant(packed) else replace(position, passant=None)
        return positions.write(position, self.variant, bool(self._rules.counter))

    def mend(self, text: str) -> tuple[str, tuple[str, ...]]:
        return positions.mend(text, self.variant, self._rules)

    def can_win(self, packed: Packed, side: int) -> bool:
        letters = [piece.letter for piece in self.pieces(packed).values() if piece.side == side]
        return letters != ["K"] or bare_king_can_win(self._texts)

    def read_move(self, packed: Packed, text: str) -> int:
        if text.strip() == fen.PASS_TEXT:
            return PASS
        move, letters = _MOVE.fullmatch(text.strip().lower()), self.variant.letters.lower()
        if not move or move[3] not in letters[1:]:
            raise InputError(f"{quoted(text)} is not a move such as e2e4 or b7b8q")
        kind = letters.index(move[3])  # no promotion is found at 0
        return SQUARES[move[1]] | SQUARES[move[2]] << TARGET_SHIFT | kind << DETAIL_SHIFT

    def write_move(self, packed: Packed, move: int) -> str:
        if move & PASS:
            return fen.PASS_TEXT
        kind = move >> DETAIL_SHIFT & 15
        return super().write_move(packed, move) + self.variant.letters[kind].lower() * bool(kind)

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        names = dict(zip(self.variant.letters, self.variant.pieces, strict=True))
        return {
            square: Piece(int(letter.islower()), letter.upper(), names[letter.upper()].name)
            for square, letter in positions.unpack(packed, self.variant).board.items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        options = split_settings(self.spec.split("+")[0].partition(":")[2], may_be_empty=True)
        return remake, (self.family, options, self._texts)
