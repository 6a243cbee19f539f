"""What a worker does for self-play: plays a range of games, and packs them as a shard."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.selfplay.settings import SelfPlay
from bench.selfplay.shards import Samples, offsets_of, pack_planes, shard_bytes
from bench.selfplay.targets import Fixture, PlayedGame, play
from bench.tournament.games import derive_seed
from search.encoding.base import encoding_of


class Shard(NamedTuple):
    games: range
    positions: int
    content: bytes


@dataclass
class PlayShards(Work[range, Shard]):
    settings: SelfPlay
    user_files: UserFiles

    def open(self) -> None:
        self._game = self.user_files.game(self.settings.game)
        self._encoding = encoding_of(self._game)
        self._bot = self.user_files.bot(self.settings.bot)
        self._bot.prepare(self._game)
        # Load the kernels before any clock runs.
        start, _ = self._game.opening(0, self.settings.opening_plies)
        self._encoding.observe(start)
        self._encoding.legal(start)

    def close(self) -> None:
        if hasattr(self, "_bot"):
            self._bot.close()

    def do(self, job: range) -> Shard:
        fixtures = list(map(self._fixture, job))
        parts, moves, outcomes = [], [], []
        for played in play(self._bot, fixtures, self.settings.max_plies):
            parts.append(self._pack(played))
            chosen = (sample.move for sample in played.samples)
            moves.append(" ".join([*played.fixture.opening, *chosen]))
            outcomes.append(played.outcome)
        packed = Samples.join(parts)
        content = shard_bytes(
            packed,
            game=self.settings.game,
            planes=self._encoding.planes,
            action_count=self._encoding.actions,
            game_numbers=job,
            game_offsets=offsets_of([len(part.actions) for part in parts]),
            starts=[fixture.start.position for fixture in fixtures],
            opening_plies=[len(fixture.opening) for fixture in fixtures],
            moves=moves,
            results=[outcome.result for outcome in outcomes],
            reasons=[outcome.reason for outcome in outcomes],
        )
        return Shard(job, len(packed.actions), content)

    def _fixture(self, number: int) -> Fixture:
        opening, own = (derive_seed(self.settings.seed, use, number) for use in ("opening", "bot"))
        return Fixture(number, *self._game.opening(opening, self.settings.opening_plies), own)

    def _pack(self, played: PlayedGame) -> Samples:
        encoding, samples, winner = self._encoding, played.samples, played.outcome.winner
        states = [sample.state for sample in samples]
        actions = [encoding.action(sample.state, sample.move) for sample in samples]
        legal = [encoding.legal(state).tolist() for state in states]
        policies = [sample.policy or {a: 1} for sample, a in zip(samples, actions, strict=True)]
        weights = [p.get(a, 0) for p, listed in zip(policies, legal, strict=True) for a in listed]
        outcomes = [0 if winner is None else 1 if s.side == winner else -1 for s in states]
        return Samples(
            *pack_planes(encoding.observe(states), encoding.boards),
            values=np.array([sample.value for sample in samples], np.float32),
            outcomes=np.array(outcomes, np.int8),
            actions=np.array(actions, np.int16),
            legal=np.array([action for listed in legal for action in listed], np.int16),
            policy=np.array(weights, np.float32),
            offsets=offsets_of(list(map(len, legal))),
        )
