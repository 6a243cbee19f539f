"""How the trainer spends its time: the size of a generation, of its fit and of its match."""

import math
from collections.abc import Sequence
from itertools import accumulate

from bench.training.checkpoint import Checkpoint
from bench.training.fit import Schedule
from bench.training.samples import Shard
from bench.training.settings import Training
from search.evaluation.network import Network, variant_of
from search.game.base import Game

GROWTH = 0.4  # a generation adds this part of all the games so far, its match included
MATCH_SHARE, MOST_MATCH_GAMES = 0.12, 2000  # of all the games so far
WINDOW, POLICY_WINDOW = 0.8, 0.4  # the newest part of the positions, which is all that a fit sees
# A fit passes over its positions once for each so many, within limits. The positions of one game
# share their noise, so a few games that are seen often are learnt by heart.
POSITIONS_PER_PASS, PASSES = 2_000_000, (1, 2)
RESHAPED_PASSES = 2  # times as many for a network whose shape has changed
RATE, FORGETTING = 0.003, 1.5
RESHAPED_NEWS = 0.5  # a network whose shape has changed learns as if this part were new to it
POLICY_RATE, POLICY_FORGETTING = 0.008, 0.3
# Of a position that taught another game's network, and of one if only its family differs.
BORROWED_WORTH, SHARED_WORTH = 0.05, 0.5
MOST_BORROWED = 200_000  # positions
TIMED_SHARE, MOST_TIMED_SECONDS, TIMED_NODES = 0.06, 60, 2500
FEWEST_TIMED_GAMES = 40
_UNENDING = 2**62


def games_before(done: Checkpoint) -> int:
    """The games that were played before the present generation."""
    return done.curve[-1].games if done.curve else 0


def match_games(done: Checkpoint, training: Training) -> int:
    games = max(training.first_games / 2, MATCH_SHARE * done.games)
    return 2 * math.ceil(min(games, MOST_MATCH_GAMES) / 2)


def end_of_generation(done: Checkpoint, training: Training, budget: float) -> tuple[int, bool]:
    """The game at which its self-play ends, and whether it is the last generation.

    If no further one would fit after it, it plays for as long as there is time.
    """
    before = games_before(done)
    end = before + max(training.first_games, round((GROWTH - MATCH_SHARE) * before))
    playing = (end - done.games + (1 + GROWTH) * (end - before) / 2) * _game_seconds(done)
    closing = closing_seconds(done, training) + _judging_seconds(done, training)
    last = done.seconds + playing + closing > budget and training.generations is None
    return _UNENDING if last else end, last


def has_time_for_more(done: Checkpoint, training: Training, budget: float) -> bool:
    """Games that no network has learnt from always get their fit."""
    if not done.fitted or done.games > games_before(done):
        return True
    return done.seconds + 2 * closing_seconds(done, training) < budget


def has_time_for_trial(done: Checkpoint, training: Training, budget: float) -> bool:
    """Another shape is worth trying only if a generation can follow it."""
    trial = RESHAPED_PASSES * _judging_seconds(done, training)
    return done.seconds + trial + 2 * closing_seconds(done, training) < budget


def closing_seconds(done: Checkpoint, training: Training) -> float:
    """What the last fit and the last two matches are likely to take."""
    return _judging_seconds(done, training) + timed_match_seconds(60 * training.minutes)


def timed_match_seconds(run_seconds: float) -> float:
    return min(TIMED_SHARE * run_seconds, MOST_TIMED_SECONDS)


def fewest_timed_games(training: Training) -> int:
    return max(min(FEWEST_TIMED_GAMES, training.first_games // 10), 2)


def fitted_samples(positions: int) -> int:
    return round(positions * min(max(positions / POSITIONS_PER_PASS, PASSES[0]), PASSES[1]))


def _game_seconds(done: Checkpoint) -> float:
    return done.playing_seconds / max(done.games, 1)


def _judging_seconds(done: Checkpoint, training: Training) -> float:
    fitting = fitted_samples(done.positions) * done.seconds_per_sample
    return fitting + match_games(done, training) * _game_seconds(done)


def newest(shards: Sequence[Shard], share: float) -> Sequence[Shard]:
    """The oldest games came from the weakest players, so they are left out."""
    totals = list(accumulate(shard.positions for shard in shards))
    return [s for s, upto in zip(shards, totals, strict=True) if upto > (1 - share) * totals[-1]]


def earlier_positions(start: Network | None, game: Game) -> int:
    """How many positions of this game the start's knowledge is worth."""
    if start is None:
        return 0
    same_mutators = start.game.split("+")[1:] == game.spec.split("+")[1:]
    alike = same_mutators and game.evaluation.offsets is None
    if start.variant == variant_of(game):
        return start.positions
    borrowed = min(BORROWED_WORTH * start.positions, MOST_BORROWED)
    return round(SHARED_WORTH * start.positions if alike else borrowed)


def value_schedule(positions: int, news: float, reshaped: bool) -> Schedule:
    """`news` is the part of all the positions, earlier ones too, that it has not yet learnt from.

    A few new positions must not wash out what many earlier ones taught.
    """
    samples = fitted_samples(positions) * (RESHAPED_PASSES if reshaped else 1)
    news = max(news, RESHAPED_NEWS) if reshaped else news
    return Schedule(samples, RATE * news**0.9, FORGETTING * news**2)


def policy_schedule(positions: int, news: float) -> Schedule:
    samples = max(round(news * positions), min(positions, POSITIONS_PER_PASS // 2))
    return Schedule(samples, POLICY_RATE * math.sqrt(news), POLICY_FORGETTING * news**2)
