"""The trainer's loop: play, fit, and keep the new network if it wins a match."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from bench.formats.output import Output, is_network
from bench.games import make_game, names_a_game
from bench.jobs.folder import RunFolder
from bench.jobs.pool import LocalPool, Pool, in_order, usable_cores
from bench.jobs.user_files import UserFiles
from bench.stats.elo import estimate
from bench.tournament.games import derive_seed
from bench.training import model, plan
from bench.training.checkpoint import Checkpoint, Generation, Match, read_checkpoint
from bench.training.fit import fit
from bench.training.games import Played, Player, PlayGames
from bench.training.samples import Shard, joined, shuffled_blocks, write_shard
from bench.training.settings import Training
from bench.training.start import Start, find_start
from search.evaluation.linear import packed_weights
from search.evaluation.network import Network, read_network, variant_of
from search.evaluation.weights import from_tables
from search.game.base import Game
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file

GAMES_PER_JOB, JOBS_PER_SHARD = 10, 20
START_FILE = "start.nnue"


class Progress(NamedTuple):
    """`doing` is `playing`, `fitting`, `testing` or `timing`."""

    seconds: float
    doing: str
    positions: int
    curve: tuple[Generation, ...]


@dataclass(frozen=True)
class Trained:
    """The Elo is that of the network in `out` against what the run began from, at equal time."""

    out: str
    game: str
    positions: int
    generations: int
    hidden: int
    seconds: float
    match_games: int
    elo: float
    elo_low: float | None
    elo_high: float | None
    curve: tuple[Generation, ...]


def train(
    training: Training,
    out: str | os.PathLike[str],
    pool: Pool | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Trained:
    """Write the best network to the file `out`. The same call resumes, from `out`.training/."""
    game, path = make_game(training.game), Output(out, replaces=is_network).path
    home = path.with_name(f"{path.name}.training")
    start = None if read_checkpoint(home).start else find_start(game, training.start)
    if names_a_game(os.fspath(out)):
        raise InputError(f"net={out} would mean that game's shipped network: add .nnue to --out")
    in_place = (
        training.start and Path(os.path.expanduser(training.start)).resolve() == path.resolve()
    )
    if start and path.exists() and not in_place:
        raise InputError(f"{path} exists: go on from it with --start, or choose another --out")
    settings = {"game": game.spec, "games": 0, "files": UserFiles.pack(game, ()).digests}
    settings |= {
        key: getattr(training, key) for key in ("start", "nodes", "seed", "first_games", "alone")
    }
    with ExitStack() as stack:
        folder = stack.enter_context(RunFolder(home, "training", settings))
        pool = pool or stack.enter_context(LocalPool())
        run = _Run(training, game, path, home, start, pool, progress or (lambda _: None))
        trained = run.finish()
        folder.note(finished=True)
    return trained


class _Run:
    def __init__(
        self,
        training: Training,
        game: Game,
        out: Path,
        home: Path,
        start: Start | None,
        pool: Pool,
        progress: Callable[[Progress], None],
    ) -> None:
        self.training, self.out, self.home, self.pool = training, out, home, pool
        self.game, self.progress = game, progress
        self.user_files = UserFiles.pack(self.game, ())
        self.rows = 2 * 64 * len(self.game.evaluation.planes)
        self.done: Checkpoint = read_checkpoint(home)
        self.start = self._kept(start)
        self.linear = None if training.alone else self.start.linear(self.game)
        compiler = self._work((self.start.player,))  # once, and before the clock starts
        compiler.open()
        compiler.do(range(1))
        self.began = perf_counter() - self.done.seconds

    def _kept(self, start: Start | None) -> Start:
        """The start as it was when the run began. Its file, or the default, may have changed."""
        done, file = self.done, self.home / START_FILE
        if start:
            if start.network:
                _write(file, start.network)
            done.start = start.player if isinstance(start.player, str) else "net"
            done.save(self.home)
        if done.start == "net":
            return Start(network := read_network(file), network)
        return Start(str(done.start), read_network(file) if file.exists() else None)

    @property
    def seconds(self) -> float:
        return perf_counter() - self.began

    @property
    def budget(self) -> float:
        return 60 * self.training.minutes

    def finish(self) -> Trained:
        done = self.done
        if not done.curve and self.start.network and isinstance(self.start.player, str):
            self._judge(0, self._own(self.start.network), None)
        last = not plan.has_time_for_more(done, self.training, self.budget)
        while not last and done.fitted < (self.training.generations or math.inf):
            last = self._play_generation()
            self._judge(done.fitted + 1, *self._fit())
        network = self._publish()
        if done.result is None:
            done.result = self._timed_match(network)
            self._save()
        result = done.result
        return Trained(
            str(self.out), self.game.spec, done.positions, done.fitted, network.hidden,
            done.seconds, result.games, result.elo, result.elo_low, result.elo_high,
            tuple(done.curve),
        )  # fmt: skip

    def _play_generation(self) -> bool:
        """Let the best player play itself, and say whether this is the last generation."""
        done = self.done
        end, last = plan.end_of_generation(done, self.training, self.budget)

        def in_time(job: range) -> bool:
            few = job.start < plan.games_before(done) + GAMES_PER_JOB
            return few or self.seconds + plan.closing_seconds(done, self.training) < self.budget

        waiting, since = list[Played](), self.seconds
        jobs = takewhile(in_time, _jobs(done.games, end))
        for played in self._in_order(self._work((self._best(),)), jobs, "playing"):
            waiting.append(played)
            if len(waiting) == JOBS_PER_SHARD:
                since = self._store(waiting, since)
                self._save()
        self._store(waiting, since)
        self._save()
        return last or done.games < end

    def _fit(self) -> tuple[Network, float]:
        done, began = self.done, self.seconds
        rng = np.random.default_rng(derive_seed(self.training.seed, "fit", done.fitted))
        latest = self._network(done.fitted) if done.curve else self.start.network
        shards = [Shard(self._shard(n), size) for n, size in enumerate(done.shards) if size]
        if not shards:
            raise InputError(f"the games of {self.game.spec} have no quiet position to learn from")
        earlier = plan.earlier_positions(self.start.network, self.game)
        hidden = model.width_for(done.positions + earlier)
        planes = self.game.evaluation.planes
        schedule = plan.schedule(done.positions, earlier)
        weights, loss = fit(
            model.in_floats(latest, len(planes), hidden, rng),
            shuffled_blocks(plan.window(shards), self.rows, rng),
            schedule,
            rng,
            min(self.pool.size, usable_cores()),
            lambda: self._report("fitting"),
        )
        if done.fitted:  # the first fit may have had to compile
            done.seconds_per_sample = (self.seconds - began) / schedule.samples
        return self._own(Network("", "", planes, model.in_integers(weights))), loss

    def _judge(self, number: int, network: Network, loss: float | None) -> None:
        """Play the match that decides whether a network is kept. Its games are learnt from too."""
        done, since = self.done, self.seconds
        _write(self._file(number), network)
        first = done.games + done.games % 2
        jobs = _jobs(first, first + plan.match_games(done, self.training))
        played = list(self._in_order(self._work((network, self._best())), jobs, "testing"))
        match, positions = _rated(played), done.positions
        self._store(played, since)
        facts = (self.seconds, done.games, positions, network.hidden, loss, match, match.elo > 0)
        done.curve.append(Generation(number, *facts))
        done.result = None
        self._save()
        self._publish()
        self._report("playing")

    def _timed_match(self, network: Network) -> Match:
        work = replace(self._work((network, self.start.player)), seconds=plan.TIMED_MOVE_SECONDS)
        work.seed = derive_seed(self.training.seed, "timed match", 0)
        fewest = plan.fewest_timed_games(self.training)
        deadline = min(self.budget, self.seconds + plan.timed_match_seconds(self.seconds))
        pairs = (range(game, game + 2) for game in range(0, plan.MOST_MATCH_GAMES, 2))
        jobs = takewhile(lambda job: job.start < fewest or self.seconds < deadline, pairs)
        return _rated(self._in_order(work, jobs, "timing"))

    def _publish(self) -> Network:
        """Write the best network. Until one has beaten linear weights, that is the latest."""
        best = self._best()
        network = (
            replace(self._own(best), linear=best.linear)
            if isinstance(best, Network)
            else self._network(self.done.fitted)
        )
        _write(self.out, network)
        return network

    def _own(self, network: Network) -> Network:
        """The same weights, as this run's."""
        start = self.start.network
        return replace(
            network,
            game=self.game.spec,
            variant=variant_of(self.game),
            linear=self.linear,
            positions=self.done.positions + plan.earlier_positions(start, self.game),
            commands=(*(start.commands if start else ()), self.training.command(self.out.name)),
        )

    def _best(self) -> Player:
        return self.start.player if self.done.best is None else self._network(self.done.best)

    def _work(self, players: tuple[Player, ...]) -> PlayGames:
        seed = derive_seed(self.training.seed, "players", len(players))
        linear = packed_weights(from_tables(self.linear or {}, self.game, "the start"))
        return PlayGames(
            self.game.spec, self.user_files, players, linear, seed, self.training.nodes
        )

    def _in_order(self, work: PlayGames, jobs: Iterable[range], doing: str) -> Iterator[Played]:
        with closing(in_order(self.pool, work, jobs)) as results:
            for played in results:
                yield played
                self._report(doing)

    def _store(self, played: list[Played], since: float) -> float:
        """Move finished games into shards, and return the time."""
        done = self.done
        while played:
            samples = joined([part.samples for part in played[:JOBS_PER_SHARD]])
            write_shard(self._shard(len(done.shards)), samples)
            done.shards.append(len(samples.counts))
            done.games = played[:JOBS_PER_SHARD][-1].games.stop
            del played[:JOBS_PER_SHARD]
        done.playing_seconds += self.seconds - since
        return self.seconds

    def _save(self) -> None:
        self.done.seconds = self.seconds
        self.done.save(self.home)

    def _report(self, doing: str) -> None:
        self.progress(Progress(self.seconds, doing, self.done.positions, tuple(self.done.curve)))

    def _shard(self, number: int) -> Path:
        return self.home / f"shard-{number:05}.npz"

    def _file(self, generation: int) -> Path:
        return self.home / f"generation-{generation:03}.nnue"

    def _network(self, generation: int) -> Network:
        return read_network(self._file(generation))


def _jobs(first: int, end: int) -> Iterator[range]:
    return (range(at, min(at + GAMES_PER_JOB, end)) for at in range(first, end, GAMES_PER_JOB))


def _rated(played: Iterable[Played]) -> Match:
    points = [point for part in played for point in part.points]
    pairs = Counter(round(2 * (a + b)) for a, b in zip(points[::2], points[1::2], strict=True))
    found = estimate([pairs[halves] for halves in range(5)])
    low, high = (
        bound if math.isfinite(bound) else None for bound in (found.elo_low, found.elo_high)
    )
    return Match(len(points), found.elo, low, high)


def _write(path: Path, network: Network) -> None:
    with atomic_file(path) as file:
        file.write(network.to_bytes())
