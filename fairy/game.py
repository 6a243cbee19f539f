"""A variant as Python sees it."""

import random
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from eeex.game import Chess
from eeex.mutators.chain import is_orthodox, merged_settings
from eeex.mutators.loading import find_mutator
from eeex.notation.fen import START
from eeex.peer_boards import bare_king_can_win
from fairy import consistency, mutation
from fairy.chess960 import shuffled_start
from fairy.comparable import comparable_of
from fairy.evaluation import evaluation_of
from fairy.families.kings import can_take_king
from fairy.families.promotion import promoting
from fairy.kernels.assembly import rules_under
from fairy.kernels.board import occupied
from fairy.material import only_mate_wins
from fairy.notation import fen, uci, validation
from fairy.notation.position import WALL, Position, attacks_king, pack, unpack
from fairy.options import differences
from fairy.record import REASONS
from fairy.table import Setting, table_for, table_of
from fairy.values import SHUFFLES
from fairy.variant import Variant
from search.compiler.jit import Array, kernel
from search.evaluation import Evaluation
from search.game.base import Comparable, Game, Packed, Piece
from search.game.board import FULL, diagram
from search.game.registry import remake
from search.inputs.errors import InputError
from search.inputs.settings import split_settings
from search.pieces.options import write_spec


@kernel
def _king_is_hanging(packed: Array) -> bool:
    return can_take_king(table_of(packed[0]), packed[0], occupied(packed[0]))


def _remake(family: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    """How a game is unpickled. Naming this module has the families declared."""
    return remake(family, options, mutators)


class FairyGame(Game):
    def __init__(
        self,
        family: str,
        base: Variant,
        variant: Variant,
        title: str | None,
        mutators: tuple[str, ...],
    ) -> None:
        """`base` is the variant that `family` names. The spec says how this one differs."""
        found = [find_mutator(text) for text in mutators]
        paths = tuple(item.file for item in found if item.file)
        self.mutators, self._title = tuple(item.text for item in found), title
        self._chain = tuple(item.mutator for item in found)
        self.settings = merged_settings(self._chain)
        self.family, self.size, self.files = family, variant.size, tuple(map(str, paths))
        named = {"name": title} if title else {}
        self.spec = "+".join(
            [write_spec(family, named | differences(variant, base)), *self.mutators]
        )
        # A network knows its game by this. Only chess's own have no colon, and they are lent.
        self._changes = write_spec(family, differences(variant, base, names=False))
        self._changes += ":" * (self._changes == family != "chess")

        consistency.check(variant)
        self.unmutated, self.variant = variant, mutation.mutated(variant, self._chain)
        if self.variant != variant:
            consistency.check(self.variant)
        self._hooked = mutation.compiled(self._chain)
        self.rules = rules_under(self._hooked, paths, variant.size.grid)
        self.reasons = (*REASONS, *(mutator.name for mutator in self._hooked))
        restores = any(mutator.on_capture or mutator.after_move for mutator in self._hooked)
        self.clock_resets_are_final = not (restores or variant.captures_go_to_hand)
        try:
            self.setup, self.has_king = self._read_start()
        except InputError as error:
            raise InputError(f"start: {error}") from None
        if variant.conventions == "fairy":  # a game on a small board may be short
            self.opening_plies = max(len(self.size.squares) // 8, 1)

    def _read_start(self) -> tuple[Position, tuple[bool, bool]]:
        """Chess960's deal is not part of a position, so there mutators take the usual homes."""
        variant = self.variant
        if variant.size != FULL and (variant.is_dealt or variant.start == START):
            raise InputError(f"a board of {variant.files}×{variant.ranks} needs a FEN of that size")
        start = self._read(START if variant.is_dealt else variant.start)
        white, black = (
            bool(variant.king and variant.conventions == "chess")
            or bool(start.find(side, variant.king) or start.held(side, variant.king))
            for side in (0, 1)
        )
        validation.validate(start, variant, (white, black))
        if attacks_king(start, variant, start.side):
            raise InputError("the side that is not to move is in check")
        return start, (white, black)

    def _read(self, text: str) -> Position:
        return fen.read(text, self.variant, self.settings.counter)

    def write(self, position: Position) -> str:
        return fen.write(position, self.variant, bool(self.settings.counter))

    @cached_property
    def _table(self) -> Any:
        kind, board = self.variant.kind, self.setup.board
        setup = tuple((s, t.side, kind(t.letter)) for s, t in board.items() if t != WALL)
        # Under a mutator the draw by material is off, unless it is alone and has its own.
        mutators_allow = not self._chain or (len(self._chain) == 1 and bool(self._chain[0].dead))
        material_draws = mutators_allow and only_mate_wins(self.unmutated)
        setting = Setting(setup, self.has_king, material_draws, is_orthodox(self._hooked))
        return table_for(self.variant, setting, self.dtype)

    @cached_property
    def letters_met(self) -> set[str]:
        """Those of the pieces that a game from the start can have."""
        variant = self.variant
        met = {token.letter for token in self.setup.board.values()} | set(self.setup.hand.upper())
        met |= {token.was for token in self.setup.board.values()}
        for side in (0, 1):
            met |= set(variant.sides[side].promotions * bool(met & set(promoting(variant, side))))
        met |= {piece.promotes_to for piece in variant.pieces if piece.letter in met}
        return {letter for letter in variant.by_letter if letter in met or variant.endless_hand}

    @cached_property
    def comparable(self) -> Comparable | None:
        return None if self.size.is_wide else comparable_of(self.variant, self.setup)

    @property
    def title(self) -> str:
        return "+".join([self._title, *self.mutators]) if self._title else self.spec

    @cached_property
    def evaluation(self) -> Evaluation:
        usual = Chess("chess", self.mutators).evaluation
        name = self._changes + str(usual.variant).removeprefix("chess")
        burden = self.settings.pieces_are_a_burden
        return evaluation_of(self.unmutated, self.setup, usual, name, burden)

    def start_position(self, seed: int) -> str:
        if not self.variant.is_dealt:
            return self.write(self.setup)
        number = self.variant.start.partition("/")[2] or random.Random(seed).randrange(SHUFFLES)
        return self.write(self._read(shuffled_start(int(number))))

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        variant, position = self.variant, self._read(text)
        if not trusted:
            validation.validate(position, variant, self.has_king)
        position = validation.without_idle_passant(position, variant)
        packed = pack(position, self.dtype, variant, self._table)
        # Under a mutator, an attack on the king need not be a way to capture it.
        suspect = not trusted and attacks_king(position, variant, position.side)
        if suspect and (is_orthodox(self._hooked) or _king_is_hanging(packed)):
            raise InputError("the side that is not to move is in check")
        return packed

    def write_position(self, packed: Packed) -> str:
        return self.write(unpack(packed, self.variant))

    def mend(self, text: str) -> tuple[str, tuple[str, ...]]:
        return validation.mend(text, self.variant)

    def can_win(self, packed: Packed, side: int) -> bool:
        letters = [piece.letter for piece in self.pieces(packed).values() if piece.side == side]
        return (
            letters != ["K"]
            or not only_mate_wins(self.unmutated)
            or bare_king_can_win(self.mutators)
        )

    def read_move(self, packed: Packed, text: str) -> int:
        return uci.read_move(text, packed, self.variant)

    def write_move(self, packed: Packed, move: int) -> str:
        return uci.write_move(move, self.variant)

    def piece(self, side: int, letter: str) -> Piece:
        return Piece(side, letter, self.variant.by_letter[letter].name)

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        board = unpack(packed, self.variant).board
        return {s: self.piece(t.side, t.letter) for s, t in board.items() if t != WALL}

    def drawings(self) -> Mapping[str, Callable[[Packed], str]]:
        def board(packed: Packed) -> str:
            position = unpack(packed, self.variant)
            hand = f"\nIn hand: {fen.hand_text(position, self.variant)}" * bool(position.hand)
            return diagram(fen.words_of(position, self.variant), self.size) + hand

        return {"board": board}

    def __reduce__(self) -> tuple[Any, ...]:
        options = split_settings(self.spec.split("+")[0].partition(":")[2], may_be_empty=True)
        return _remake, (self.family, options, self.mutators)
