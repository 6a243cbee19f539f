"""Standings from files: stored runs, and other tools' PGN."""

from __future__ import annotations

import logging
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from bench.formats.pgn import PgnGame, read_pgn
from bench.formats.stored import is_selfplay, is_stored_run
from bench.formats.text import line_error, read_lines
from bench.jobs.folder import read_run
from bench.stats.ratings import MAX_BOTS
from bench.stats.sprt import Sprt
from bench.stats.tally import Results, Scored, Tally, fingerprint
from bench.tournament.records import read_games
from bench.tournament.sources import Names, distinct_names, find_sources
from search.inputs.errors import InputError, quoted

log = logging.getLogger("rexlab")

MAX_WAITING = 1_000_000
LISTED_GAMES = 10
_FORFEITS = {
    "time forfeit": "time forfeit",
    "illegal move": "illegal move",
    "rules infraction": "illegal move",
    "abandoned": "crash",
    "stalled connection": "stall",
}


def rate(files: Names, anchor: str | None = None, sprt: Sprt | None = None) -> Results:
    """Rate runs' folders, their games.jsonl, or PGN files, together and as a stream.

    `seconds` is the time that the stored games took. A single run keeps its own SPRT.
    """
    sources = find_sources(files)
    for path in filter(is_selfplay, (source.path for source in sources)):
        raise InputError(f"{path} holds one bot's self-play, which rates nobody: use a tournament")
    matches = sum(source.within is not None for source in sources)
    tally, seconds, games = Tally(most=MAX_BOTS + 2 * matches), 0.0, set()
    renamed = distinct_names(sources)
    for source in sources:
        path, names = source.path, renamed.get(source, {})
        if not is_stored_run(path):
            games |= _add_pgn(tally, path)
            continue
        run = read_run(path.parent) or {}
        tally.enter(*(names.get(name, name) for name in run.get("names", ())))
        if sprt is None and len(sources) == 1 and run and run["settings"].get("sprt"):
            sprt = Sprt(**run["settings"]["sprt"])
        for record in read_games(path):
            white, black = (names.get(name, name) for name in (record.white, record.black))
            scored = (replace(record, white=white, black=black) if names else record).scored()
            tally.enter(*(white, black)[:: -1 if record.index % 2 else 1])
            tally.add_half((path, record.pair, *sorted((white, black))), scored)
            seconds += record.duration
            if not source.within:
                games.add(record.game)
    if len(games) > 1:
        log.warning("These runs are of different games: %s.", ", ".join(map(quoted, sorted(games))))
    return tally.results(seconds, anchor, sprt)


def _add_pgn(tally: Tally, path: Path) -> set[str]:
    """Two games are a pair if the same players swap colours on the same opening.

    Games of one round are paired first. Those left over are paired in the order of the file.
    This returns the specs of the games that were counted.
    """
    waiting: dict[Hashable, deque[tuple[int, Scored]]] = defaultdict(deque)
    unpaired = 0

    def offer(key: tuple[Hashable, ...], line: int, game: Scored) -> None:
        nonlocal unpaired
        partner_key = (*key, game.black, game.white)
        unpaired += -1 if partner_key in waiting else 1
        if partner_key not in waiting:
            waiting[*key, game.white, game.black].append((line, game))
            return
        tally.add_pair(waiting[partner_key].popleft()[1], game)
        if not waiting[partner_key]:
            del waiting[partner_key]

    skipped, specs = 0, set[str]()
    for game in read_pgn(path, read_lines(path)):
        if scored := _score(path, game):
            tally.enter(scored.white, scored.black)
            specs.update([game.spec] * (len(specs) < LISTED_GAMES))
            opening = hash((game.spec, game.tags.get("fen"), *game.book_moves()))
            offer((opening, game.tags.get("round", "").partition(".")[0]), game.line, scored)
            if unpaired > MAX_WAITING:
                cause = f"over {MAX_WAITING:,} games have no partner so far: split the file"
                raise line_error(path, game.line, cause)
        else:
            skipped += 1
    left = sorted((line, key[0], game) for key, games in waiting.items() for line, game in games)  # type: ignore[index]
    waiting.clear()
    for line, opening, scored in left:
        offer((opening,), line, scored)
    for games in waiting.values():
        for _, scored in games:
            tally.add_single(scored)
    if skipped:
        log.warning("%s: %d games without a result or two players are left out.", path, skipped)
    return specs


def _score(path: Path, game: PgnGame) -> Scored | None:
    if not game.tags:
        raise line_error(path, game.line, "expected a game's PGN tags, or a stored run")
    white, black = game.players
    if (result := game.result) and game.ending not in (None, "*", result):
        raise line_error(
            path, game.line, f"the Result tag is {result}, but the moves end {game.ending}"
        )
    if not result or "?" in (white, black) or white == black:
        return None
    moves = game.words()
    # Files of bare results have no moves to compare.
    start = game.tags.get("fen", "") if moves else f"{path} {game.line}"
    forfeit = _FORFEITS.get(game.tags.get("termination", "").lower())
    mark = fingerprint(white, black, start, moves)
    return Scored(white, black, result, mark, None if result == "1/2-1/2" else forfeit)
