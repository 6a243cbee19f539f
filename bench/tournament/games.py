"""What a worker does for a tournament: plays games by number, and writes their lines."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from bench.formats.opening import Opening
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.players.equipment import fit_referee
from bench.stats.tally import Scored
from bench.tournament.records import GameRecord
from bench.tournament.referee import play_game
from bench.tournament.settings import Referee

if TYPE_CHECKING:
    from search.bots.base import Bot
    from search.game.base import Game
    from search.game.state import State


class Fixture(NamedTuple):
    """A game to play. The bots are places in the list, and no opening means a random one."""

    number: int
    round: int
    white: int
    black: int
    opening: Opening | None


class Finished(NamedTuple):
    """A game as the coordinator needs it, so that it never has to parse the line."""

    number: int
    line: bytes
    scored: Scored
    duration: float
    detail: str | None
    offender: str | None = None


def derive_seed(seed: int, purpose: str, number: int) -> int:
    """A seed of its own for each use, the same on every worker and machine."""
    digest = blake2b(f"{seed} {purpose} {number}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


@dataclass
class PlayGames(Work[list[Fixture], list[Finished]]):
    game: str
    bots: tuple[str, ...]
    names: tuple[str, ...]
    user_files: UserFiles
    seed: int
    opening_plies: int | None
    referee: Referee
    random_plies: int = 0
    openings_per_deal: int = 1

    def open(self) -> None:
        self._game: Game = self.user_files.game(self.game)
        self._bots: dict[int, Bot] = {}
        self._begin = lru_cache(maxsize=1)(self._opening)  # a round's games share it
        self._game.opening(0, 1)  # loads the referee's kernels before any clock runs

    def do(self, job: list[Fixture]) -> list[Finished]:
        return [self._play(fixture) for fixture in job]

    def close(self) -> None:
        while self._bots:
            self._bots.popitem()[1].close()

    def _bot(self, place: int) -> Bot:
        if place not in self._bots:
            bot = self._bots[place] = self.user_files.bot(self.bots[place])
            bot.name = self.names[place]
            bot.prepare(self._game)
        return self._bots[place]

    def _opening(self, round: int, opening: Opening | None) -> tuple[State, str, tuple[str, ...]]:
        seed = derive_seed(self.seed, "opening", round)
        if opening:
            start = self._game.parse(opening.start)
            added = _random_moves(start.play_all(opening.moves), self.random_plies, seed)
            return start, opening.start, (*opening.moves, *added)
        if self.openings_per_deal > 1:
            start = self._game.open_start(
                derive_seed(self.seed, "deal", round // self.openings_per_deal)
            )
            plies = self._game.opening_plies if self.opening_plies is None else self.opening_plies
            return start, start.position, tuple(_random_moves(start, plies, seed))
        start, moves = self._game.opening(seed, self.opening_plies)
        return start, start.position, moves

    def _play(self, fixture: Fixture) -> Finished:
        number, places = fixture.number, (fixture.white, fixture.black)
        bots = [self._bot(place) for place in places]
        began = perf_counter()
        start, position, opening = self._begin(fixture.round, fixture.opening)
        seeds = [derive_seed(self.seed, colour, number) for colour in ("white", "black")]
        referee = fit_referee(self.referee, self._game, (self.bots[place] for place in places))
        played = play_game(start, opening, bots, seeds, referee)
        outcome, offender = played.outcome, None
        if played.offender is not None:  # it starts afresh for its next game
            offender = bots[played.offender].name
            self._bots.pop(places[played.offender]).close()
        blank: list[Any] = [None] * len(opening)
        _, scores, depths, nodes = zip(*played.choices, strict=True) if played.choices else [()] * 4
        record = GameRecord(
            index=number,
            pair=number // 2,
            game=self.game,
            white=bots[0].name,
            black=bots[1].name,
            start=position,
            moves=played.moves,
            result=outcome.result,
            reason=outcome.reason,
            termination=played.termination,
            detail=played.detail,
            opening_plies=len(opening),
            duration=round(perf_counter() - began, 6),
            scores=[*blank, *scores],
            depths=[*blank, *depths],
            nodes=[*blank, *nodes],
            seconds=blank + [int(seconds * 1e6 + 0.5) / 1e6 for seconds in played.seconds],
        )
        return Finished(
            number, record.line(), record.scored(), record.duration, played.detail, offender
        )


def _random_moves(state: State, plies: int, seed: int) -> Iterator[str]:
    """Random safe moves that leave the game open. There are fewer only if every move ends it."""
    rng = random.Random(seed)
    for _ in range(plies):
        moves = list(state.safe_moves)
        rng.shuffle(moves)
        move = next((move for move in moves if state.play(move).safe_moves), None)
        if move is None:
            return
        yield move
        state = state.play(move)
