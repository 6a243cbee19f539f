"""Why equal armies draw: because neither side can break through, or because time runs out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from jurassic import positions
from jurassic.game import Jurassic
from jurassic.study.base import JurassicExperiment, scores_of
from search.game.codes import HOUSE_DRAWS, NO_PROGRESS_PLIES
from search.game.state import State
from search.study.analyst import Analyst
from search.study.estimates import SHARE, Estimate, Sample
from search.study.exhibits import Conclusion, Dots, Headline, Lesson, Support
from search.study.experiment import Evidence
from search.study.steps import Step, steps_of
from search.study.trials import Survey, Trial
from search.study.wording import amount, with_span

EQUAL, SURVEY = "equal", "playing-on"
REPETITION, NO_PROGRESS = HOUSE_DRAWS[:2]
RULING = f"{NO_PROGRESS_PLIES}-ply ruling"
MORE_COUNTS, SHOWN_PLIES = 4, 20


class Sequel(NamedTuple):
    """A drawn game's reason, and how it went on: the line that wins, or else its first plies."""

    reason: str
    position: str
    pieces: int
    won: bool
    line: list[str]


def play_on(analyst: Analyst, item: tuple[str, Sequence[str], int]) -> Sequel:
    """Each time that the count of plies without progress runs out, it begins again."""
    start, moves, nodes = item
    state = analyst.game.parse(start).play_all(moves)
    reason, last = state.outcome.reason if state.outcome else "", _reset(state)
    counts: list[tuple[str, list[str]]] = []
    while len(counts) < MORE_COUNTS and state.outcome and state.outcome.reason == NO_PROGRESS:
        state, bot, line = _reset(state), analyst.bot(state.game, nodes), list[str]()
        counts.append((state.position, line))
        while not state.outcome:
            line.append(bot.choose(state))
            state = state.play(line[-1])
    won = bool(state.outcome and state.outcome.winner is not None)
    position, line = counts[-won] if counts else (last.position, [])
    return Sequel(reason, position, len(last.pieces), won, line if won else line[:SHOWN_PLIES])


def _reset(state: State) -> State:
    game = cast(Jurassic, state.game)
    return game.parse(positions.write(replace(game.unpack(state.packed), clock=0), game.variant))


def is_ruled(sequel: Sequel) -> bool:
    return sequel.reason == NO_PROGRESS


def is_won(sequel: Sequel) -> bool:
    return sequel.won


class Draws(NamedTuple):
    """Those of one strength. `games` has the number of each sequel's game."""

    rate: Estimate
    sample: Sample
    games: list[int]
    sequels: list[Sequel]

    def share(
        self, test: Callable[[Sequel], bool], among: Callable[[Sequel], bool] = lambda _: True
    ) -> Estimate:
        if not self.games:
            return Estimate.missing(SHARE)
        top, bottom = (np.bincount(self.games, list(map(f, self.sequels))) for f in (test, among))
        return self.sample.ratio(top, bottom, SHARE)


class EqualArmies(JurassicExperiment):
    @property
    def applies(self) -> bool:
        return self.variant.equal_army is not None and self.variant.goals.draws_as_usual

    def _name(self, effort: float) -> str:
        return self.scale.level(effort, self.fair, EQUAL)

    def trials(self) -> dict[str, Trial]:
        return self.scale.at_each_level(self.fair, EQUAL, 0.25)

    def _drawn(self, evidence: Evidence, effort: float) -> list[int]:
        scores = scores_of(evidence, self._name(effort))[: self.scale.size(0.25)]
        return np.flatnonzero(scores == 0.5).tolist()

    def follow_ups(self, evidence: Evidence) -> dict[str, Survey]:
        surveys = {}
        for effort in self.scale.levels:
            games, nodes = evidence.played[self._name(effort)], self.scale.nodes_at(effort)
            items = [[games[n].start, games[n].moves, nodes] for n in self._drawn(evidence, effort)]
            surveys[f"{SURVEY}-{self.scale.level(effort)}"] = Survey(play_on, items)
        return surveys

    def _draws(self, evidence: Evidence, effort: float) -> Draws:
        name, found = self._name(effort), evidence.found[f"{SURVEY}-{self.scale.level(effort)}"]
        sample, sequels = evidence.samples[name], [Sequel(*each) for each in found]
        rate = sample.mean(scores_of(evidence, name) == 0.5, SHARE)
        return Draws(rate, sample, self._drawn(evidence, effort), sequels)

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Conclusion]:
        levels = {effort: self._draws(evidence, effort) for effort in self.scale.levels}
        yield Headline(
            "equal_armies_draw_rate",
            "the draw rate with equal armies",
            {effort: draws.rate for effort, draws in levels.items()},
            "With equal armies, the strongest players draw {} of their games.",
        )
        yield Headline(
            "draws_by_ruling",
            f"the share of equal armies' draws that are won without the {RULING}",
            {effort: draws.share(is_won) for effort, draws in levels.items()},
        )
        # A weak player loses a fortress by a blunder, so the lesson is from the strongest.
        if any(map(is_ruled, levels[max(levels)].sequels)):
            yield self._lesson(levels[max(levels)], self.scale.nodes_at(max(levels)))

    def _lesson(self, draws: Draws, nodes: int) -> Lesson:
        ruled, freed = list(filter(is_ruled, draws.sequels)), draws.share(is_won)
        shares = {
            "repetition": draws.share(lambda sequel: sequel.reason == REPETITION),
            "the ruling, and drawn without it": draws.share(lambda s: is_ruled(s) and not s.won),
            "the ruling, and won without it": freed,
        }
        fortress, pieces = freed.value < 0.5, np.median([each.pieces for each in draws.sequels])
        title = "With equal armies, expect a fortress"
        if not fortress:
            title = f"With equal armies, make progress early: the {RULING} cuts most wins short"
        text = (
            f"With equal armies the strongest players draw {with_span(draws.rate)} of their games, "
            f"typically with {pieces:.0f} pieces left. Of those draws, "
            f"{amount(shares['repetition'])} come by repetition and "
            f"{amount(draws.share(is_ruled))} by the ruling that ends a game after "
            f"{NO_PROGRESS_PLIES} plies with no kill or wound."
        )
        held = draws.share(lambda sequel: not sequel.won)
        support = (
            f"Without that ruling, {with_span(held if fortress else freed)} of the draws would "
            f"{'still be draws' if fortress else 'be wins'}. To tell, the {len(ruled):,} games "
            f"that it ended were played on by alpha-beta at {nodes:,} nodes a move, with the count "
            f"begun again up to {MORE_COUNTS} times."
        )
        plot = Dots(
            "draws", "How equal armies draw", "share of draws", "cause", {self.game.spec: shares}
        )

        def shows(steps: Sequence[Step]) -> bool:
            if fortress:  # nothing is killed or wounded
                armies = (
                    sorted(board.values()) for board in (steps[0].board, steps[-1].next_board)
                )
                return next(armies) == next(armies)
            return getattr(steps[-1].after.outcome, "winner", None) is not None

        ruled.sort(key=lambda s: (s.won == fortress, abs(s.pieces - pieces)))
        lines = [(self.game.parse(sequel.position), sequel.line) for sequel in ruled]
        shown = next((line for line in lines if shows(list(steps_of(*line)))), lines[0])
        unsure = freed.interval[0] < 0.5 < freed.interval[1]
        proof = Support("search", support)
        return Lesson("draws", title, text, *shown, proof, [plot], shows, doubted=unsure)
