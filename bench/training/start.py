"""What a run of the trainer begins from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bench.games import make_game, names_a_game
from bench.training.games import Player
from search.evaluation.network import Network, read_network, read_shipped, shipped_network
from search.evaluation.weights import SOURCES, as_tables, weights_for
from search.game.base import Game
from search.inputs.errors import InputError


class Start(NamedTuple):
    """The evaluation to beat, and the network whose weights the first fit sets out from."""

    player: Player
    network: Network | None

    def linear(self, game: Game) -> Mapping[str, Any] | None:
        """The linear weights that it plays with, as tables."""
        if isinstance(self.player, Network):
            return self.player.linear
        return as_tables(game, weights_for(game, self.player))


def find_start(game: Game, text: str | None) -> Start:
    evaluation = game.evaluation
    if not evaluation.planes:
        raise InputError(f"{game.spec} gives a network no features: it must supply `rules.planes`")
    if text is None and evaluation.network_file is None:
        related = evaluation.related_network_file
        return Start("tuned", read_shipped(related).lent_to(game, "this") if related else None)
    if text is not None and text.lower() in SOURCES:
        return Start(text.lower(), None)
    if text is None:
        network = shipped_network(game)
    else:
        network = shipped_network(make_game(text)) if names_a_game(text) else read_network(text)
        network = network.lent_to(game, text)
    return Start(network, network)
