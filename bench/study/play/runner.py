"""Running one game's trials through the tournament harness, and keeping their evidence."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bench.formats.opening import Opening
from bench.jobs.apply import Task, apply
from bench.jobs.pool import Pool
from bench.stats.tally import HALF_POINTS
from bench.study.plan import VALUE_ROUNDS, Plan
from bench.study.play.book import Line, draw_line
from bench.study.play.surveys import analysed, remembered
from bench.tournament.games import derive_seed
from bench.tournament.records import FORFEIT, GameRecord, read_games
from bench.tournament.run import run_tournament, without_notices
from bench.tournament.settings import Tournament
from bench.values.armies import Armies
from bench.values.pricing import Prices, rounds
from search.game.base import Game
from search.inputs.errors import InputError
from search.study.estimates import SHARE, Sample
from search.study.experiment import EXPERIMENT_EFFORT, Evidence
from search.study.trials import Duel, Played, SelfPlay, Start, Trial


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


def slug(spec: str) -> str:
    """A game's name as a file's. A digest stands for whatever a file's name cannot hold."""
    plain = re.sub(r"[^a-z0-9+-]+", "-", spec.lower())[:60]
    return plain if plain == spec else f"{plain}-{_digest(spec)}"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:6]


def white_score(record: GameRecord) -> float:
    return HALF_POINTS[record.result] / 2


class Runner:
    """A trial that the folder already holds is read, and not played again."""

    def __init__(self, plan: Plan, out: Path, pool: Pool, progress: Callable[[Stage], None]):
        self.plan, self.evidence = plan, Evidence(plan.game)
        self.matches: dict[str, Match] = {}
        self.records: dict[str, list[GameRecord]] = {}
        self.sample = cache(self._sample)
        self._out, self._folder = out, Path("runs", slug(plan.game.spec))
        self._pool, self._progress, self._seed = pool, progress, plan.scale.seed
        self._books: dict[Game, list[Line]] = {}

    def run(self, trials: Iterable[tuple[str, Trial]], derived: bool = False) -> None:
        """The bots of a `derived` duel come from a fit, which another machine may round otherwise.

        So its folder is named by them too, and a resumed study is not refused.
        """
        for name, trial in trials:
            if isinstance(trial, SelfPlay):
                self._self_play(name, trial)
            elif isinstance(trial, Duel):
                self._duel(name, trial, f"-{_digest(str(trial.bots))}" * derived)
            else:
                function = partial(analysed, trial.function)
                self.evidence.found[name] = self.compute(name, function, trial.items)

    def prices(self) -> Prices | None:
        """By games between unequal armies. None if no piece can be taken from the game's start."""
        plan = self.plan

        def play(name: str, positions: Sequence[str]) -> list[float]:
            starts = [(position, ()) for position in positions]
            self._self_play(name, SelfPlay(plan.game, starts, EXPERIMENT_EFFORT))
            return [game.score for game in self.evidence.played[name]]

        try:
            Armies(plan.subject).check()
        except InputError:
            return None
        each = rounds(plan.subject, self.compute, play, plan.value_games, self._seed)
        *_, last = islice(each, VALUE_ROUNDS)
        return last

    def book(self, game: Game, lines: int = 0) -> list[Line]:
        """At least so many lines. A longer book begins with the same ones."""
        own, subject = game == self.plan.game, self.plan.subject
        lines = max(lines, self.plan.book_size if own else self.plan.scale.size(0.25))
        if len(self._books.get(game, ())) < lines:
            name = self._book_name(game)
            seeds = [derive_seed(self._seed, name, number) for number in range(lines)]
            draw = partial(draw_line, subject.setup_plies)
            draw(
                self.plan.scoring_in(game), game, seeds[0]
            )  # compiles once, before the workers start
            self._books[game] = [Line(*values) for values in self.compute(name, draw, seeds, game)]
        return self._books[game]

    def compute(
        self, name: str, function: Task, items: list[Any], game: Game | None = None
    ) -> list[Any]:
        """`function(scoring, game, item)` for each item, stored under the name."""
        path = self._out / self._folder / f"{name}.json"
        return remembered(path, items, lambda missing: self.apply(name, function, missing, game))

    def apply(
        self, name: str, function: Task, items: list[Any], game: Game | None = None
    ) -> list[Any]:
        """As `compute`, but nothing is stored."""
        game, results = game or self.plan.game, list[Any]()
        for part in apply(self._pool, game, self.plan.scoring_in(game), function, items):
            results += part
            self._report(name, len(results), len(items))
        return results

    def _self_play(self, name: str, trial: SelfPlay) -> None:
        player, setup = self.plan.player, self.plan.subject.setup_plies
        effort = trial.effort if player.effort(trial.effort) else 1
        openings = self._openings(name, trial.book or trial.game, trial.openings, trial.sample)
        twins = [player.spec(effort, suffix) for suffix in "AB"]
        self.evidence.played[name] = [
            Played(record.start, record.moves, white_score(record), len(record.moves) - setup)
            for record in self._play(name, trial.game, twins, openings, paired=False)
        ]

    def _duel(self, name: str, trial: Duel, suffix: str) -> None:
        openings = self._openings(name, trial.game, trial.openings, None)
        records = self._play(name, trial.game, list(trial.bots), openings, True, suffix)
        white, black = np.array(list(map(white_score, records))).reshape(-1, 2).T
        sample = self.evidence.samples[name]
        self.evidence.scores[name] = sample.ratio(white + 1 - black, np.full(len(white), 2), SHARE)

    def _openings(
        self, name: str, game: Game, wanted: Sequence[Start] | int, sample: str | None
    ) -> Sequence[Start]:
        if isinstance(wanted, int):
            lines, sample = self.book(game, wanted)[:wanted], self._book_name(game)
            wanted = [(line.start, tuple(line.moves)) for line in lines]
        self.evidence.samples[name] = self.sample(sample or name)
        return wanted

    def _book_name(self, game: Game) -> str:
        return "book" if game == self.plan.game else f"book-{slug(game.spec)}"

    def _sample(self, name: str) -> Sample:
        return Sample(derive_seed(self._seed, f"sample {name}", 0))

    def _play(
        self,
        name: str,
        game: Game,
        bots: list[str],
        openings: Sequence[Start],
        paired: bool,
        suffix: str = "",
    ) -> list[GameRecord]:
        games, seed = len(openings) * (1 + paired), derive_seed(self._seed, name, 0) >> 16
        book = [Opening(*opening) for opening in openings]
        tournament = Tournament(game.spec, bots, games, seed, book, paired=paired)
        folder = self._folder / f"{name}{suffix}"
        with without_notices():
            run_tournament(
                tournament,
                self._out / folder,
                self._pool,
                progress=lambda state: self._report(name, state.games, state.total),
            )
        records = sorted(read_games(self._out / folder), key=lambda record: record.index)
        forfeits = sum(record.termination == FORFEIT for record in records)
        self.matches[name] = Match(folder.as_posix(), game.spec, bots, games, seed, forfeits)
        self.records[name] = records
        return records

    def _report(self, name: str, done: int, total: int) -> None:
        self._progress(Stage(f"{self.plan.game.spec}: {name}", done, total))
