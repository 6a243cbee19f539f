"""Rounds of games between unequal armies. Each round's armies are matched by the last prices."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import count
from typing import NamedTuple

import numpy as np

from bench.jobs.apply import Task
from bench.tournament.games import derive_seed
from bench.values.armies import Armies, draw_armies
from search.study.estimates import NUMBER, SHARE, Estimate, Sample
from search.study.subject import Kind, Subject

FIRST_PRICE = 0.3  # of every kind, before any game

Apply = Callable[[str, Task, list[int]], Iterable[str]]
"""Runs a task for each seed, on the workers. It may store the results under the name."""
Play = Callable[[str, Sequence[str]], Sequence[float]]
"""From a round's name and its positions to White's score in each."""


class Prices(NamedTuple):
    games: int
    unit_worth: Estimate
    """What one of the first kind adds to the expected score."""
    values: dict[Kind, Estimate]
    """In that unit. All are missing while its own worth may be 0."""


def rounds(subject: Subject, apply: Apply, play: Play, games: int, seed: int) -> Iterator[Prices]:
    """The prices after each round of so many games, fitted to all the games so far."""
    armies, sample = Armies(subject), Sample(derive_seed(seed, "sample of values", 0))
    prices = np.array([0, *[FIRST_PRICE] * (armies.width - 1)])
    rows, scores = list[np.ndarray](), list[float]()
    for number in count(1):
        seeds = [derive_seed(seed, f"armies {number}", game) for game in range(games)]
        positions = list(apply(f"armies-{number}", partial(draw_armies, prices.tolist()), seeds))
        # Another machine may round a fit otherwise. Its round then gets a folder of its own.
        mark = sha256("".join(positions).encode()).hexdigest()[:6]
        scores += play(f"armies-{number}-{mark}", positions)
        rows += (armies.row(subject.game.parse(position)) for position in positions)
        weights = sample.fit(np.array(rows), 2 * np.array(scores) - 1, np.arange(len(rows)))
        fitted = np.array([weight.value for weight in weights])
        prices = np.where(np.isfinite(fitted), fitted.round(2), prices)
        unit = weights[1]
        is_clear = unit.known and unit.interval[0] * unit.interval[1] > 0
        values = (w.over(unit, NUMBER) if is_clear else Estimate.missing() for w in weights[1:])
        worth = unit.map(lambda weight: np.tanh(weight) / 2, SHARE)
        yield Prices(len(rows), worth, dict(zip(subject.priced_kinds, values, strict=True)))
