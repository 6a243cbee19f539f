"""A study's results as plots, as tables and as JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from bench.jobs.versions import versions
from bench.study.conclude.headlines import SETTLED, UNSURE, Curve
from bench.study.conclude.ratings import players, ratings
from bench.study.conclude.results import Results, curve_key
from bench.study.conclude.summary import Item
from bench.study.conclude.verdicts import ALPHA
from bench.study.report import tables
from search.study.estimates import FRESH_SHARE, RESAMPLES, Estimate
from search.study.exhibits import Diagram, Exhibit, Lesson, Lines, Section
from search.study.wording import sentence_case

FORMAT = 1
GLANCE = {
    "white_score": "White's score",
    "draw_rate": "draw rate",
    "length": "length of a game",
    "branching": "branching factor",
    "opening_choices": "choice in the opening",
    "lead_changes": "changes of lead",
    "decided": "share played until decided",
    "doubling_elo": "gain from twice the thinking",
}


class Data:
    """`exhibits` holds all of them by key, and `tables` the numbers of those that have any."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.curves = {
            spec: [_plot(results, curve) for curve in results.headlines if curve.game == spec]
            for spec in results.cards
        }
        parts: list[Section | Lesson] = [
            *results.sections,
            *(each for own in results.lessons.values() for each in own),
        ]
        exhibits: list[Exhibit] = [each for own in self.curves.values() for each in own]
        exhibits += [exhibit for part in parts for exhibit in part.exhibits]
        self.exhibits = {exhibit.key: exhibit for exhibit in exhibits}
        found = [tables.as_table(e) for e in exhibits if not isinstance(e, Diagram)]
        found.append(tables.comparisons_table(results.verdicts))
        self.tables = {table.key: table for table in found if table.rows}

    def json(self) -> dict[str, Any]:
        results, study, control = self.results, self.results.study, self.results.control
        cards = results.cards.items()
        return {
            "format": FORMAT,
            "games": list(results.cards),
            "against": control.spec,
            "players": players([game.plan for game in results.games]),
            "advice": {spec: _told(card.advice) for spec, card in cards},
            "findings": {spec: [c.overview, *_told(c.differences)] for spec, c in cards},
            "facts": {spec: _told(card.facts) for spec, card in cards},
            "lessons": [_lesson(each) for own in results.lessons.values() for each in own],
            "headlines": list(map(_headline, results.headlines)),
            "measures": {
                game.spec: {k: tables.estimate_json(e) for k, e in game.main.measures.items()}
                for game in results.games
            },
            "comparisons": list(map(tables.verdict_json, results.verdicts)),
            "tables": {key: list(tables.flat_rows(table)) for key, table in self.tables.items()},
            "diagrams": {
                key: {
                    "title": d.title,
                    "game": d.state.game.spec,
                    "position": d.state.position,
                    "moves": list(d.moves),
                    "note": d.note,
                }
                for key, d in self.exhibits.items()
                if isinstance(d, Diagram)
            },
            "method": {
                "command": study.command,
                "budget": {"name": study.budget_name, **asdict(study.counts)},
                "seed": study.seed,
                "bots": {game.spec: game.plan.player.spec() for game in results.games},
                "limit": control.plan.player.knob,
                "levels": [{"nodes": n, "rating": elo} for n, elo in ratings(control.plan).items()],
                "resamples": RESAMPLES,
                "correction": "holm",
                "alpha": ALPHA,
                "fresh_share": FRESH_SHARE,
                "matches": [match._asdict() for match in results.matches],
                "versions": versions(),
            },
        }


def _told(items: Sequence[Item]) -> list[str]:
    return [f"{item.lead} {item.detail}" for item in items]


def _plot(results: Results, curve: Curve) -> Lines:
    series = {results.control.spec: curve.control} if curve.control else {}
    title = sentence_case(curve.label) + f": {curve.trend}" * (curve.trend != UNSURE)
    heading = f"{results.control.plan.player.knob or 'nodes'} for each move"
    axis = curve.strongest.unit.name.replace("number", "")
    series[curve.game] = curve.levels
    negative = any(e.interval[0] < 0 for levels in series.values() for e in levels.values())
    return Lines(curve_key(curve), title, axis, heading, series, "", 0 if negative else None, True)


def _headline(curve: Curve) -> dict[str, Any]:
    def levels(estimates: Mapping[float, Estimate]) -> list[dict[str, Any]]:
        return [{"nodes": n, **tables.estimate_json(e)} for n, e in estimates.items()]

    return {
        "game": curve.game,
        "key": curve.key,
        "label": curve.label,
        "stable": curve.trend == SETTLED,
        "trend": curve.trend,
        "levels": levels(curve.levels),
        "control": levels(curve.control),
    }


def _lesson(lesson: Lesson) -> dict[str, Any]:
    kind, text, elo = lesson.evidence
    return {
        "game": lesson.state.game.spec,
        "key": lesson.key,
        "title": lesson.title,
        "text": lesson.text,
        "confirmed": lesson.confirmed,
        "position": lesson.state.position,
        "moves": list(lesson.moves),
        "evidence": {"kind": kind, "text": text, "elo": elo and tables.estimate_json(elo)},
    }
