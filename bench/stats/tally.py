"""Standings from a stream of games, which are counted and let go."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from bench.stats.elo import Estimate, estimate, measure
from bench.stats.ratings import MAX_BOTS, fit_ratings
from bench.stats.sprt import Sprt
from search.inputs.errors import InputError, unknown

HALF_POINTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}
REMEMBERED = 1 << 16


class Scored(NamedTuple):
    """As much of a game as statistics need. `forfeit` says how the loser failed, if it did."""

    white: str
    black: str
    result: str
    fingerprint: int
    forfeit: str | None = None


def fingerprint(white: str, black: str, start: str, moves: Sequence[str]) -> int:
    """Equal for games in which the same two bots made the same moves, and 0 without moves."""
    if not moves:
        return 0
    text = "\n".join([*sorted((white, black)), start, " ".join(moves)])
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


@dataclass(frozen=True)
class Standing:
    """A bot's results. Its Elo is None if no chain of games links it to the anchor."""

    name: str
    wins: int
    draws: int
    losses: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    forfeits: dict[str, int]


@dataclass(frozen=True)
class Match(Estimate):
    """The games between two bots, from the side of the first."""

    first: str
    second: str
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Results:
    """`repeated` counts copies of an earlier game, and `unpaired` games that have no partner."""

    games: int
    seconds: float
    standings: tuple[Standing, ...]
    pairs: tuple[Match, ...]
    anchor: str
    repeated: int
    unpaired: int
    sprt: Sprt | None = None
    folder: str | None = None
    white_score: float | None = None
    """White's mean score over all the games, from 0 to 1."""
    draw_rate: float | None = None


@dataclass
class _Counts:
    """Each list is indexed by the first bot's half points."""

    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    singles: list[int] = field(default_factory=lambda: [0] * 3)
    games: list[int] = field(default_factory=lambda: [0] * 3)
    copies: int = 0
    """The pairs and singles that repeat one of the first REMEMBERED."""
    _seen: array[int] = field(default_factory=lambda: array("Q"))

    @property
    def fresh(self) -> float:
        return 1 - self.copies / max(sum(self.pairs) + sum(self.singles), 1)

    def see(self, *games: Scored) -> None:
        if not all(game.fingerprint for game in games):
            return
        mark = sum(game.fingerprint for game in games) % 2**64
        place = bisect_left(self._seen, mark)
        if mark in self._seen[place : place + 1]:
            self.copies += 1
        elif len(self._seen) < REMEMBERED:
            self._seen.insert(place, mark)


class Tally:
    """Counts games as they come. Only a whole pair enters the statistics."""

    def __init__(self, names: Iterable[str] = (), most: int = MAX_BOTS) -> None:
        self._most = most
        self._order: dict[str, int] = {}
        self._counts: dict[tuple[str, str], _Counts] = defaultdict(_Counts)
        self._forfeits: dict[str, Counter[str]] = defaultdict(Counter)
        self._fingerprints = array("Q")
        self._by_white_points = [0] * 3
        self.halves: dict[Hashable, Scored] = {}
        """The games that wait for their partner, by the key of their pair."""
        self.enter(*names)

    def enter(self, *names: str) -> None:
        """Of two bots, the one that was entered earlier is the first of their match."""
        for name in names:
            self._order.setdefault(name, len(self._order))
        if len(self._order) > self._most:
            raise InputError(f"at most {self._most} players can be rated together")

    def add_half(self, pair: Hashable, game: Scored) -> bool:
        """Take one game of a pair, and say whether the pair is now whole."""
        partner = self.halves.pop(pair, None)
        if partner is None:
            self.halves[pair] = game
            return False
        self.add_pair(partner, game)
        return True

    def add_pair(self, one: Scored, other: Scored) -> None:
        counts, points = self._count(one)
        counts.pairs[points + self._count(other)[1]] += 1
        counts.see(one, other)

    def add_single(self, game: Scored) -> None:
        """Take a game that was never meant to have a partner."""
        counts, points = self._count(game)
        counts.singles[points] += 1
        counts.see(game)

    def llr(self, sprt: Sprt, first: str, second: str) -> float:
        counts = self._counts.get((first, second), _Counts())
        return counts.fresh * sprt.llr(counts.pairs)

    def results(
        self, seconds: float, anchor: str | None = None, sprt: Sprt | None = None
    ) -> Results:
        """The standings, best first. The anchor is the last bot unless one is named."""
        played = [name for name in self._order if any(name in match for match in self._counts)]
        if not played:
            raise InputError("there is nothing to rate: no game or pair of games is finished")
        anchor = played[-1] if anchor is None else anchor
        if anchor not in played:
            raise unknown("anchor", anchor, played)
        counted = sorted(self._counts.items(), key=lambda item: [self._order[n] for n in item[0]])
        scores = {match: measure(c.pairs, c.singles, c.fresh) for match, c in counted}
        ratings = fit_ratings(scores, anchor)
        matches = tuple(_match(*names, counts, sprt) for names, counts in counted)
        standings = []
        for name in played:
            rows = [(m.wins, m.draws, m.losses) for m in matches if m.first == name]
            rows += [(m.losses, m.draws, m.wins) for m in matches if m.second == name]
            wins, draws, losses = map(sum, zip(*rows, strict=True))
            elo, low, high = ratings.get(name, (None, None, None))
            forfeits = dict(sorted(self._forfeits[name].items()))
            standings.append(Standing(name, wins, draws, losses, elo, low, high, forfeits))
        standings.sort(key=lambda standing: (standing.elo is None, -round(standing.elo or 0, 6)))
        games = len(self._fingerprints)
        ordered = np.sort(np.frombuffer(self._fingerprints, np.uint64))
        repeated = int(((ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)).sum())
        unpaired = len(self.halves) + sum(sum(counts.singles) for _, counts in counted)
        _, drawn, won = self._by_white_points
        return Results(
            games, seconds, tuple(standings), matches, anchor, repeated, unpaired, sprt,
            white_score=(won + drawn / 2) / games, draw_rate=drawn / games,
        )  # fmt: skip

    def _count(self, game: Scored) -> tuple[_Counts, int]:
        white, black, points = game.white, game.black, HALF_POINTS[game.result]
        self.enter(white, black)
        self._fingerprints.append(game.fingerprint)
        self._by_white_points[points] += 1
        if game.forfeit and points != 1:  # a flag that falls into a draw has no loser
            self._forfeits[black if points else white][game.forfeit] += 1
        if self._order[white] < self._order[black]:
            counts = self._counts[white, black]
        else:
            counts, points = self._counts[black, white], 2 - points
        counts.games[points] += 1
        return counts, points


def _match(first: str, second: str, counts: _Counts, sprt: Sprt | None) -> Match:
    losses, draws, wins = counts.games
    fields = vars(estimate(counts.pairs, sprt, counts.singles, counts.fresh))
    return Match(**fields, first=first, second=second, wins=wins, draws=draws, losses=losses)
