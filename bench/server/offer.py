"""What a server offers. Only its command line names files and programs, never a request."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from bench.analysis.tree import Tree, read_tree
from bench.bots import BOTS, make_bot
from bench.formats.notation import NotationReader
from bench.formats.stored import find_games
from bench.formats.text import read_lines, require_file
from bench.games import GAMES, make_game, runs_a_file
from bench.players.effort import Effort
from bench.tournament.records import GameRecord
from bench.viewer.selection import MAX_LIMIT, Selection
from search.bots.base import Bot
from search.game.base import Game
from search.inputs.errors import InputError, quoted, unknown
from search.inputs.settings import split_settings

MOST_SECONDS = 10  # of one search
LEVELS = {
    "random:safe=true": "Random moves",
    "greedy": "Beginner: looks one move ahead",
    "alphabeta:nodes=300": "Casual",
    "alphabeta:nodes=3000": "Club player",
    "mcts:sims=5000": "MCTS",
    "alphabeta:time=1": "Strongest: a second a move",
}
# The settings that a request may give. None of them names a file or takes much memory.
_HARMLESS = {
    "random": {"safe"},
    "greedy": set(),
    "alphabeta": {"nodes", "depth", "time", "without", "pruning", "quiescence"},
    "mcts": {"sims", "time", "c", "rollout"},
}
FileName = str | os.PathLike[str]


class Offer:
    """The first of `games` is the one that the page opens with."""

    def __init__(
        self,
        game: str | None = None,
        bots: Sequence[str] = (),
        run: FileName | None = None,
        openings: FileName | None = None,
        puzzles: FileName | None = None,
    ) -> None:
        named = None if game is None else make_game(game)
        self.tree: Tree | None = None
        self.records: list[GameRecord] = []
        if run is not None:
            spec = named.spec if named else None
            self.records = Selection(limit=MAX_LIMIT).read(find_games(run), spec).records
        if openings is not None:
            self.tree = read_tree(Path(os.path.expanduser(openings)))
            if named and named.spec != self.tree.game:
                raise InputError(f"{openings} is a tree of {self.tree.game}, not of {named.spec}")
        specs = [record.game for record in self.records]
        specs += [_stored(self.tree.game)] if self.tree and not named else []
        games = [*filter(None, [named]), *map(make_game, [*specs, "eeex", "jurassic", *GAMES])]
        self.games = {game.spec: game for game in games}
        self.first = games[0]
        self.bots = {spec: make_bot(spec).name for spec in bots} | LEVELS
        self._own_bots = set(bots)
        self.puzzles: list[str] = []
        if puzzles is not None:
            path = require_file(puzzles)
            reader, lines = NotationReader(path), read_lines(path)
            self.puzzles = [
                reader.position(self.first, *line).position for line in lines if line[1]
            ]

    def game(self, spec: str) -> Game:
        if spec not in self.games:
            raise InputError(f"this server does not offer {quoted(spec)}: start one for that game")
        return self.games[spec]

    def bot(self, spec: str) -> Bot:
        if spec in self._own_bots:
            return make_bot(spec)
        kind, _, text = spec.lower().partition(":")
        settings = split_settings(text)
        if kind not in BOTS:
            raise unknown("bot", kind, BOTS)
        if settings.get("eval") in ("net", "tuned", "rules"):
            del settings["eval"]
        if kind not in _HARMLESS or not settings.keys() <= {"name", *_HARMLESS[kind]}:
            raise InputError(f"to play {quoted(spec)}, give it to `rexlab serve` as --bot")
        bot = make_bot(Effort(spec).spec())
        if "time" in _HARMLESS[kind]:
            bot.seconds = min(bot.seconds or MOST_SECONDS, MOST_SECONDS)  # type: ignore[attr-defined]
        return bot


def _stored(spec: str) -> str:
    if runs_a_file(spec):
        raise InputError(f"the game {quoted(spec)} runs a Python file: name it to allow that")
    return spec
