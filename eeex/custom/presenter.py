"""A game on the base `chess` as people see it."""

from collections.abc import Sequence

import chess

from eeex.custom.game import CustomChess
from eeex.notation.san import matching
from eeex.presenters import ChessPresenter
from search.display import ink
from search.display.presenter import Deed, Scene
from search.game.base import Piece
from search.game.state import State
from search.inputs.errors import InputError
from search.pieces.betza import Moves


class CustomPresenter(ChessPresenter):
    game: CustomChess

    def figure(self, piece: Piece) -> str:
        variant = self.game.variant
        fairy = variant.letters.index(piece.letter) in variant.fairy_kinds
        return ink.token(piece.letter, piece.side) if fairy else super().figure(piece)

    def lessons(self) -> dict[Piece, str]:
        variant = self.game.variant
        met = {piece.letter for piece in self.game.start().pieces.values()}
        met |= {*variant.promotions} if self.pawn in met else set()
        pieces = zip(variant.letters, variant.pieces, strict=True)
        return self._lessons((letter, *piece) for letter, piece in pieces if letter in met)

    def reach(self, piece: Piece) -> Moves | None:
        return self.game.variant.moves[self.game.variant.letters.index(piece.letter)]

    def _special_moves(self) -> dict[str, str]:
        usual, castles = super()._special_moves(), self.game.start_position(0).split()[2] != "-"
        return {"P": usual["P"] * self.game.variant.double_step, "K": usual["K"] * castles}

    def label(self, state: State, move: str) -> str:
        variant = self.game.variant
        if variant.options().keys() != {"start"} or "+" in self.game.spec:
            return move + self.check_sign(state, move)
        board = chess.Board(state.position, chess960=variant.is_960)
        return board.san(chess.Move.from_uci(move))

    def read(self, state: State, text: str) -> str:
        try:
            return state.spell(text.strip().rstrip("+#"))
        except InputError:
            if len(found := matching(state, text.strip(), self.game.variant.letters)) != 1:
                raise
        return self.game.write_move(state.packed, found[0])

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        partner = before.pieces.get(path[1]) if path else None
        if partner and partner.side == side:
            return self.castling
        return super().deed(side, path, before, after)
