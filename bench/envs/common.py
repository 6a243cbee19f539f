"""What the environments share."""

from bench.games import make_game
from search.encoding.base import Encoding, encoding_of
from search.game.base import Game
from search.game.state import Outcome
from search.inputs.errors import InputError, quoted

MAX_PLIES = 2000
"""By default a game this long is drawn, as in a tournament."""


def make_encoding(spec: str | Game) -> Encoding:
    """A game's planes and actions."""
    if not isinstance(spec, str | Game):
        raise InputError(f"a game is named by text such as 'jurassic', not {quoted(repr(spec))}")
    return encoding_of(make_game(spec) if isinstance(spec, str) else spec)


def returns(outcome: Outcome | None) -> list[float]:
    """White's reward and Black's."""
    if outcome is None or outcome.winner is None:
        return [0.0, 0.0]
    return [-1.0, 1.0] if outcome.winner else [1.0, -1.0]
