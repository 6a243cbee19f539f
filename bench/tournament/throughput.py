"""The harness's own benchmark: what it costs, and how it scales with workers and with games."""

from __future__ import annotations

import json
import logging
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import psutil

from bench.jobs.child import Child
from bench.jobs.pool import LocalPool, make_pool
from bench.jobs.worker import JobFailed, python_command
from bench.tournament.records import read_games
from bench.tournament.run import run_tournament
from bench.tournament.settings import Tournament
from search.inputs.errors import within

log = logging.getLogger("rexlab")

SAMPLE_SECONDS = 0.1
SEARCHERS = ("alphabeta:nodes=1000,name=a", "alphabeta:nodes=1001,name=b")
RANDOM = ("random:name=a", "random:name=b")


@dataclass(frozen=True)
class Cost:
    """Bots at 1,000 nodes a move. `harness_share` is of one local worker's time, and counts all
    but the bots' thinking. The coordinator's time is processor time."""

    harness_share: float
    game_seconds: float
    coordinator_seconds_per_game: float
    workers_fed: int


@dataclass(frozen=True)
class Size:
    """Random games on two workers. Memory is the coordinator's and the workers' together."""

    games: int
    seconds: float
    megabytes: float
    rate_seconds: float
    rate_megabytes: float


@dataclass(frozen=True)
class Throughput:
    """`two_workers` is their rate over that of two one-worker runs side by side."""

    cost: Cost
    two_workers: float
    sizes: tuple[Size, ...]


def measure_throughput(
    game: str,
    games: int = 200,
    random_games: int = 10_000,
    repeats: int = 3,
    scheduler: str | None = None,
) -> Throughput:
    """`games` are searched in each measure, and `random_games`, then ten times that, are not."""
    within("the number of random games", random_games, 2, 1_000_000)
    within("the number of repeats", repeats, 1, 100)
    Tournament(game, RANDOM, random_games)  # refuses an odd number now, not minutes later
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        log.info("Timing the harness and the coordinator …")
        cost = _cost(Tournament(game, SEARCHERS, games), folder, scheduler)
        log.info("Timing two workers against two runs …")
        book = _write_book(folder / "cost", folder / "book.txt")
        scaling = median(_two_workers(game, games, book, folder / f"{n}x") for n in range(repeats))
        log.info("Playing and rating random games …")
        sizes = tuple(_size(game, n, folder / str(n)) for n in (random_games, 10 * random_games))
    return Throughput(cost, scaling, sizes)


def _cost(tournament: Tournament, folder: Path, scheduler: str | None) -> Cost:
    warm_up = Tournament(tournament.game, tournament.bots, 2)
    marks: list[float] = []
    with LocalPool(1) as pool:
        run_tournament(warm_up, folder / "warm", pool)
        results = run_tournament(
            tournament, folder / "cost", pool, progress=lambda _: marks.append(process_time())
        )
    thinking = sum(sum(filter(None, game.seconds or ())) for game in read_games(folder / "cost"))
    if scheduler:
        marks.clear()
        with make_pool(scheduler=scheduler) as cluster:
            run_tournament(
                tournament,
                folder / "dask",
                cluster,
                progress=lambda _: marks.append(process_time()),
            )
    coordinator = (marks[-1] - marks[0]) / results.games
    game_seconds = results.seconds / results.games
    share = 1 - thinking / results.seconds
    return Cost(share, game_seconds, coordinator, int(game_seconds / coordinator))


def _write_book(run: Path, book: Path) -> Path:
    with book.open("w") as file:
        for game in islice(read_games(run, in_order=True), 0, None, 2):
            print(game.start, "moves", *game.moves[: game.opening_plies], file=file)
    return book


def _two_workers(game: str, games: int, book: Path, folder: Path) -> float:
    # The longer run goes through the book twice, so both sides play exactly the same games.
    openings = ("--openings", str(book))
    apart = [_tournament(game, SEARCHERS, games, 1, folder / name, *openings) for name in "ab"]
    rate_apart = sum(games / _finish(child)[0]["seconds"] for child in apart)
    together = _finish(_tournament(game, SEARCHERS, 2 * games, 2, folder / "both", *openings))[0]
    return 2 * games / together["seconds"] / rate_apart


def _size(game: str, games: int, folder: Path) -> Size:
    run = _tournament(game, RANDOM, games, 2, folder, "--opening-plies", "0")
    played, megabytes = _finish(run, SAMPLE_SECONDS)
    began = perf_counter()
    _, rate_megabytes = _finish(_rexlab("rate", folder), SAMPLE_SECONDS)
    return Size(games, played["seconds"], megabytes, perf_counter() - began, rate_megabytes)


def _tournament(
    game: str, bots: tuple[str, ...], games: int, workers: int, out: Path, *more: str
) -> Child:
    options = ("--games", games, "--workers", workers, "--out", out, *more)
    return _rexlab("tournament", game, *bots, *options)


def _rexlab(*arguments: object) -> Child:
    command = python_command("from bench.cli import main; sys.exit(main())")
    command += [*map(str, arguments), "--json"]
    return Child(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _finish(child: Child, sample_seconds: float | None = None) -> tuple[dict[str, float], float]:
    """What a command printed, and the most megabytes that it and its workers were seen to hold."""
    process, peak = psutil.Process(child.process.pid), 0
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        with suppress(subprocess.TimeoutExpired):
            output = child.process.communicate(timeout=sample_seconds)[0]
            break
    child.kill()
    if child.process.returncode:
        raise JobFailed("a run of the benchmark failed: is the temporary folder's disk full?")
    return json.loads(output), peak / 2**20
