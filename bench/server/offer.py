"""What a server offers. Only its command line names files and programs, never a request."""

from __future__ import annotations

import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.analysis.tree import Tree, read_tree
from bench.bots import BOTS, make_bot
from bench.formats.notation import NotationReader
from bench.formats.stored import find_games
from bench.formats.text import COMMENTS, read_lines, require_file
from bench.games import GAMES, make_game, runs_a_file
from bench.players.effort import Effort
from bench.tournament.records import GameRecord
from bench.viewer.selection import MAX_LIMIT, Selection
from search.bots.base import Bot
from search.game.base import Game
from search.inputs.errors import InputError, quoted, unknown
from search.inputs.settings import split_settings

MOST_SECONDS = 10  # of one search
USUAL_LEVEL = "alphabeta:nodes=300"
LEVELS = {
    "random:safe=true": ("Random mover", ""),
    "greedy": ("Beginner", "looks one move ahead"),
    USUAL_LEVEL: ("Casual", ""),
    "alphabeta:nodes=3000": ("Club player", ""),
    "mcts:nodes=20000": ("MCTS", ""),
    "alphabeta:time=1": ("Strongest", "a second a move"),
}
# The settings that a request may give. None of them names a file or takes much memory.
_HARMLESS = {
    "random": {"safe"},
    "greedy": set(),
    "alphabeta": {"nodes", "depth", "time", "without", "pruning", "quiescence"},
    "mcts": {"sims", "nodes", "time", "c", "rollout"},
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
        self.bots = {spec: (make_bot(spec).name, "") for spec in bots} | LEVELS
        self._own_bots = set(bots)
        self.puzzles: list[str] = []
        if puzzles is not None:
            path = require_file(puzzles)
            reader, lines = NotationReader(path), read_lines(path)
            self.puzzles = [
                reader.position(self.first, number, line).position
                for number, line in lines
                if line and not line.startswith(COMMENTS)
            ]
            if not self.puzzles:
                raise InputError(f"{path} holds no puzzle")

    def listing(self) -> dict[str, Any]:
        """For the page. A stored game's `key` tells it from those of another server's run."""
        stored = [
            {
                "label": f"Run game {each.index}: {each.white} – {each.black} · {each.result}",
                "key": f"{each.index}/{zlib.crc32(each.line())}",
            }
            for each in self.records
        ]
        return {
            "games": [{"spec": spec, "title": game.title} for spec, game in self.games.items()],
            "bots": [
                {"spec": spec, "name": name, "about": about}
                for spec, (name, about) in self.bots.items()
            ],
            "bot": USUAL_LEVEL,
            "stored": stored,
            "mode": "puzzle" if self.puzzles else "analyse" if stored or self.tree else "play",
        }

    def name_of(self, bot: str) -> str:
        return (
            self.bots[bot][0]
            if bot in self.bots
            else split_settings(bot.partition(":")[2]).get("name", bot)
        )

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
