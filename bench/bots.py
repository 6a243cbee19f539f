"""Every kind of bot by name."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from bench.games import make_game, names_a_game
from bench.players.kept import is_kept, kept_path
from search.inputs.errors import unknown
from search.inputs.settings import split_settings
from search.storage import reads

if TYPE_CHECKING:
    from search.bots.base import Bot
    from search.evaluation.network import Network

# Each class offers `from_settings(settings)`, which compiles and starts nothing.
BOTS = {
    "random": "search.bots.baselines:RandomBot",
    "greedy": "search.bots.baselines:GreedyBot",
    "alphabeta": "search.alphabeta.bot:AlphaBeta",
    "mcts": "search.mcts.bot:Mcts",
    "network": "bench.players.network:NetworkBot",
    "asif": "bench.players.asif:AsIf",
    "handicap": "bench.players.handicap:Handicap",
    "uci": "bench.players.uci:UciBot",
    "python": "bench.players.python:PythonBot",
}


def make_bot(spec: str) -> Bot:
    """The bot for a kind, then settings after `:`. Its name is `name=`, or else the spec."""
    kind, _, text = spec.partition(":")
    kind = kind.strip().lower()
    if kind not in BOTS:
        raise unknown("bot", kind, BOTS)
    if ".py" in text.lower():
        reads.watch()
    settings = split_settings(text)
    name = settings.pop("name", spec.strip())
    module, _, attribute = BOTS[kind].partition(":")
    maker = getattr(import_module(module), attribute)
    # `eval` and `net` may name a game, whose shipped evaluation is then used.
    borrowed = {
        key.lower(): settings.pop(key)
        for key, value in list(settings.items())
        if key.lower() in ("eval", "net") and hasattr(maker, "borrow_weights")
        if names_a_game(value) or (key.lower() == "net" and is_kept(value))
    }
    bot = maker.from_settings(settings)
    if "eval" in borrowed:
        bot.borrow_weights(make_game(borrowed["eval"]))
    if "net" in borrowed:
        bot.borrow_network(_network(borrowed["net"]))
    bot.name = name
    return bot


def _network(name: str) -> Network:
    from search.evaluation.network import read_network, shipped_network

    return read_network(kept_path(name)) if is_kept(name) else shipped_network(make_game(name))
