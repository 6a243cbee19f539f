"""Variants that have one board, one set of letters and one set-up can be compared."""

from dataclasses import dataclass, field
from random import Random

from fairy.notation import fen
from fairy.notation.position import WALL, Position
from fairy.variant import VACANT, Variant
from search.game.base import Comparable


class _Names(tuple[str, ...]):
    """Those of the kinds. What a game calls its pieces does not make it another set-up."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Names)

    def __hash__(self) -> int:
        return 0


@dataclass(frozen=True)
class _Scatter:
    """Makes positions of some of the set-up's pieces, anywhere."""

    letters: str
    setup: str
    variant: Variant = field(compare=False)
    start: Position = field(compare=False)

    def __call__(self, rng: Random) -> str:
        variant, tokens = self.variant, list(self.start.board.values())
        kept = [token for token in tokens if token.letter in variant.king + variant.vital]
        others = [token for token in tokens if token not in (*kept, WALL)]
        kept = list(dict.fromkeys(kept)) + rng.sample(others, rng.randint(0, min(len(others), 12)))
        board = {square: WALL for square, token in self.start.board.items() if token == WALL}
        for token in kept:
            region = variant.by_letter[token.letter].region(token.side)
            if token.letter == variant.pawn:
                region -= variant.promotion_zone(token.side) | variant.rank(token.side, 1)
            free = [s for s, place in variant.places.items() if place in region and s not in board]
            board |= {rng.choice(free): token} if free else {}
        ranks = fen.write(Position(board, 0), variant, counted=False).split()[0].partition("[")[0]
        return f"{ranks} {rng.choice('wb')} - - 0 1"


def comparable_of(variant: Variant, start: Position) -> Comparable:
    names = _Names("" if x == VACANT else variant.by_letter[x].name for x in variant.letters)
    setup = fen.write(Position(start.board, start.side), variant, counted=False).split()[0]
    return Comparable(names, _Scatter(variant.letters, setup.partition("[")[0], variant, start))
