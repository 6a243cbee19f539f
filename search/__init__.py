"""The game interface, and every algorithm that is written once for all games."""

from typing import TYPE_CHECKING

from search.definition import Definition
from search.lazy import lazy_names

if TYPE_CHECKING:
    from search.bots.base import Analysis, Bot, Choice, Clock
    from search.game.base import Game
    from search.game.perft import perft
    from search.game.state import RESIGN, Outcome, State
    from search.inputs.errors import InputError
    from search.mcts.guidance import Guidance
    from search.mcts.guided import GuidedSearch
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "RESIGN",
    "Analysis",
    "Bot",
    "Choice",
    "Clock",
    "Definition",
    "Game",
    "Guidance",
    "GuidedSearch",
    "InputError",
    "Outcome",
    "State",
    "perft",
]
