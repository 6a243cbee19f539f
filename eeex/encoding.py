"""The encoding of `chess`, `eeex` and `eeex-fixed`, plain or mutated."""

from eeex.game import ChessFamily
from eeex.kernels.coding import BOARDS, CODER, MOVE_PLANES
from search.encoding.base import Encoding

MAX_COUNTER = 255


def counter_levels(game: ChessFamily) -> dict[str, int]:
    # A user's mutator may count up as well as down.
    highest = MAX_COUNTER if game.files else max(game._rules.counter, 1)
    return {"own counter": highest, "opposing counter": highest}


def make(game: ChessFamily) -> Encoding:
    return Encoding(game, CODER, BOARDS, {"claim": 1, **counter_levels(game)}, MOVE_PLANES)
