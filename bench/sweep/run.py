"""Playing a sweep. Each of its matches is a tournament with its own folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from bench.games import make_game
from bench.jobs.folder import RunFolder, read_run
from bench.jobs.pool import LocalPool, Pool
from bench.players.effort import Effort
from bench.players.equipment import equal_scorings, equipped
from bench.stats.tally import Match
from bench.sweep.measures import Interval, measure_games
from bench.sweep.results import Swept
from bench.sweep.settings import Combination, Sweep
from bench.tournament.plan import Plan
from bench.tournament.records import read_games
from bench.tournament.run import Progress, run_tournament
from bench.tournament.settings import Tournament
from search.game.base import Game
from search.inputs.errors import InputError

MATCH, SELF_PLAY, DOUBLING = "match", "self-play", "doubling"


def run_sweep(
    sweep: Sweep,
    out: str | os.PathLike[str],
    pool: Pool | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Swept:
    """Play what the folder `out` does not hold yet, and write the table there."""
    combinations = sweep.combinations()
    games, held = list(map(_game, combinations)), read_run(Path(out).expanduser())
    # A folder keeps the evaluations with which it was begun.
    scorings = held["settings"].get("scorings") if held else _scorings(games)
    combinations = [
        _equipped(chosen, (scorings or {}).get(game.spec))
        for chosen, game in zip(combinations, games, strict=True)
    ]
    planned = [_tournaments(sweep, *row) for row in zip(combinations, games, strict=True)]
    # All is checked, and every game's rules are fixed, before the first game is played.
    described = [[Plan(match).settings for match in matches.values()] for matches in planned]
    shared = {key: described[0][0][key] for key in ("seed", "openings", "opening_plies")}
    settings = {
        "game": sweep.game,
        "bot": sweep.bot,
        "against": sweep.against,
        "games": sweep.games,
        "scorings": scorings,
        **shared,
        **asdict(sweep.referee),
        **{f"rules of row {n}": row[0]["game"] for n, row in enumerate(described, 1)},
    }
    folder, rows = RunFolder(out, "sweep", settings), list[dict[str, Any]]()
    total, done = sweep.games * sum(map(len, planned)), 0

    def report(inner: Progress) -> None:
        if progress:
            progress(Progress(done + inner.games, total, None))

    with ExitStack() as stack:
        pool, began = pool or stack.enter_context(LocalPool()), perf_counter()
        stack.enter_context(folder)
        for number, (combination, matches) in enumerate(zip(combinations, planned, strict=True), 1):
            home, results = folder.path / f"row-{number:03}", {}
            for name, match in matches.items():
                results[name] = run_tournament(match, home / name, pool, progress=report).pairs[0]
                done += match.games
            rows.append(_row(sweep, combination, matches, results, home))
        swept = Swept(tuple(rows), perf_counter() - began, str(folder.path))
        swept.save()
        folder.note(finished=True)
    return swept


def _game(chosen: Combination) -> Game:
    try:
        return make_game(chosen.game)
    except InputError as error:
        values = ", ".join(f"{key} = {value}" for key, value in chosen.settings.items())
        raise InputError(f"with {values}: {error}" if values else str(error)) from None


def _scorings(games: list[Game]) -> dict[str, str] | None:
    """The evaluation for each game, if the rows compare several."""
    if len(games := list(dict.fromkeys(games))) == 1:
        return None
    return dict(zip((game.spec for game in games), equal_scorings(games), strict=True))


def _equipped(chosen: Combination, scoring: str | None) -> Combination:
    if not scoring:
        return chosen
    against = chosen.against and equipped(chosen.against, scoring)
    return chosen._replace(bot=equipped(chosen.bot, scoring), against=against)


def _tournaments(sweep: Sweep, chosen: Combination, game: Game) -> dict[str, Tournament]:
    match = Tournament(
        game.spec, [chosen.bot, chosen.against or chosen.bot], sweep.games, sweep.seed,
        sweep.openings, opening_plies=sweep.opening_plies, referee=sweep.referee,
    )  # fmt: skip
    if chosen.against:
        return {MATCH: match}
    matches = {SELF_PLAY: replace(match, paired=False, openings_per_deal=2)}
    if (effort := Effort(chosen.bot)).effort(2):
        matches[DOUBLING] = replace(match, bots=[effort.spec(2, "×2"), effort.spec(1, "×1")])
    return matches


def _row(
    sweep: Sweep,
    chosen: Combination,
    matches: dict[str, Tournament],
    results: dict[str, Match],
    home: Path,
) -> dict[str, Any]:
    name, match = next(iter(matches.items()))
    row = chosen._asdict() | {"game": match.game, "games": match.games}
    dealt = name == SELF_PLAY and sweep.openings is None
    measures = measure_games(read_games(home / name, in_order=True), dealt)
    if name == MATCH:
        del measures["deal_share"]
        row |= asdict(results[MATCH])
    else:
        doubled = results.get(DOUBLING)
        measures["doubling_elo"] = (
            Interval(doubled.elo, doubled.elo_low, doubled.elo_high) if doubled else None
        )
    for key, found in measures.items():
        row |= dict(zip((key, f"{key}_low", f"{key}_high"), found or (None,) * 3, strict=True))
    return row
