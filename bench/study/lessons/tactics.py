"""The tactics that decide games, and how often."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench.study.lessons.base import GeneralLesson
from bench.study.measure.tactics import HUNT, UNTEACHABLE, shows_tactic
from search.study.estimates import SHARE, Estimate
from search.study.examples import candidates, clearest
from search.study.exhibits import Dots, Lesson
from search.study.experiment import MAIN, MOMENTS_TRIED, Evidence, Moment
from search.study.steps import Step, steps_of
from search.study.trials import Survey
from search.study.wording import amount, listed

SURVEY, PREFIX, NAMED = "deciding-tactic", "tactic ", 3
SHOWN_PLIES, LONGEST_HUNT = 4, 15


def _shares(evidence: Evidence) -> dict[str, Estimate]:
    """Of the won games, commonest first."""
    games = len(evidence.played[MAIN])
    counts = {
        key.removeprefix(PREFIX): np.bincount([at.game for at in moments], minlength=games)
        for key, moments in sorted(evidence.moments.items(), key=lambda item: -len(item[1]))
        if key.startswith(PREFIX)
    }
    won, sample = sum(counts.values()), evidence.samples[MAIN]
    return {name: sample.ratio(count, won, SHARE) for name, count in counts.items()}


def _teachable(shares: dict[str, Estimate]) -> list[str]:
    return [name for name in shares if name not in UNTEACHABLE][:NAMED]


class Tactics(GeneralLesson):
    def _line(self, evidence: Evidence, name: str, moment: Moment) -> list[Step]:
        return list(
            steps_of(*evidence.replay(moment, LONGEST_HUNT if name == HUNT else SHOWN_PLIES))
        )

    def _commonest(self, evidence: Evidence) -> list[Moment]:
        """The moments whose line shows the commonest tactic, those of a new piece first."""
        found: list[tuple[bool, Moment]] = []
        for name in _teachable(_shares(evidence))[:1]:
            for moment in evidence.moments[PREFIX + name][:MOMENTS_TRIED]:
                if shows_tactic(self.subject, name, steps := self._line(evidence, name, moment)):
                    mover = steps[0].board.get(steps[0].origin)
                    new = mover and self.subject.kind_of(mover) in self.subject.new_kinds
                    found.append((not new, moment))
        return [moment for _, moment in sorted(found)]

    def follow_ups(self, evidence: Evidence) -> dict[str, Survey]:
        return {SURVEY: candidates(self.scale, evidence, self._commonest(evidence))}

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Lesson]:
        ours, moments = _shares(evidence), self._commonest(evidence)
        theirs = ours if control is evidence else _shares(control)
        if not (example := clearest(self.scale, evidence, moments, SURVEY)):
            return

        def told(shares: dict[str, Estimate]) -> str:
            return listed([f"{name} ({amount(shares[name])})" for name in _teachable(shares)])

        text = f"The tactics that decide the most won games are {told(ours)}."
        if control is not evidence and _teachable(theirs):
            text += f" In {control.game.title} they are {told(theirs)}."
        series = {evidence.game.spec: ours, control.game.spec: theirs}
        note = "A rule names each from the moves after which the winner stayed clearly ahead."
        plot = Dots("tactics", "What decides a game", "share of won games", "cause", series, note)
        name = _teachable(ours)[0]
        moves = [step.move for step in self._line(evidence, name, example.moment)]
        yield Lesson(
            *("tactics", f"Watch for {name}", text, example.state, moves, example.support, [plot]),
            shows=partial(shows_tactic, self.subject, name),
        )
