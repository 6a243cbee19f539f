"""What a run of the trainer begins from."""

from typing import NamedTuple

from bench.games import make_game, names_a_game
from search.evaluation.choice import EvaluationChoice
from search.evaluation.network import (
    Network,
    linear_network,
    read_network,
    read_shipped,
    shipped_network,
)
from search.evaluation.weights import SOURCES, weights_for
from search.game.base import Game

NETWORK = "net"


class Start(NamedTuple):
    """`source` is NETWORK, or names linear weights. A first fit sets out from `network`, if any."""

    source: str
    network: Network | None

    def player(self, game: Game) -> Network:
        """The evaluation to beat."""
        if self.network and self.source == NETWORK:
            return self.network
        return linear_network(game, weights_for(game, self.source))


def find_start(game: Game, text: str | None) -> Start:
    if text is None:
        if default := EvaluationChoice().load(game).network:
            return Start(NETWORK, default)
        related = game.evaluation.related_network_file
        return Start("tuned", read_shipped(related).lent_to(game, "this") if related else None)
    if text.lower() in SOURCES:
        return Start(text.lower(), None)
    network = shipped_network(make_game(text)) if names_a_game(text) else read_network(text)
    return Start(NETWORK, network.lent_to(game, text))
