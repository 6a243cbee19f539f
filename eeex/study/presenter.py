"""EEEX as a report shows it: in the names and squares of chess, but for the Keyboard."""

from collections.abc import Mapping, Sequence

from eeex import shapes
from eeex.game import ChessFamily
from eeex.notation import fen
from eeex.presenters import EeexPresenter
from search.display import ink
from search.display.presenter import Deed, Scene
from search.game.base import Piece
from search.game.state import State
from search.study.subject import Kind, move_name

_LETTERS = dict(zip(fen.NAMES, fen.LETTERS, strict=True))
_LEAP = " From the h-file it also reaches the a-file two ranks higher, and the reverse."


class InChessTerms(EeexPresenter):
    castling, square_labels, rows = Deed("castles"), (), ()

    def __init__(self, game: ChessFamily, kinds: Mapping[str, Kind]) -> None:
        super().__init__(game)
        self._kinds = kinds

    def _named(self, piece: Piece) -> Piece:
        return piece._replace(name=self._kinds[piece.letter].name)

    def scene(self, state: State) -> Scene:
        pieces, held, notes = super().scene(state)
        real = {at: self._named(p) for at, p in pieces.items() if p.letter in self._kinds}
        return Scene(real, held, tuple(map(_in_chess_terms, notes)))

    def figure(self, piece: Piece) -> str:
        if (key := self._kinds[piece.letter].key) == "knight":
            return ink.silhouette(shapes.EEEX[piece.letter], piece.side)
        return ink.silhouette(shapes.CHESS[_LETTERS[key]], piece.side)

    def lessons(self) -> dict[Piece, str]:
        leap = _LEAP * (self.game.family == "eeex")
        return {self._named(Piece(0, "G", "")): f"Leaps like a knight.{leap}"}

    def goal(self) -> str:
        return _in_chess_terms(super().goal())

    def verdict(self, result: str, reason: str, mover: int) -> str:
        return _in_chess_terms(super().verdict(result, reason, mover))

    def label(self, state: State, move: str) -> str:
        return move_name(state, move)

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        return super().deed(side, path, before, after)._replace(utterance="")


def _in_chess_terms(text: str) -> str:
    return text.replace("Rex", "king")
