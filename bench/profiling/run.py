"""Taking a profile: every measure in turn, round after round, so that drift hits all alike."""

from __future__ import annotations

import math
import platform
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from bench.games import GAMES, make_game
from bench.jobs.origin import processor
from bench.jobs.pool import usable_cores
from bench.jobs.versions import versions
from bench.profiling.breakdown import break_down
from bench.profiling.noise import Load, measure_load
from bench.profiling.positions import states_of
from bench.profiling.results import OURS, Part, Profile, Row, is_rate
from bench.profiling.tasks import TASKS
from bench.profiling.trial import Measure, Missing, Ready, Trial
from search.inputs.errors import InputError, unknown, within

ROUNDS_FOR_A_COST = 5  # a cost is slow to measure and steady, so it is taken once in so many
BREAKDOWN_TASKS = ("perft-listed", "alphabeta", "mcts")
SAMPLING = 3  # how many times longer a task is sampled than it is timed


def profile(
    games: Iterable[str] = GAMES,
    tasks: Iterable[str] | None = None,
    repeats: int = 5,
    seconds: float = 0.3,
    peers: Iterable[str] | None = None,
    progress: Callable[[float], object] = lambda done: None,
    position: str | None = None,
    breakdown: bool = False,
) -> Profile:
    """Measure each task `repeats` times, for about `seconds` each. None means every task or peer.

    `progress` hears what part of the whole is done. `position` replaces the fixed ones. With
    `breakdown`, each of our rates is also sampled to see where its time goes.
    """
    within("the number of repeats", repeats, 1, 1000)
    within("the seconds for a measure", seconds, 0.001, 60)
    tasks = BREAKDOWN_TASKS if breakdown and tasks is None else tasks
    chosen = {name: TASKS[name] for name in _select("task", tasks, TASKS)}
    allowed = _select("peer", peers, (peer for task in TASKS.values() for peer in task.peers))
    rules = list(dict.fromkeys(map(make_game, games)))
    if not (rules and chosen):
        raise InputError("a profile needs at least one game and one task")

    entries = [
        _Entry(name, engine, task.unit, measure)
        for name, task in chosen.items()
        for engine, measure in {OURS: task.own, **task.peers}.items()
        if engine in (OURS, *allowed)
    ]
    given = [{"given": game.parse(position)} if position else None for game in rules]
    if any(states and not states["given"].safe_moves for states in given):
        raise InputError("there is no move to count or search in this position")
    rows: list[Row] = []
    parts: list[Part] = []
    skipped: dict[str, str] = {}
    costs: dict[tuple[Measure, object], _Series] = {}
    for index, game in enumerate(rules):
        trial = Trial(game, given[index] or states_of(game), seconds)
        series = {entry.measure: _Series(entry, trial, repeats) for entry in entries}
        for entry in entries:
            if not is_rate(entry.unit):  # games with one record type run the same kernels
                key = entry.measure, game.dtype
                series[entry.measure] = costs.setdefault(key, series[entry.measure])
        with trial.cleanup:
            for step, one in enumerate(steps := [*series.values()] * repeats, 1):
                one.advance()
                progress((index + step / len(steps)) / len(rules))
            for task, engine, unit, measure in entries if breakdown else ():
                if engine == OURS and is_rate(unit) and (ready := series[measure].ready):
                    jobs = ready.samplers.values()
                    parts += break_down(game, task, jobs, SAMPLING * repeats * seconds)
        for task, engine, unit, measure in entries:
            if (one := series[measure]).missing:
                skipped[engine] = one.missing
            elif one.ready:
                rows.append(
                    Row(game.spec, task, engine, unit, one.samples, one.ready.note, one.loads)
                )
    settings = {"repeats": repeats, "seconds": seconds} | (
        {"position": position} if position else {}
    )
    return Profile(tuple(rows), skipped, settings, _machine(), versions(), tuple(parts))


class _Entry(NamedTuple):
    task: str
    engine: str
    unit: str
    measure: Measure


class _Series:
    """The samples of one measure in one game. It is set up when its first is due."""

    def __init__(self, entry: _Entry, trial: Trial, repeats: int) -> None:
        self._measure, self._trial, self._taken = entry.measure, trial, 0
        self._wanted = repeats if is_rate(entry.unit) else math.ceil(repeats / ROUNDS_FOR_A_COST)
        self.ready: Ready | None = None
        self.samples: dict[str, tuple[float, ...]] = {}
        self.loads: tuple[Load, ...] = ()
        self.missing = ""
        self._load = partial(measure_load, TASKS[entry.task].threads, trial.seconds / 4)

    def advance(self) -> None:
        self._taken += 1
        try:
            if self._taken == 1:
                self.ready = self._measure(self._trial)
            if self.ready and self._taken <= self._wanted:
                before = self._load()
                for position, sample in self.ready.samplers.items():
                    self.samples[position] = (*self.samples.get(position, ()), sample())
                self.loads += (before, self._load())
        except Missing as reason:
            self.ready, self.missing = None, str(reason)


def _select(what: str, wanted: Iterable[str] | None, known: Iterable[str]) -> list[str]:
    names = {name.lower(): name for name in known}
    keys = list(names) if wanted is None else [name.strip().lower() for name in wanted]
    for key in keys:
        if key not in names:
            raise unknown(what, key, names)
    return [names[key] for key in keys]


def _machine() -> dict[str, Any]:
    return {"processor": processor(), "cores": usable_cores(), "system": platform.system()}
