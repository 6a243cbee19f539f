"""One game, measured at each strength of its players."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from bench.study.measure.profile import Profile
from bench.study.measure.replay import Summary, summarise
from bench.study.measure.squares import worth_of_squares
from bench.study.plan import AGAINST_MCTS, doubling
from bench.study.play.runner import Runner
from bench.tournament.records import GameRecord
from search.game.base import Game
from search.study.estimates import SHARE, Estimate, weighted_sum
from search.study.experiment import Moment


@dataclass(frozen=True)
class Effort:
    """What one bot of the match against MCTS spent on a move, on average."""

    bot: str
    milliseconds: Estimate
    work: Estimate


class Measured:
    """Making one replays the self-play, prices the pieces, and completes the runner's evidence."""

    def __init__(self, runner: Runner) -> None:
        self.runner, self.plan, self.evidence = runner, runner.plan, runner.evidence
        self.spec, scores = self.plan.game.spec, self.evidence.scores
        self.levels = {effort: self._profile(effort) for effort in self.plan.scale.levels}
        self.main = main = self.levels[1]
        for key in ("white_score", "draw_rate"):
            main.measures[f"{key}_trend"] = _trend(self.by_level(key))
        main.measures["alphabeta_score"] = scores.get(AGAINST_MCTS, Estimate.missing(SHARE))
        prices = runner.prices()
        main.measures["unit_worth"] = prices.unit_worth if prices else Estimate.missing(SHARE)
        for kind in main.subject.priced_kinds[1:]:
            main.measures[f"value {kind.key}"] = (
                prices.values[kind] if prices else Estimate.missing()
            )
        self.efforts = list(map(self._effort, ("alphabeta", "mcts") * (AGAINST_MCTS in scores)))
        moments = defaultdict[str, list[Moment]](list)
        for number, summary in enumerate(main.summaries):
            for key, ply in summary.moments:
                moments[key].append(Moment(number, ply))
        self.evidence.measures, self.evidence.moments = main.measures, dict(moments)
        if self.plan.studied and self.plan.experiments:
            placed = [summary.placements for summary in main.summaries]
            self.evidence.squares = worth_of_squares(placed, main.sample)

    def by_level(self, key: str) -> dict[float, Estimate]:
        """Empty unless the measure is known at every strength."""
        if key.startswith("opening_"):  # of the book, which all strengths share
            return {}
        found = {effort: profile[key] for effort, profile in self.levels.items()}
        return found if all(estimate.known for estimate in found.values()) else {}

    def _profile(self, effort: float) -> Profile:
        runner, name = self.runner, self.plan.scale.level(effort)
        records, book = runner.records[name], runner.book(self.plan.game)
        summaries = runner.apply(f"replaying {name}", _summarised, records)
        profile = Profile(self.plan.subject, runner.sample("book"), book, records, summaries)
        if not self.plan.player.scoring:  # the book says nothing of a bot that judges otherwise
            for key in ("opening_entropy", "opening_choices"):
                profile.measures[key] = Estimate.missing(profile[key].unit)
        doubled = self.evidence.scores.get(doubling(effort))
        profile.measures["doubling_elo"] = doubled.elo() if doubled else Estimate.missing()
        return profile

    def _effort(self, name: str) -> Effort:
        records = self.runner.records[AGAINST_MCTS]
        totals = np.zeros((3, len(records) // 2))  # moves, seconds and nodes, for each opening
        for record in records:
            first = self.plan.game.parse(record.start).side ^ (record.black == name)
            plies = list(zip(record.seconds or (), record.nodes or (), strict=True))
            for seconds, nodes in plies[first::2]:
                if seconds is not None:
                    totals[:, record.pair] += 1, seconds, nodes or 0
        moves, spent, work = totals
        sample = self.main.sample
        return Effort(name, sample.ratio(1000 * spent, moves), sample.ratio(work, moves))


def _summarised(scoring: str, game: Game, record: GameRecord) -> Summary:
    return summarise(game, record)


def _trend(curve: dict[float, Estimate]) -> Estimate:
    """The change for each doubling: a slope, with each point weighted by its games."""
    if len(curve) < 2:
        return Estimate.missing(SHARE)
    doublings, games = np.log2(list(curve)), np.array([point.openings for point in curve.values()])
    centred = doublings - np.average(doublings, weights=games)
    return weighted_sum(list(curve.values()), games * centred / (games @ centred**2)).minus(0)
