"""Playing games of self-play, and recording the training targets of each position."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bench.jobs.worker import JobFailed
from bench.players.network import NetworkBot
from bench.tournament.records import FORFEIT
from bench.tournament.referee import play_game
from bench.tournament.settings import Referee
from search.bots.base import Bot, Choice, Clock, win_in
from search.encoding.base import encoding_of
from search.evaluation import LOGIT_SCORE
from search.game.state import Outcome, State


class Fixture(NamedTuple):
    number: int
    start: State
    opening: tuple[str, ...]
    seed: int


class Sample(NamedTuple):
    """A position with its targets. `policy` weighs actions, and is empty without a search's."""

    state: State
    move: str
    policy: Mapping[int, float]
    value: float


class PlayedGame(NamedTuple):
    fixture: Fixture
    samples: list[Sample]
    outcome: Outcome


def play(bot: Bot, fixtures: Sequence[Fixture], max_plies: int) -> Iterator[PlayedGame]:
    if isinstance(bot, NetworkBot) and not (bot.seconds or bot.time_control):
        return _side_by_side(bot, fixtures, max_plies)
    return (_refereed(bot, fixture, max_plies) for fixture in fixtures)


def _side_by_side(
    bot: NetworkBot, fixtures: Sequence[Fixture], max_plies: int
) -> Iterator[PlayedGame]:
    """All the games at once, so that the network gets batches."""
    encoding = encoding_of(fixtures[0].start.game)
    states = [fixture.start.play_all(fixture.opening) for fixture in fixtures]
    samples: list[list[Sample]] = [[] for _ in fixtures]
    bot.new_game(fixtures[0].seed)
    for _ in range(max_plies - len(fixtures[0].opening)):
        going = [index for index, state in enumerate(states) if not state.outcome]
        if not going:
            break
        found = bot.search([states[index] for index in going])
        for index, action, value, legal, weights, _ in zip(going, *found, strict=True):
            move, wanted = encoding.move(states[index], action), weights > 0
            policy = dict(zip(legal[wanted].tolist(), weights[wanted].tolist(), strict=True))
            samples[index].append(Sample(states[index], move, policy, value))
            states[index] = states[index].play(move)
    outcomes = [state.outcome or Outcome(None, "move limit") for state in states]
    return map(PlayedGame, fixtures, samples, outcomes)


def _refereed(bot: Bot, fixture: Fixture, max_plies: int) -> PlayedGame:
    recorder = _VisitRecorder(bot)
    player = recorder if hasattr(bot, "visits") else bot
    played = play_game(
        fixture.start, fixture.opening, [player] * 2, [fixture.seed] * 2,
        Referee(max_plies=max_plies),
    )  # fmt: skip
    if played.termination == FORFEIT:  # its outcome would be a false target
        raise JobFailed(
            f"the bot failed in game {fixture.number} ({played.outcome.reason}): {played.detail}"
        )
    state, samples = fixture.start.play_all(fixture.opening), []
    for ply, (move, score, _, _) in enumerate(played.choices):
        value = math.nan if score is None else math.tanh(score / (2 * LOGIT_SCORE))
        samples.append(Sample(state, move, recorder.policies.get(ply, {}), value))
        state = state.play(move)
    return PlayedGame(fixture, samples, played.outcome)


class _VisitRecorder(Bot):
    """A bot that counts its visits, with the policy that they gave at each ply."""

    def __init__(self, bot: Any) -> None:
        self._bot, self.time_control = bot, bot.time_control
        self.policies: dict[int, dict[int, float]] = {}

    def new_game(self, seed: int = 0) -> None:
        self._bot.new_game(seed)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        choice, policy = self._bot.think(state, clock), {}
        # A proof ends the search, so the visits before it say nothing of the best move.
        if win_in(choice.score) is None:
            visits = self._bot.visits(state)
            # A move that had more visits than the chosen one was then proven lost.
            visits = {move: n for move, n in visits.items() if 0 < n <= visits[choice.move]}
            actions = encoding_of(state.game)._actions(state, visits)
            counts = np.array(list(visits.values()))
            policy = dict(zip(actions, (counts / max(counts.sum(), 1)).tolist(), strict=True))
        self.policies[len(self.policies)] = policy
        return choice
