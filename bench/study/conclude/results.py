"""All that a study concludes: its sections, verdicts, headlines, lessons and summaries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bench.study.conclude import pieces, sections
from bench.study.conclude.headlines import ALWAYS, Curve
from bench.study.conclude.summary import (
    MOST_FACTS,
    MOST_FINDINGS,
    Card,
    Item,
    leading,
    overview,
)
from bench.study.conclude.verdicts import Verdict, judge
from bench.study.measure.measured import Measured
from bench.study.play.runner import slug
from bench.study.settings import Study
from search.study.estimates import Estimate
from search.study.exhibits import Conclusion, Headline, Lesson, Section
from search.study.steps import steps_of
from search.study.wording import amount

SECTIONS = (
    sections.balance,
    sections.shape,
    pieces.values,
    pieces.doings,
    pieces.special_rules,
    sections.openings,
    sections.tension,
    sections.skill,
)
GENERAL_KEYS = ("squares", "trades", "tactics", "openings", "material")
Part = TypeVar("Part", Section, Lesson)


def curve_key(curve: Curve) -> str:
    return slug(f"{curve.game}-by-strength-{curve.key.replace('_', '-').replace(' ', '-')}")


class Results:
    """The control is the first game."""

    def __init__(self, study: Study, games: Sequence[Measured]) -> None:
        self.study, self.games, self.control = study, games, games[0]
        self.studied = [game for game in games if game.plan.studied]
        self.specs = [game.spec for game in games]
        self.names = {game.spec: game.plan.subject.name for game in games}
        self.matches = [match for game in games for match in game.runner.matches.values()]
        self.sections = [section(sections.Field(games)) for section in SECTIONS]
        self.lessons: dict[str, list[Lesson]] = {}
        own: dict[str, list[Headline]] = {}
        for game in self.studied:
            found = list(self._conclusions(game))
            parts = [each for each in found if isinstance(each, Section)]
            self.sections += [_named(game, part) for part in parts]
            lessons = (e for e in found if isinstance(e, Lesson) and _stands(e))
            self.lessons[game.spec] = [_named(game, lesson) for lesson in lessons]
            own[game.spec] = [each for each in found if isinstance(each, Headline)]
        self.verdicts = judge(self.sections)
        unclear = {(v.game, v.claim.key) for v in self.verdicts if not v.differs}
        for spec, told in self.lessons.items():
            told[:] = [replace(e, doubted=True) if (spec, e.claim) in unclear else e for e in told]
        self.headlines: list[Curve] = []
        self.cards = {game.spec: self._summarise(game, own[game.spec]) for game in self.studied}

    def compared(self, spec: str) -> list[Verdict]:
        """A game's comparisons with the control."""
        own = (v for v in self.verdicts if v.game == spec != self.control.spec)
        return [v for v in own if v.claim.against or v.claim.headline]

    def _conclusions(self, game: Measured) -> Iterable[Conclusion]:
        for experiment in game.plan.experiments:
            yield from experiment.conclude(game.evidence, self.control.evidence)

    def _summarise(self, game: Measured, own: Sequence[Headline]) -> Card:
        """This also adds the game's headlines, which include every measure on its card."""
        compared, control = self.compared(game.spec), self.names[self.control.spec]
        labels = {key: sections.WORDS[key].label for key in ALWAYS}
        labels |= {v.claim.key: v.claim.label for v in compared if v.differs and v.claim.against}
        curves = {key: self._curve(game, key, label) for key, label in labels.items()}
        curves |= {h.key: Curve(game.spec, h.key, h.label, _by_limit(game, h.levels)) for h in own}
        curves = {key: curve for key, curve in curves.items() if curve.levels}

        def item(lead: str, curve: Curve) -> Item:
            return Item(lead, curve.detail(control), f"{curve_key(curve)}-exhibit")

        facts = [
            item(h.sentence.format(amount(curves[h.key].strongest)), curves[h.key])
            for h in own
            if h.sentence and h.key in curves
        ]
        first = leading(compared, curves, MOST_FINDINGS - min(len(facts), MOST_FACTS))
        differences = [item(v.finding.lead, curves[v.claim.key]) for v in first]
        keys = dict.fromkeys([*(h.key for h in own), *(v.claim.key for v in first), *ALWAYS])
        self.headlines += [curves[key] for key in keys if key in curves]
        clear = sum(verdict.differs for verdict in compared)
        words = overview(self.names[game.spec], control, clear, len(compared))
        return Card(
            self._advice(game), words, differences, facts[: MOST_FINDINGS - len(first)], clear
        )

    def _advice(self, game: Measured) -> list[Item]:
        """With the control's own pieces, the general lessons mostly say what holds there too."""
        told = [lesson for lesson in self.lessons[game.spec] if lesson.confirmed]
        own = [each for each in told if each.key.partition("-lesson-")[2] not in GENERAL_KEYS]
        kinds = [[kind.key for kind in each.main.kinds] for each in (game, self.control)]
        chosen = own if own and kinds[0] == kinds[1] else told
        # A search's evidence speaks of its diagram, which the summary does not have.
        return [
            Item(
                f"{it.title}.",
                it.text if it.evidence.kind == "search" else it.evidence.text,
                it.key,
            )
            for it in chosen[:MOST_FINDINGS]
        ]

    def _curve(self, game: Measured, key: str, label: str) -> Curve:
        theirs = {} if game is self.control else self.control.by_level(key)
        levels = _by_limit(game, game.by_level(key)), _by_limit(self.control, theirs)
        return Curve(game.spec, key, label, *levels)


def _stands(lesson: Lesson) -> bool:
    steps = list(steps_of(lesson.state, lesson.moves))
    return not lesson.evidence.refuted and (not lesson.shows or bool(steps and lesson.shows(steps)))


def _by_limit(game: Measured, levels: Mapping[float, Estimate]) -> dict[float, Estimate]:
    known = all(estimate.known for estimate in levels.values())
    return {game.plan.limit(effort): levels[effort] for effort in levels} if known else {}


def _named(game: Measured, part: Part) -> Part:
    """With the game's name in each key, since two games may run the same experiments."""
    name = slug(game.spec)
    exhibits = [replace(exhibit, key=f"{name}-{exhibit.key}") for exhibit in part.exhibits]
    kind = "lesson-" * isinstance(part, Lesson)
    return replace(part, key=f"{name}-{kind}{part.key}", exhibits=exhibits)
