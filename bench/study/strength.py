"""The matches that vary the players: other thinking times, doublings, and MCTS."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bench.study.lab import GameLab, white_score
from bench.tournament.records import GameRecord
from search.study.estimates import SHARE, Estimate, weighted_sum

LEVELS = (1 / 4, 1 / 2, 1, 4)  # of the main games' thinking time
RUNGS = (1 / 4, 1 / 2, 1, 2)  # each plays against half of itself
CHEAP_LEVEL_GAMES = 3  # a level below the main one gets this many times the games


@dataclass(frozen=True)
class Effort:
    """What one bot of the duel spent on a move, on average."""

    bot: str
    milliseconds: Estimate
    work: Estimate


@dataclass(frozen=True)
class Strength:
    """The three curves are by the bot's nodes, or by whatever else limits it."""

    white_score: dict[float, Estimate]
    draw_rate: dict[float, Estimate]
    doubling: dict[float, Estimate]
    duel: Estimate
    efforts: list[Effort]

    def measures(self) -> dict[str, Estimate]:
        scores = list(self.doubling.values())
        pooled = weighted_sum(scores, [1 / len(scores)] * len(scores)) if scores else None
        return {
            "white_score_trend": _trend(self.white_score),
            "draw_rate_trend": _trend(self.draw_rate),
            "doubling_elo": pooled.elo() if pooled else Estimate.missing(),
            "alphabeta_score": self.duel,
        }


def play_strength(lab: GameLab) -> Strength:
    budget, player, sample = lab.budget, lab.player, lab.sample("book")
    white, draws, doubling = {}, {}, {}
    for factor in LEVELS if budget.level_games else ():
        if effort := player.effort(factor):
            games = min(
                budget.level_games * (CHEAP_LEVEL_GAMES if factor < 1 else 1), len(lab.book)
            )
            records = (
                lab.main if factor == 1 else lab.level(f"level-{factor:g}", factor, games & ~1)
            )
            scores = np.array(list(map(white_score, records)))
            white[effort], draws[effort] = (
                sample.mean(scores, SHARE),
                sample.mean(scores == 0.5, SHARE),
            )
    for factor in RUNGS if budget.ladder_games else ():
        if (effort := player.effort(factor)) and player.effort(factor / 2):
            bots = [player.spec(factor, "doubled"), player.spec(factor / 2, "base")]
            doubling[effort] = lab.duel(f"doubling-{factor:g}", bots, budget.ladder_games)[0]
    if not budget.duel_games:
        return Strength(white, draws, doubling, Estimate.missing(SHARE), [])
    names, settings = (
        ("alphabeta", "mcts"),
        f"time={budget.duel_seconds},{lab.subject.scoring}",
    )
    bots = [f"{name}:{settings},name={name}" for name in names]
    score, records = lab.duel("against-mcts", bots, budget.duel_games)
    return Strength(white, draws, doubling, score, [_effort(lab, name, records) for name in names])


def _trend(curve: dict[float, Estimate]) -> Estimate:
    """The change for each doubling: a slope, with each point weighted by its games."""
    if len(curve) < 2:
        return Estimate.missing(SHARE)
    doublings, games = np.log2(list(curve)), np.array([point.openings for point in curve.values()])
    centred = doublings - np.average(doublings, weights=games)
    return weighted_sum(list(curve.values()), games * centred / (games @ centred**2)).minus(0)


def _effort(lab: GameLab, name: str, records: list[GameRecord]) -> Effort:
    totals = np.zeros((3, len(records) // 2))  # moves, seconds and nodes, for each opening
    for record in records:
        first = lab.game.parse(record.start).side ^ (record.black == name)
        for seconds, nodes in list(zip(record.seconds or (), record.nodes or (), strict=True))[
            first::2
        ]:
            if seconds is not None:
                totals[:, record.pair] += 1, seconds, nodes or 0
    moves, seconds_spent, work = totals
    sample = lab.sample("book")
    return Effort(name, sample.ratio(1000 * seconds_spent, moves), sample.ratio(work, moves))
