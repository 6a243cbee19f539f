"""Results as people read them."""

from __future__ import annotations

import logging
import math
from dataclasses import asdict
from typing import TYPE_CHECKING

from bench.cli.common import print_json, print_table

if TYPE_CHECKING:
    from bench.stats.elo import Estimate
    from bench.stats.sprt import Sprt
    from bench.stats.tally import Results

log = logging.getLogger("rexlab")


def report(results: Results, json: bool) -> None:
    if results.repeated:
        log.warning(
            "%s of %s games are identical to an earlier one, and add no evidence. "
            "Use more openings, or --random-plies after a book's.",
            f"{results.repeated:,}",
            f"{results.games:,}",
        )
    if json:
        return print_json(asdict(results))
    _print_standings(results)
    print()
    if len(results.pairs) == 1:
        match = results.pairs[0]
        print(f"{match.first} against {match.second}")
        print_estimate(match, results.sprt)
    elif any(standing.elo is None for standing in results.standings):
        _print_matches(results)
    else:
        _print_cross_table(results)
    print()
    if results.white_score is not None:
        print(f"White scored {results.white_score:.1%}, with {results.draw_rate:.1%} draws")
    for standing in results.standings:
        if standing.forfeits:
            causes = ", ".join(f"{cause} {n:,}" for cause, n in standing.forfeits.items())
            print(f"{standing.name} forfeited {sum(standing.forfeits.values()):,}: {causes}")
    if results.unpaired:
        print(f"Games without a partner: {results.unpaired:,}")
    if results.folder:
        print(f"{results.games:,} games in {results.folder} ({results.seconds:.1f} s of play)")
    else:
        print(f"{results.games:,} game{'s' * (results.games != 1)}")


def print_estimate(estimate: Estimate, sprt: Sprt | None) -> None:
    interval = written_interval(estimate.elo_low, estimate.elo_high, 1)
    print(f"  Elo          {written_elo(estimate.elo, 1)} (95%: {interval})")
    print(f"  normalized   {written_elo(estimate.nelo, 1)}")
    print(f"  LOS          {estimate.los:.1%}")
    print(f"  pentanomial  {', '.join(map(str, estimate.pentanomial))}")
    if sprt:
        lower, upper = sprt.bounds
        verdict = f"{estimate.verdict} accepted" if estimate.verdict else "undecided"
        print(
            f"  SPRT         {verdict}: LLR {estimate.llr:.2f} ({lower:.2f}, {upper:.2f}) "
            f"for {sprt.model} Elo {sprt.elo0:g} against {sprt.elo1:g}"
        )


def _print_standings(results: Results) -> None:
    rows = []
    for rank, bot in enumerate(results.standings, 1):
        games = bot.wins + bot.draws + bot.losses
        interval = (
            "anchor" if bot.name == results.anchor else written_interval(bot.elo_low, bot.elo_high)
        )
        counts = (f"{count:,}" for count in (games, bot.wins, bot.draws, bot.losses))
        score = f"{(bot.wins + bot.draws / 2) / games:.1%}"
        rows.append((rank, bot.name, written_elo(bot.elo), interval, *counts, score))
    header = ("#", "bot", "Elo", "95% interval", "games", "wins", "draws", "losses", "score")
    print_table(header, rows, text=2)


def _print_matches(results: Results) -> None:
    """Where no one scale holds all the bots, each match still has its own Elo."""
    rows = (
        (
            *(match.first, match.second, f"+{match.wins} ={match.draws} -{match.losses}"),
            *(written_elo(match.elo), written_interval(match.elo_low, match.elo_high)),
        )
        for match in results.pairs
    )
    print_table(("bot", "against", "games", "Elo", "95% interval"), rows, text=2)


def _print_cross_table(results: Results) -> None:
    cells = {}
    for match in results.pairs:
        cells[match.first, match.second] = f"+{match.wins} ={match.draws} -{match.losses}"
        cells[match.second, match.first] = f"+{match.losses} ={match.draws} -{match.wins}"
    names = [standing.name for standing in results.standings]
    rows = (
        (rank, name, *(cells.get((name, other), "") for other in names))
        for rank, name in enumerate(names, 1)
    )
    print_table(("#", "against", *(str(rank + 1) for rank in range(len(names)))), rows, text=2)


def written_elo(value: float | None, digits: int = 0) -> str:
    if value is None:
        return "n/a"
    if math.isinf(value):
        return "+inf" if value > 0 else "-inf"
    return f"{value:+.{digits}f}" if round(value, digits) else "0"


def written_interval(low: float | None, high: float | None, digits: int = 0) -> str:
    return (
        "not linked"
        if low is None
        else f"{written_elo(low, digits)} to {written_elo(high, digits)}"
    )
