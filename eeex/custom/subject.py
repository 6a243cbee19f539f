"""What the study counts in a game on the base `chess`."""

from collections.abc import Iterator

import numpy as np

from eeex.custom.game import CustomChess
from eeex.custom.table import moves_by_square
from eeex.notation import fen
from eeex.study.subject import ChessSubject
from search.study.subject import Kind, Step


class CustomSubject(ChessSubject):
    game: CustomChess

    def __init__(self, game: CustomChess) -> None:
        super().__init__(game)
        self.name = game.title
        moves = dict(zip(game.variant.letters, moves_by_square(game.variant), strict=True))
        best = max(game.variant.promotions, key=lambda letter: np.nanmean(moves[letter]))
        self._best_promotion = self.kinds[best].key
        met = {piece.letter for piece in game.start().pieces.values()}
        self.endings = {}  # the solver knows only the usual pieces
        self.about = (
            f"{game.title} is chess with other pieces, or another board or set-up. "
            f"It is played on {game.size.files} files and {game.size.ranks} ranks."
        )
        self.priced = {letter: kind for letter, kind in self.priced.items() if letter in met}

    def _kinds(self) -> dict[str, Kind]:
        """Only a piece that moves as in chess is compared with chess's."""
        variant = self.game.variant
        return {
            letter: Kind(f"{piece.name} ({piece.moves})", piece.name)
            if kind in variant.fairy_kinds
            else Kind(fen.NAMES[kind], piece.name)
            for kind, (letter, piece) in enumerate(
                zip(variant.letters, variant.pieces, strict=True)
            )
        }

    def events_of(self, step: Step) -> Iterator[str]:
        partner = step.board.get(step.target)
        if step.origin != step.target and partner and partner.side == step.before.side:
            yield "castling"
        else:
            yield from super().events_of(step)

    def _is_orange(self, letter: str) -> bool:
        return False
