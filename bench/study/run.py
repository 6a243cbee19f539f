"""A study from start to finish: play what is missing, measure, compare, and write."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from bench.games import make_game
from bench.jobs.folder import RunFolder, read_run
from bench.jobs.pool import LocalPool, Pool
from bench.study import pieces, sections
from bench.study.lab import GameLab, Stage, slug
from bench.study.measures import measure
from bench.study.results import Results
from bench.study.settings import Budget, Study
from bench.study.strength import play_strength
from bench.study.verdicts import judge
from search.study.exhibits import Section

log = logging.getLogger("rexlab")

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


def run_study(
    study: Study,
    out: str | os.PathLike[str],
    pool: Pool | None = None,
    progress: Callable[[Stage], None] | None = None,
) -> dict[str, Any]:
    """Play what the folder `out` does not hold yet, and write the report. Returns study.json.

    Without a pool, one worker for each core is started for this call.
    """
    from bench.study.report import write_report

    path, budget_name = Path(out).expanduser(), study.budget_name
    study = _as_begun(study, path)
    games = dict.fromkeys(map(make_game, (study.against, *study.games)))
    # A folder that was begun before there were networks goes on with linear weights.
    held = read_run(path)
    networks = held["settings"].get("networks") if held else True
    labs = [GameLab(game, study, path, bool(networks)) for game in games]
    specs = [game.spec for game in games]
    settings = {"against": specs[0], "studied": specs[1:], "bot": study.bot, "seed": study.seed}
    # A folder extends to more `games`, but a study's book is sized by its whole budget.
    settings |= {"budget": budget_name, "counts": asdict(study.counts), "games": study.counts.games}
    settings["networks"] = networks
    folder = RunFolder(path, "study", settings)
    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        stack.enter_context(folder)
        if (path / "runs").is_dir():
            log.info("%s already holds games: only what is missing is played.", path)
        for lab in labs:
            lab.pool, lab.progress = pool, progress or (lambda _: None)
        results = _investigate(study, labs)
        write_report(results, path)
        folder.note(finished=True)
    return results.json


def _as_begun(study: Study, path: Path) -> Study:
    """A folder keeps the counts that its budget had in the release that began it."""
    held = (read_run(path) or {}).get("settings", {})
    if isinstance(study.budget, str) and held.get("budget") == study.budget_name:
        with suppress(KeyError, TypeError):  # the folder refuses counts that are damaged
            if (counts := Budget(**held["counts"])) != study.counts:
                return replace(study, budget=counts)
    return study


def _investigate(study: Study, labs: list[GameLab]) -> Results:
    profiles, strengths = [], {}
    for lab in labs:
        profile, strength = measure(lab), play_strength(lab)
        profile.measures |= strength.measures()
        profiles.append(profile)
        strengths[profile.spec] = strength
    field = sections.Field(profiles, strengths)
    parts = [section(field) for section in SECTIONS]
    for lab in (labs[1:] or labs) if study.counts.experiment_games else ():
        parts += _experiments(lab)
    return Results(study, profiles, parts, judge(parts))


def _experiments(lab: GameLab) -> Iterator[Section]:
    """With the game's name in each key, since two games may run the same experiments."""
    name = slug(lab.game.spec)
    for section in lab.subject.experiments(lab):
        exhibits = [replace(exhibit, key=f"{name}-{exhibit.key}") for exhibit in section.exhibits]
        yield replace(section, key=f"{name}-{section.key}", exhibits=exhibits, experiment=True)
