"""The study's bot."""

from bench.bots import make_bot
from bench.players.effort import PLAIN_UCT, Effort
from bench.players.equipment import evaluates, own_scoring, takes_scoring
from search.game.base import Game
from search.inputs.settings import split_settings

# The setting that the budget's nodes go to, and how many nodes take as long as one of it.
EFFORT = dict.fromkeys(("alphabeta", "asif", "handicap", "mcts", "uci"), ("nodes", 1)) | {
    PLAIN_UCT: ("sims", 8)
}


class Player(Effort):
    """Making one refuses a bot that cannot play the game, and compiles nothing."""

    def __init__(self, spec: str, game: Game, scoring: str, nodes: int) -> None:
        make_bot(spec).check(game)
        limits = {kind: (key, max(1, nodes // cost)) for kind, (key, cost) in EFFORT.items()}
        super().__init__(spec, limits)
        keys = {key.lower() for key in self._settings}
        self.is_plain = self._kind == "alphabeta" and keys == {"nodes"}
        """Whether it is alpha-beta as shipped, under a limit of nodes."""
        self.scoring = (own_scoring(spec) or scoring) if evaluates(spec) else None
        """The setting that gives it its evaluation, if it plays with one of ours."""
        if takes_scoring(spec):
            # Stored studies have the evaluation before a limit that the budget gave.
            given = split_settings(spec.partition(":")[2])
            own = {key: value for key, value in self._settings.items() if key in given}
            self._settings = own | split_settings(scoring) | self._settings
