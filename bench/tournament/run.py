"""The coordinator: hands out the games that are missing, and stores those that come back."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from bench.jobs.folder import RunFolder, default_folder, read_run
from bench.jobs.pool import LocalPool, Pool
from bench.stats.tally import Results, Scored, Tally
from bench.tournament.games import Finished, Fixture
from bench.tournament.plan import Plan
from bench.tournament.records import GameLog
from bench.tournament.settings import Tournament
from search.inputs.errors import InputError, unknown

log = logging.getLogger("rexlab")

MAX_BATCH = 500
FORFEITS_LOGGED = 10


class Progress(NamedTuple):
    games: int
    total: int
    llr: float | None


def run_tournament(
    tournament: Tournament,
    out: str | os.PathLike[str] | None = None,
    pool: Pool | None = None,
    anchor: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Results:
    """Play the games that the folder `out` does not hold yet, and rate all that it holds.

    Without a pool, one worker for each core is started for this call.
    """
    if tournament.paired is None and out is not None and _is_all_paired(out):
        tournament = replace(tournament, paired=True)
    plan = Plan(tournament)
    if anchor is not None and anchor not in plan.names:
        raise unknown("anchor", anchor, plan.names)
    path = default_folder(plan.game.name, plan.settings, plan.programs) if out is None else out
    folder = RunFolder(path, "tournament", plan.settings, plan.programs)
    facts = plan.prepare()
    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        stack.enter_context(folder).note(**facts)
        run = _Run(plan, stack.enter_context(GameLog(folder.path)))
        if run.stored:
            log.info("%s already holds %s games.", folder.path, f"{run.stored:,}")
        elif out is None:
            log.info("The games go to %s.", folder.path)
        began = perf_counter()
        run.play(pool, progress or (lambda _: None))
        seconds = perf_counter() - began
        folder.note(finished=True)
    return replace(run.tally.results(seconds, anchor, tournament.sprt), folder=str(folder.path))


def _is_all_paired(out: str | os.PathLike[str]) -> bool:
    """A run that was begun with twins sharing their openings goes on in that way."""
    path = Path(os.path.expanduser(out))
    run = read_run(path) if os.access(path, os.R_OK | os.X_OK) else None
    return run is not None and not run["settings"].get("twins")


class _Run:
    def __init__(self, plan: Plan, games: GameLog) -> None:
        self.plan, self.games, self.sprt = plan, games, plan.tournament.sprt
        self.tally = Tally(plan.names)
        self.done = bytearray(plan.total)
        self.stored = self.played = self.forfeits = 0
        self.playing_seconds = 0.0
        self.held: dict[int, Finished] = {}
        for record in games.recover():
            fixture = plan.fixture(record.index)
            names = plan.names[fixture.white], plan.names[fixture.black]
            if record.index >= plan.total or (record.white, record.black) != names:
                raise InputError(f"{games.path}: game {record.index} is not of this tournament")
            self._count(record.index, record.scored())
        self.next_missing = self.done.find(0)
        self.llr = self._llr()

    @property
    def decided(self) -> bool:
        return bool(self.sprt and self.llr is not None and self.sprt.verdict(self.llr))

    def play(self, pool: Pool, progress: Callable[[Progress], None]) -> None:
        if self.decided or self.stored == self.plan.total:
            return
        progress(Progress(self.stored, self.plan.total, self.llr))
        with closing(pool.run(self.plan.work(), self._batches(pool))) as results:
            for batch in results:
                self.played += len(batch)
                self.playing_seconds += sum(game.duration for game in batch)
                accepted = self._in_order(batch) if self.sprt else self._at_once(batch)
                self.games.append(b"".join(game.line for game in accepted))
                self._log_forfeits(accepted)
                progress(Progress(self.stored, self.plan.total, self.llr))
                if self.decided:
                    return

    def _batches(self, pool: Pool) -> Iterator[list[Fixture]]:
        """Slow games go one by one, so each is stored as it ends. Quick ones share a job."""
        missing = (number for number, done in enumerate(self.done) if not done)
        left = self.plan.total - self.stored
        while left:
            quick = pool.job_seconds * self.played / max(self.playing_seconds, 1e-9)
            # Small jobs while little is known, and again at the end so that all finish together.
            size = int(min(quick, min(self.played, left) / (2 * pool.size), MAX_BATCH))
            batch = [self.plan.fixture(number) for number in islice(missing, size & ~1 or 1)]
            left -= len(batch)
            yield batch

    def _at_once(self, batch: list[Finished]) -> list[Finished]:
        for game in batch:
            self._count(game.number, game.scored)
        return batch

    def _in_order(self, batch: list[Finished]) -> list[Finished]:
        """An SPRT takes games by number, so where it stops does not depend on the workers."""
        self.held.update((game.number, game) for game in batch)
        accepted = []
        while self.next_missing in self.held and not self.decided:
            game = self.held.pop(self.next_missing)
            accepted.append(game)
            if self._count(game.number, game.scored):
                self.llr = self._llr()
            self.next_missing = self.done.find(0, game.number)
        return accepted

    def _count(self, number: int, scored: Scored) -> bool:
        self.done[number] = 1
        self.stored += 1
        return self.tally.add_half(number // 2, scored)

    def _llr(self) -> float | None:
        return self.tally.llr(self.sprt, *self.plan.names) if self.sprt else None

    def _log_forfeits(self, games: list[Finished]) -> None:
        for game in games:
            if game.offender is not None and self.forfeits < FORFEITS_LOGGED:
                self.forfeits += 1
                verb = "draws" if game.scored.result == "1/2-1/2" else "forfeits"
                log.warning(
                    "%s %s game %d (%s): %s",
                    game.offender, verb, game.number, game.scored.forfeit, game.detail,
                )  # fmt: skip


@contextmanager
def without_notices() -> Iterator[None]:
    """For the many matches of a larger run, whose own folder says once that it is resumed."""

    def news(record: logging.LogRecord) -> bool:
        return not any(words in str(record.msg) for words in ("already holds", "other versions"))

    log.addFilter(news)
    try:
        yield
    finally:
        log.removeFilter(news)
