"""What the games between two bots say about the gap between them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from bench.stats.sprt import NELO_PER_SIGMA, PAIR_SCORES, Sprt
from search.inputs.errors import InputError, within

TAIL = 0.025
"""The chance that is left on each side of a 95% interval."""
Z = NormalDist().inv_cdf(1 - TAIL)
SWEEP_CONCESSION = 0.25
"""The points that a clean sweep gives back, so that its estimate is finite."""
MAX_COUNT = 10**12


class Score(NamedTuple):
    """The first bot's share of the points, with its 95% interval."""

    games: int
    mean: float
    low: float
    high: float

    @property
    def finite_mean(self) -> float:
        margin = SWEEP_CONCESSION / self.games
        return min(max(self.mean, margin), 1 - margin)


@dataclass(frozen=True)
class Estimate:
    """The first bot against the second. A bound that the games do not give is infinite."""

    pentanomial: tuple[int, ...]
    score: float
    elo: float
    elo_low: float
    elo_high: float
    nelo: float | None
    los: float
    llr: float | None
    verdict: str | None


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def measure(
    pentanomial: Sequence[int], singles: Sequence[int] = (0, 0, 0), fresh: float = 1
) -> Score:
    """The score of pairs, and of `singles`: lost, drawn and won games that have no partner.

    `fresh` is the share of them that are not copies of an earlier one. Only those are evidence.
    """
    samples = [(count, 2, score) for count, score in zip(pentanomial, PAIR_SCORES, strict=True)]
    samples += [(count, 1, points / 2) for points, count in enumerate(singles)]
    games = sum(count * size for count, size, _ in samples)
    mean = sum(count * size * score for count, size, score in samples) / games
    squares = sum(count * (size * (score - mean)) ** 2 for count, size, score in samples)
    margin = Z * math.sqrt(squares / fresh) / games
    # A result this rare may well not have turned up yet, however alike those that did.
    unseen = 1 - TAIL ** (1 / (fresh * (sum(pentanomial) + sum(singles))))
    low = mean - max(margin, unseen * mean)
    high = mean + max(margin, unseen * (1 - mean))
    # Markov's inequality: a bot that has scored at all is not infinitely weak.
    return Score(games, mean, max(low, TAIL * mean), min(high, 1 - TAIL * (1 - mean)))


def estimate(
    pentanomial: Sequence[int],
    sprt: Sprt | None = None,
    singles: Sequence[int] = (0, 0, 0),
    fresh: float = 1,
) -> Estimate:
    """Rate the counts of pairs in which the first bot scored 0, ½, 1, 1½ and 2."""
    if len(pentanomial) != 5:
        raise InputError(f"a pentanomial has five counts, not {len(pentanomial)}")
    for count in pentanomial:
        within("a pentanomial count", count, 0, MAX_COUNT)
    if not any(pentanomial) and not any(singles):
        raise InputError("the pentanomial counts no pair: there is nothing to rate")
    score = measure(pentanomial, singles, fresh)
    toward_even = score.mean - score.low if score.mean > 0.5 else score.high - score.mean
    llr = fresh * sprt.llr(pentanomial) if sprt else None
    return Estimate(
        pentanomial=tuple(pentanomial),
        score=score.mean,
        elo=elo_of(score.finite_mean),
        elo_low=elo_of(score.low),
        elo_high=elo_of(score.high),
        nelo=_normalized_elo(pentanomial),
        los=NormalDist().cdf(Z * (score.mean - 0.5) / toward_even),
        llr=llr,
        verdict=sprt.verdict(llr) if sprt and llr is not None else None,
    )


def _normalized_elo(pentanomial: Sequence[int]) -> float | None:
    pairs = sum(pentanomial)
    if not pairs:
        return None
    samples = list(zip(pentanomial, PAIR_SCORES, strict=True))
    mean = sum(count * score for count, score in samples) / pairs
    variance = sum(count * (score - mean) ** 2 for count, score in samples) / pairs
    if not variance:
        return 0.0 if mean == 0.5 else None
    return NELO_PER_SIGMA * (mean - 0.5) / math.sqrt(variance)
