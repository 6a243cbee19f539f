"""Numbers that carry their own resampled copies, so that all derived from them have intervals."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000
Z = 1.959964
UNSEEN = 0.5
"""Jeffreys' prior: the weight of an outcome that has not turned up, in observations."""
FRESH_SHARE = 1 / 3
"""The openings that are kept from the search for differences, to see them again."""


class Unit(NamedTuple):
    """How a number is written: times `scale`, and then `suffix`, or `gap` for a difference."""

    name: str
    suffix: str = ""
    gap: str = ""
    scale: float = 1.0


SHARE = Unit("share", "%", " points", 100)
NUMBER = Unit("number")
PLIES = Unit("plies", " plies", " plies")
ELO = Unit("Elo", " Elo", " Elo")


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, the same value in each resample, and the number of openings behind it."""

    value: float
    copies: np.ndarray
    openings: int
    unit: Unit = NUMBER
    is_gap: bool = False
    parts: tuple[Estimate, ...] = ()
    """The same from the first set of openings alone, and from the fresh ones alone."""

    @classmethod
    def missing(cls, unit: Unit = NUMBER) -> Estimate:
        return cls(math.nan, np.full(RESAMPLES, math.nan), 0, unit)

    @property
    def known(self) -> bool:
        return math.isfinite(self.value) and bool(np.isfinite(self.copies).all())

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The middle 95% of the copies, widened to hold the value."""
        if not self.known:
            return math.nan, math.nan
        low, high = np.percentile(self.copies, (2.5, 97.5)).tolist()
        return min(low, self.value), max(high, self.value)

    @property
    def error(self) -> float:
        """The standard error. Taken from the interval, it exists even for a ratio."""
        return (self.interval[1] - self.interval[0]) / (2 * Z)

    def minus(self, other: Estimate | float) -> Estimate:
        """The gap. Estimates from the same openings are paired, copy by copy."""
        if isinstance(other, Estimate):
            return replace(combined(sub, [self, other]), is_gap=True)
        return replace(self.map(lambda value: value - other), is_gap=True)

    def over(self, other: Estimate, unit: Unit = NUMBER) -> Estimate:
        with np.errstate(all="ignore"):
            return combined(np.divide, [self, other], unit)

    def map(self, function: Callable[[Any], Any], unit: Unit | None = None) -> Estimate:
        return combined(function, [self], unit)

    def elo(self) -> Estimate:
        """A score as Elo. A clean sweep gives back a quarter of a point, so as to be finite."""
        margin = 1 / (8 * max(self.openings, 1))
        value = float(_elo(np.clip(self.value, margin, 1 - margin)))
        parts = tuple(part.elo() for part in self.parts)
        return Estimate(value, _elo(self.copies), self.openings, ELO, parts=parts)


def _elo(score: Any) -> Any:
    score = np.clip(score, 1e-9, 1 - 1e-9)
    return 400 * np.log10(score / (1 - score))


def combined(
    function: Callable[..., Any], terms: Sequence[Estimate], unit: Unit | None = None
) -> Estimate:
    """A function of several estimates. It gets numbers, and then arrays of their copies."""
    parts = zip(*(term.parts for term in terms), strict=False)
    return Estimate(
        float(function(*(term.value for term in terms))),
        function(*(term.copies for term in terms)),
        min(term.openings for term in terms),
        unit or terms[0].unit,
        parts=tuple(combined(function, part, unit) for part in parts),
    )


def weighted_sum(parts: Sequence[Estimate], weights: ArrayLike) -> Estimate:
    return combined(lambda *values: np.asarray(weights, float) @ np.array(values), parts)


def _subsets(openings: int) -> np.ndarray:
    """Masks of all the openings, the first set and the fresh ones.

    Steps of the golden ratio keep in time with no design, such as armies that come in turn.
    """
    fresh = np.arange(1, openings + 1) * (math.sqrt(5) - 1) / 2 % 1 < FRESH_SHARE
    return np.array([np.ones(openings, bool), ~fresh, fresh])


def _joined(whole: Estimate, *parts: Estimate) -> Estimate:
    return replace(whole, parts=parts)


class Sample:
    """Numbered openings, each with a random weight in every resample: a Bayesian bootstrap.

    Every array has an entry for each opening from the first, and may stop short of the last.
    """

    def __init__(self, seed: int) -> None:
        self._rng, self._prior = np.random.default_rng(seed).spawn(2)
        self._weights = np.empty((0, RESAMPLES))

    def weights(self, openings: int) -> np.ndarray:
        """An array of shape (openings, resamples), with a mean of 1."""
        if openings > len(self._weights):
            more = self._rng.standard_exponential((openings - len(self._weights), RESAMPLES))
            self._weights = np.concatenate([self._weights, more])
        return self._weights[:openings]

    def mean(self, values: ArrayLike, unit: Unit = NUMBER) -> Estimate:
        """The mean over the openings whose value is not NaN."""
        values = np.asarray(values, float)
        return self.ratio(np.nan_to_num(values), ~np.isnan(values), unit)

    def ratio(
        self, top: ArrayLike, bottom: ArrayLike, unit: Unit = NUMBER, counts: bool = False
    ) -> Estimate:
        """One total over another. A share, or a top that `counts` events, may be above 0 unseen."""
        both = np.array([top, bottom], float)
        size = both.shape[1]
        subsets = both * _subsets(size)[:, None]
        resampled = (subsets.reshape(6, size) @ self.weights(size)).reshape(3, 2, RESAMPLES)
        # Drawn afresh, or it would cancel in the gap between two things that were never seen.
        unseen = self._prior.standard_gamma(UNSEEN, (2, RESAMPLES)) * (counts or unit == SHARE)

        def one(columns: np.ndarray, totals: np.ndarray) -> Estimate:
            total, base = columns.sum(axis=1).tolist()
            if not base:
                return Estimate.missing(unit)
            copies = (totals[0] + unseen[0]) / (totals[1] + unseen.sum(axis=0) * (unit == SHARE))
            return Estimate(total / base, copies, int(np.count_nonzero(columns[1])), unit)

        return _joined(*map(one, subsets, resampled))

    def fit(self, rows: np.ndarray, results: np.ndarray, openings: np.ndarray) -> list[Estimate]:
        """Least squares of `tanh(rows @ w)` against results from -1 to 1.

        `openings` says whose each row is. A copy is one Newton step away from the fit.
        """
        columns = rows, results, openings
        masks = _subsets(openings.max(initial=0) + 1)[:, openings]
        return list(map(_joined, *(self._fit(*(c[mask] for c in columns)) for mask in masks)))

    def _fit(self, rows: np.ndarray, results: np.ndarray, openings: np.ndarray) -> list[Estimate]:
        from scipy.optimize import least_squares

        size = rows.shape[1]
        if not len(rows):
            return [Estimate.missing()] * size
        # A weak pull to 0 keeps the fit finite where the games do not settle a weight.
        pull = 0.03 * np.eye(size)

        def errors(w: np.ndarray) -> np.ndarray:
            return np.concatenate([np.tanh(rows @ w) - results, pull @ w])

        def slopes(w: np.ndarray) -> np.ndarray:
            return np.vstack([(1 - np.tanh(rows @ w) ** 2)[:, None] * rows, pull])

        found = least_squares(errors, np.zeros(size), slopes, method="lm").x
        slope = slopes(found)
        pushes = np.zeros((openings.max() + 1, size))
        np.add.at(pushes, openings, (slope * errors(found)[:, None])[: len(rows)])
        steps = np.linalg.solve(slope.T @ slope, pushes.T @ (self.weights(len(pushes)) - 1))
        behind = [len(np.unique(openings[column != 0])) for column in rows.T]
        return [
            Estimate(float(value), value - step, count) if count > size else Estimate.missing()
            for value, step, count in zip(found, steps, behind, strict=True)
        ]
