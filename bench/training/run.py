"""The trainer's loop: play, fit, and keep the new network if it wins a match."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from time import perf_counter
from typing import NamedTuple

import numpy as np

from bench.games import names_a_game
from bench.jobs.folder import RunFolder
from bench.jobs.pool import LocalPool, Pool, in_order, usable_cores
from bench.jobs.user_files import UserFiles
from bench.stats.elo import estimate
from bench.tournament.games import derive_seed
from bench.training import plan
from bench.training.checkpoint import Generation, Match
from bench.training.games import Played, Player, PlayGames
from bench.training.home import Home
from bench.training.learn import Learner
from bench.training.settings import Training
from bench.training.shape import WIDTHS, Shape, measured_cost, next_trial, nominal_cost
from bench.training.shards import joined
from bench.training.start import NETWORK, find_start
from search.evaluation.network import Network, variant_of
from search.inputs.errors import InputError

GAMES_PER_JOB, JOBS_PER_SHARD = 10, 20
_OWN_SETTINGS = ("start", "nodes", "seed", "first_games", "alone", "hidden")


class Progress(NamedTuple):
    """`doing` is `playing`, `fitting`, `testing` or `timing`."""

    seconds: float
    doing: str
    positions: int
    curve: tuple[Generation, ...]


@dataclass(frozen=True)
class Trained:
    """The Elo is that of the network in `out` against what the run began from, at equal time.

    Unless it has `improved`, `out` has the start's evaluation, with the policy that was learnt.
    """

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
    improved: bool


def train(
    training: Training,
    out: str | os.PathLike[str],
    pool: Pool | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Trained:
    """Write the best network to the file `out`. The same call resumes, from `out`.training/."""
    if names_a_game(os.fspath(out)):
        raise InputError(f"net={out} would mean that game's shipped network: add .nnue to --out")
    home = Home(training, out)
    game = home.game
    start = None if home.done.start else find_start(game, training.start)
    settings = {"game": game.spec, "games": 0, "files": UserFiles.pack(game, ()).digests}
    settings |= {key: getattr(training, key) for key in _OWN_SETTINGS}
    with ExitStack() as stack:
        folder = stack.enter_context(RunFolder(home.folder, "training", settings))
        home.read()  # now that no other run can write to it
        if start and not home.done.start:
            home.keep_start(start)
        pool = pool or stack.enter_context(LocalPool())
        trained = _Run(training, home, pool, progress or (lambda _: None)).finish()
        folder.note(finished=True)
    return trained


class _Run:
    def __init__(
        self, training: Training, home: Home, pool: Pool, progress: Callable[[Progress], None]
    ) -> None:
        self.training, self.home, self.pool, self.progress = training, home, pool, progress
        self.game, self.done, self.start = home.game, home.done, home.start()
        self.user_files = UserFiles.pack(self.game, ())
        self.opponent = self.start.player(self.game)
        self.earlier = plan.earlier_positions(self.start.network, self.game)
        compiler = self._work(Player(self.opponent, 1))  # once, and before the clock starts
        compiler.open()
        Learner.compile(self.game, compiler.do(range(1)).games)
        self.began = perf_counter() - self.done.seconds

    @property
    def seconds(self) -> float:
        return perf_counter() - self.began

    @property
    def budget(self) -> float:
        return 60 * self.training.minutes

    def finish(self) -> Trained:
        done = self.done
        if not done.curve and self.start.network and self.start.source != NETWORK:
            self._judge(0, self._own(self._latest()))
        last = not plan.has_time_for_more(done, self.training, self.budget)
        while not last and done.fitted < (self.training.generations or math.inf):
            self._try_other_shapes()
            last = self._play_generation()
            self._fit_generation()
        if done.result is None:
            done.result = self._timed_match() if done.best else Match(0, 0.0, 0.0, 0.0)
            self._save()
        improved = bool(done.best) and (done.result.elo_high or 0) >= 0
        network = self._publish(self._best() if improved else self.opponent)
        result = done.result if improved else Match(0, 0.0, 0.0, 0.0)
        return Trained(
            str(self.home.out), self.game.spec, done.positions, done.fitted, network.hidden,
            done.seconds, result.games, result.elo, result.elo_low, result.elo_high,
            tuple(done.curve), improved,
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
        work = self._work(Player(self._best(), self.training.nodes))
        for played in self._in_order(work, jobs, "playing"):
            waiting.append(played)
            if len(waiting) == JOBS_PER_SHARD:
                since = self._store(waiting, since)
                self._save()
        self._store(waiting, since)
        self._save()
        return last or done.games < end

    def _fit_generation(self) -> None:
        done, began, learner, latest = self.done, self.seconds, self._learner(), self._latest()
        hidden = self.training.hidden or latest.hidden or min(WIDTHS)
        network, loss = learner.value(latest, Shape(hidden, latest.linear is not None))
        network, policy_loss = learner.policy(network)
        done.seconds_per_sample = (self.seconds - began) / plan.fitted_samples(done.positions)
        self._judge(done.fitted + 1, self._own(network), loss, policy_loss)

    def _try_other_shapes(self) -> None:
        """Between generations, a wider network or one without the linear score may take over."""
        done = self.done
        while done.fitted and done.games == plan.games_before(done):
            latest = self._latest()
            shape = next_trial(
                self.game, Shape.of(latest), done.curve, self.training.hidden is None
            )
            if shape is None or not plan.has_time_for_trial(done, self.training, self.budget):
                return
            network, loss = self._learner().value(latest, shape)
            self._judge(done.fitted, self._own(network), loss, trial=True)

    def _learner(self) -> Learner:
        rng = np.random.default_rng(derive_seed(self.training.seed, "fit", len(self.done.curve)))
        threads = min(self.pool.size, usable_cores())
        known = self.done.latest.positions if self.done.latest else 0
        report = partial(self._report, "fitting")
        return Learner(self.game, self.home.shards, known, self.earlier, rng, threads, report)

    def _judge(
        self,
        number: int,
        network: Network,
        loss: float | None = None,
        policy_loss: float | None = None,
        trial: bool = False,
    ) -> None:
        """Play the match that decides whether a network is kept. Its games are learnt from too."""
        done, since, best, nodes = self.done, self.seconds, self._best(), self.training.nodes
        cost = (
            nominal_cost(network, best)
            if self.training.generations
            else measured_cost(self.game, network, best)
        )
        work = self._work(Player(network, max(round(nodes / cost), 1)), Player(best, nodes))
        first = done.games + done.games % 2
        jobs = _jobs(first, first + plan.match_games(done, self.training))
        played = list(self._in_order(work, jobs, "testing"))
        match, positions = _rated(played), done.positions
        self._store(played, since)
        step = Generation(
            number, self.seconds, done.games, positions, network.hidden, loss, match,
            match.elo > 0, network.linear is not None, policy_loss, trial,
        )  # fmt: skip
        self.home.add_generation(step, network)
        done.result = None
        self._save()
        self._publish(self._best())
        self._report("playing")

    def _timed_match(self) -> Match:
        """The best network against the start, with more thought than in the games for learning."""
        best = self._best()
        nodes = round(plan.TIMED_NODES / measured_cost(self.game, best, self.opponent))
        work = self._work(Player(best, nodes), Player(self.opponent, plan.TIMED_NODES))
        work.seed = derive_seed(self.training.seed, "timed match", 0)
        fewest = plan.fewest_timed_games(self.training)
        deadline = min(self.budget, self.seconds + plan.timed_match_seconds(self.seconds))
        pairs = (range(game, game + 2) for game in range(0, plan.MOST_MATCH_GAMES, 2))
        jobs = takewhile(lambda job: job.start < fewest or self.seconds < deadline, pairs)
        return _rated(self._in_order(work, jobs, "timing"))

    def _publish(self, value: Network) -> Network:
        """No match tests the policy, so the latest goes with whichever value is best."""
        network = replace(self._own(value), policy=self._latest().policy)
        self.home.publish(network)
        return network

    def _own(self, network: Network) -> Network:
        """The same weights, as this run's."""
        start = self.start.network
        return replace(
            network,
            game=self.game.spec,
            variant=variant_of(self.game),
            positions=self.done.positions + self.earlier,
            commands=(
                *(start.commands if start else ()),
                self.training.command(self.home.out.name),
            ),
        )

    def _best(self) -> Network:
        return self.home.network(self.done.best) if self.done.best else self.opponent

    def _latest(self) -> Network:
        if self.done.latest:
            return self.home.network(self.done.latest)
        linear = None if self.training.alone else self.opponent.linear
        return replace(self.start.network or self.opponent, linear=linear)

    def _work(self, *players: Player) -> PlayGames:
        seed = derive_seed(self.training.seed, "players", len(players))
        return PlayGames(self.game.spec, self.user_files, players, seed)

    def _in_order(self, work: PlayGames, jobs: Iterable[range], doing: str) -> Iterator[Played]:
        with closing(in_order(self.pool, work, jobs)) as results:
            for played in results:
                yield played
                self._report(doing)

    def _store(self, played: list[Played], since: float) -> float:
        """Move finished games into shards, and return the time."""
        while played:
            self.home.add_shard(joined([part.games for part in played[:JOBS_PER_SHARD]]))
            self.done.games = played[:JOBS_PER_SHARD][-1].numbers.stop
            del played[:JOBS_PER_SHARD]
        self.done.playing_seconds += self.seconds - since
        return self.seconds

    def _save(self) -> None:
        self.done.seconds = self.seconds
        self.home.save()

    def _report(self, doing: str) -> None:
        self.progress(Progress(self.seconds, doing, self.done.positions, tuple(self.done.curve)))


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
