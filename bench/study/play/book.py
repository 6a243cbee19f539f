"""Openings that are varied but sound: a shallow search picks each move by weighted lot."""

from __future__ import annotations

import math
import random
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bench.bots import make_bot
from search.bots.base import WIN_SCORE, Bot
from search.game.base import Game
from search.game.state import State
from search.inputs.errors import InputError

PLIES = 8  # after any set-up
DEPTH, MOST_NODES = 1, 400  # of the search after each move
TEMPERATURE = 20  # score. A move that is this much worse is picked e times less often
TRIES = 200


class Line(NamedTuple):
    """An opening, and the entropy in bits of the choices in its PLIES."""

    start: str
    moves: list[str]
    bits: float


def draw_line(setup_plies: int, scoring: str, game: Game, seed: int) -> Line:
    rng, start = random.Random(seed), game.start(seed)
    for _ in range(TRIES):
        state, moves, bits = start, list[str](), 0.0
        while len(moves) < setup_plies + PLIES and state.safe_moves:
            options, chances = _policy(scoring, state)
            if len(moves) >= setup_plies:
                bits -= sum(chance * math.log2(chance) for chance in chances if chance)
            moves += rng.choices(options, chances)
            state = state.play(moves[-1])
        if state.safe_moves:
            return Line(start.position, moves, bits)
    raise InputError(f"games of {game.spec} do not outlast an opening of {PLIES} plies")


@lru_cache(maxsize=4096)
def _policy(scoring: str, state: State) -> tuple[tuple[str, ...], list[float]]:
    bot, options = _searcher(scoring, state.game), state.safe_moves
    bot.new_game()
    scores = np.array([_score(bot, state.play(move)) for move in options])
    odds = np.exp((scores - scores.max()) / TEMPERATURE)
    return options, (odds / odds.sum()).tolist()


def _score(bot: Bot, after: State) -> int:
    """For the side that has just moved."""
    if after.outcome:
        return {None: 0, after.side: -WIN_SCORE}.get(after.outcome.winner, WIN_SCORE)
    return -(bot.think(after).score or 0)


@cache
def _searcher(scoring: str, game: Game) -> Bot:
    bot = make_bot(f"alphabeta:depth={DEPTH},nodes={MOST_NODES},{scoring}")
    bot.prepare(game)
    return bot
