"""From settings to a checked plan: the bots' names, the openings, and every game's number."""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from bench.bots import make_bot
from bench.formats.opening import Opening
from bench.formats.text import require_file
from bench.games import make_game
from bench.jobs.user_files import UserFiles
from bench.players.equipment import fit_referee
from bench.players.outside import programs_of
from bench.tournament.games import Fixture, PlayGames
from bench.tournament.settings import Tournament
from search.inputs.errors import InputError, quoted

log = logging.getLogger("rexlab")


class Plan:
    """Making one refuses what can be refused without compiling. `prepare` does the rest.

    A round is one opening, played twice by every pair of bots. Twins play two openings once
    each. Games are numbered round by round, so a longer run begins with a shorter one's games.
    """

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.game = make_game(tournament.game)
        self._bots = [make_bot(spec) for spec in tournament.bots]
        self.names = _names(tournament.bots, [bot.name for bot in self._bots])
        for bot, name in zip(self._bots, self.names, strict=True):
            bot.name = name
            bot.check(self.game)
        self._twins = set(tournament.twins)
        self._matches = tournament.matches
        self.total = tournament.games * len(self._matches)
        self._user_files = UserFiles.pack(self.game, tournament.bots)
        self.programs = programs_of(self._bots)
        self._openings: list[Opening] = []
        self.settings = self._describe()
        """What must be the same for a run to be resumed."""

    def prepare(self) -> dict[str, Any]:
        """Check the openings, compile, and start each bot once. Returns facts for run.json."""
        self._openings = self._read_openings()
        rounds = self.tournament.rounds
        if 0 < len(self._openings) < rounds and not self.tournament.random_plies:
            log.warning(
                "There are %d openings for %d rounds, so they repeat. --random-plies varies them.",
                len(self._openings),
                rounds,
            )
        self.game.opening(0, 1 if self._openings else self.tournament.opening_plies)
        referee, bots = self.tournament.referee, self.tournament.bots
        if any(
            fit_referee(referee, self.game, (bots[a], bots[b])) != referee for a, b in self._matches
        ):
            log.warning(
                "The prices of this game's pieces are only estimated, so --resign waits for a "
                "proven win and --draw for a score of 0."
            )
        engines = {}
        while self._bots:  # each is let go, with its tables, before the next
            bot = self._bots.pop(0)
            try:
                bot.prepare(self.game)
            finally:
                bot.close()
            if identity := getattr(bot, "identity", None):
                engines[bot.name] = identity
        book = self.tournament.openings
        if isinstance(book, str | os.PathLike):
            book = os.path.abspath(os.path.expanduser(book))
        elif book is not None:
            book = list(book)
        return {"names": self.names, "engines": engines, "book": book}

    def work(self) -> PlayGames:
        t = self.tournament
        return PlayGames(
            self.game.spec,
            tuple(t.bots),
            self.names,
            self._user_files,
            t.seed,
            t.opening_plies,
            t.referee,
            t.random_plies,
            t.openings_per_deal,
        )

    def fixture(self, number: int) -> Fixture:
        round, match = divmod(number // 2, len(self._matches))
        white, black = self._matches[match][:: -1 if number % 2 else 1]
        if self.tournament.unpaired:
            round = 2 * round + number % 2
        elif self._matches[match] in self._twins:
            # A book that comes round again does so with the colours swapped.
            size = len(self._openings)
            lap = 2 * round // size if size and not size % 2 else 0
            round = 2 * round + (number + lap) % 2
        opening = self._openings[round % len(self._openings)] if self._openings else None
        return Fixture(number, round, white, black, opening)

    def _read_openings(self) -> list[Opening]:
        t = self.tournament
        if t.openings is None:
            return []
        if isinstance(t.openings, str | os.PathLike):
            from bench.formats.books import read_book

            return read_book(t.openings, self.game, t.rounds, t.shuffle, t.seed, t.opening_plies)
        if not t.openings:
            raise InputError("the list of openings is empty")
        return [self._checked(number, item) for number, item in enumerate(t.openings, 1)]

    def _checked(self, number: int, item: Opening | str) -> Opening:
        position, moves = Opening(item) if isinstance(item, str) else item
        try:
            start = state = self.game.parse(position)
            spelled = []
            for move in moves[: self.tournament.opening_plies]:
                spelled.append(state.spell(move))
                state = state.play(move)
            if state.outcome:
                raise InputError(f"the game is already over, {state.outcome}")
        except InputError as error:
            raise InputError(f"opening {number}: {error}") from None
        return Opening(start.position, tuple(spelled))

    def _describe(self) -> dict[str, Any]:
        t = self.tournament
        return {
            "game": self.game.spec,
            "bots": list(t.bots),
            "games": t.games,
            "seed": t.seed,
            "openings": None if t.openings is None else openings_digest(t.openings),
            "shuffle": t.shuffle,
            "opening_plies": t.opening_plies,
            "random_plies": t.random_plies or None,
            "openings_per_deal": t.openings_per_deal if t.openings_per_deal > 1 else None,
            "gauntlet": t.gauntlet,
            "unpaired": t.unpaired or None,
            "twins": t.twins or None,
            "sprt": t.sprt and asdict(t.sprt),
            **asdict(t.referee),
            "files": self._user_files.digests,
        }


def openings_digest(openings: str | os.PathLike[str] | Sequence[Opening | str]) -> str:
    if isinstance(openings, str | os.PathLike):
        with require_file(openings).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    else:
        digest = hashlib.sha256(json.dumps(list(openings)).encode())
    return f"sha256:{digest.hexdigest()[:16]}"


def _names(specs: Sequence[str], given: Sequence[str]) -> tuple[str, ...]:
    """A bot that is entered more than once is numbered: `greedy#1`, `greedy#2`."""
    specs, names = [spec.strip() for spec in specs], list[str]()
    for place, (spec, name) in enumerate(zip(specs, given, strict=True)):
        if not name.isprintable():
            raise InputError(f"the name {quoted(name)} has a control character")
        if specs.count(spec) > 1:
            name += f"#{specs[: place + 1].count(spec)}"
        if name in names:
            raise InputError(f"two bots are named {quoted(name)}: give one its own name=")
        names.append(name)
    return tuple(names)
