"""What the trainer shows a network of a position."""

import numpy as np

from bench.training.replay import packed_starts, replay
from bench.training.samples import value_samples
from bench.training.shards import Games


def features_of(game, position):
    state = game.parse(position)
    games = Games.of(position, [game.read_move(state.packed, state.moves[0])], [0], 0.5)
    return set(
        value_samples(games, replay(packed_starts(game, games), games), np.zeros(1, int)).rows
    )
