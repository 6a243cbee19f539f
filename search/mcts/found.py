"""What a finished search says of a move."""

from collections.abc import Callable
from typing import NamedTuple

from search.game.codes import LOSS, WIN, WIN_SCORE


class Found(NamedTuple):
    """`line` gives the codes of the move and of the best play after it."""

    move: int
    visits: int
    score: int
    line: Callable[[], list[int]]


def proven_score(proof: int, plies: int) -> int:
    """Of a move, after which the game is proven to last so many plies."""
    return (WIN_SCORE - plies - 1) * ((proof == WIN) - (proof == LOSS))
