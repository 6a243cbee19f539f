"""Playing one game's matches through the tournament harness, each in a folder of its own."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bench.formats.opening import Opening
from bench.jobs.folder import atomic_file
from bench.jobs.pool import Pool
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.stats.tally import HALF_POINTS
from bench.study.book import Line, draw_line
from bench.study.players import Player
from bench.study.settings import Study
from bench.tournament.games import derive_seed
from bench.tournament.records import FORFEIT, GameRecord, read_games
from bench.tournament.run import run_tournament
from bench.tournament.settings import Tournament
from search.definition import definition_of
from search.game.base import Game
from search.study.estimates import SHARE, Estimate, Sample
from search.study.subject import Lab, Played, Start, Subject

FORMAT = 1
EXPERIMENT_EFFORT = 0.5  # of the main games' thinking time
ITEMS_PER_JOB = 12


class Stage(NamedTuple):
    """How far one part of a study has come."""

    name: str
    done: int
    total: int


class Match(NamedTuple):
    """What the report says of a stored run. `folder` is within the study's."""

    folder: str
    game: str
    bots: Sequence[str]
    games: int
    seed: int
    forfeits: int


def subject_of(game: Game) -> Subject:
    return definition_of(game).subject_for(game)


def slug(spec: str) -> str:
    """A game's name as a file's. A digest stands for whatever a file's name cannot hold."""
    plain = re.sub(r"[^a-z0-9+-]+", "-", spec.lower())[:60]
    return plain if plain == spec else f"{plain}-{sha256(spec.encode()).hexdigest()[:6]}"


def white_score(record: GameRecord) -> float:
    return HALF_POINTS[record.result] / 2


@dataclass
class Apply(Work[tuple[int, list[Any]], tuple[int, list[Any]]]):
    """Calls a function on the game and each item of a job."""

    game: str
    user_files: UserFiles
    function: Callable[[Game, Any], Any]

    def do(self, job: tuple[int, list[Any]]) -> tuple[int, list[Any]]:
        game = self.user_files.game(self.game)
        return job[0], [self.function(game, item) for item in job[1]]


class GameLab(Lab):
    """Making one checks the game and the bot. Set `pool` and `progress` before it plays."""

    pool: Pool
    progress: Callable[[Stage], None]

    def __init__(self, game: Game, study: Study, out: Path, networks: bool = True) -> None:
        self.game, self.subject, self.budget = game, subject_of(game), study.counts
        if not networks:
            self.subject.network = None
        self.player = Player(study.bot, self.subject, self.budget.nodes)
        self.nodes = round(self.budget.nodes * EXPERIMENT_EFFORT)
        # From the game's name too, so that no two games share their openings.
        self.seed = derive_seed(study.seed, game.spec, 0) >> 16
        self.matches: dict[str, Match] = {}
        self._out, self._folder = out, Path("runs", slug(game.spec))
        self._samples: dict[str, Sample] = {}

    @cached_property
    def book(self) -> list[Line]:
        b = self.budget
        count = max(b.games, b.level_games, b.ladder_games, b.duel_games, b.experiment_games // 4)
        seeds = [derive_seed(self.seed, "book", number) for number in range(count)]
        draw = partial(draw_line, self.subject.scoring, self.subject.setup_plies)
        draw(self.game, seeds[0])  # compiles once, before the workers start
        return [Line(*values) for values in self.compute("book", draw, seeds)]

    @cached_property
    def main(self) -> list[GameRecord]:
        return self.level("main", 1, self.budget.games)

    def level(self, name: str, effort: float, games: int) -> list[GameRecord]:
        """Self-play from the first openings of the book."""
        return self._play(name, self.game, self._twins(effort), self._from_book(games), False)

    def duel(self, name: str, bots: list[str], games: int) -> tuple[Estimate, list[GameRecord]]:
        """The first bot's score, over pairs of games from the book."""
        records = self._play(name, self.game, bots, self._from_book(games // 2), True)
        return _first_score(records, self.sample("book")), records

    def size(self, share: float) -> int:
        return 2 * max(1, round(share * self.budget.experiment_games / 2))

    def sample(self, name: str) -> Sample:
        if name not in self._samples:
            self._samples[name] = Sample(derive_seed(self.seed, f"sample {name}", 0))
        return self._samples[name]

    def main_games(self) -> list[Played]:
        return list(map(self._played, self.main))

    def self_play(self, name: str, openings: Sequence[Start], game: Game) -> list[Played]:
        effort = EXPERIMENT_EFFORT if self.player.effort(EXPERIMENT_EFFORT) else 1
        return list(map(self._played, self._play(name, game, self._twins(effort), openings, False)))

    def unaware_score(self, name: str, game: Game, rules: str, games: int) -> Estimate:
        settings = f"nodes={self.nodes},{self.subject.scoring}"
        bots = [f"asif:rules={rules},{settings},name=unaware", f"alphabeta:{settings},name=aware"]
        if game == self.game:
            return self.duel(name, bots, games)[0]
        drawn = (game.opening(derive_seed(self.seed, name, n)) for n in range(games // 2))
        openings = [(start.position, moves) for start, moves in drawn]
        return _first_score(self._play(name, game, bots, openings, True), self.sample(name))

    def compute(self, name: str, function: Callable[[Game, Any], Any], items: list[Any]) -> list:
        path = self._out / self._folder / f"{name}.json"
        # A file that is damaged, or of other items, is made again.
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(path.read_bytes())
            if (stored["format"], stored["items"]) == (FORMAT, items):
                return stored["results"]
        results = self.apply(name, function, items)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as file:
            file.write(json.dumps({"format": FORMAT, "items": items, "results": results}).encode())
        return results

    def apply(self, name: str, function: Callable[[Game, Any], Any], items: list[Any]) -> list:
        """As `compute`, but nothing is stored."""
        work = Apply(self.game.spec, UserFiles.pack(self.game, ()), function)
        size = max(1, min(ITEMS_PER_JOB, len(items) // (4 * self.pool.size)))
        jobs = ((at, items[at : at + size]) for at in range(0, len(items), size))
        results, done = [None] * len(items), 0
        with closing(self.pool.run(work, jobs)) as finished:
            for at, part in finished:
                results[at : at + len(part)] = part
                done += len(part)
                self._report(name, done, len(items))
        return results

    def _twins(self, effort: float) -> list[str]:
        return [self.player.spec(effort, suffix) for suffix in "AB"]

    def _from_book(self, count: int) -> list[Start]:
        return [(line.start, tuple(line.moves)) for line in self.book[:count]]

    def _play(
        self, name: str, game: Game, bots: list[str], openings: Sequence[Start], paired: bool
    ) -> list[GameRecord]:
        games, seed = len(openings) * (1 + paired), derive_seed(self.seed, name, 0) >> 16
        book = [Opening(*opening) for opening in openings]
        tournament = Tournament(game.spec, bots, games, seed, book, paired=paired)
        folder = self._folder / name
        with _without_notices():
            run_tournament(
                tournament,
                self._out / folder,
                self.pool,
                progress=lambda state: self._report(name, state.games, state.total),
            )
        records = sorted(read_games(self._out / folder), key=lambda record: record.index)
        forfeits = sum(record.termination == FORFEIT for record in records)
        self.matches[name] = Match(folder.as_posix(), game.spec, bots, games, seed, forfeits)
        return records

    def _played(self, record: GameRecord) -> Played:
        plies = len(record.moves) - self.subject.setup_plies
        return Played(record.start, record.moves, white_score(record), plies)

    def _report(self, name: str, done: int, total: int) -> None:
        self.progress(Stage(f"{self.game.spec}: {name}", done, total))


def _first_score(records: list[GameRecord], sample: Sample) -> Estimate:
    scores = np.array(list(map(white_score, records))).reshape(-1, 2)
    return sample.ratio(scores[:, 0] + 1 - scores[:, 1], np.full(len(scores), 2), SHARE)


@contextmanager
def _without_notices() -> Iterator[None]:
    """The study's folder says once that it is resumed. Its dozens of matches need not."""

    def news(record: logging.LogRecord) -> bool:
        return not any(words in str(record.msg) for words in ("already holds", "other versions"))

    log = logging.getLogger("rexlab")
    log.addFilter(news)
    try:
        yield
    finally:
        log.removeFilter(news)
