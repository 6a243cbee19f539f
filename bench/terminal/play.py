"""Setting up a person's game, and keeping it however it ends."""

from __future__ import annotations

import os
import random
import shlex
from contextlib import suppress
from pathlib import Path
from typing import IO

from bench.bots import make_bot
from bench.formats.output import Output, is_network
from bench.formats.pgn_export import pgn
from bench.formats.text import encoding_of
from bench.games import make_game
from bench.terminal.human_game import HumanGame
from bench.terminal.screen import Screen
from bench.tournament.records import GameRecord
from bench.viewer.pgn import UNFINISHED
from search.display.presenter import presenter_of
from search.inputs.errors import InputError, unknown

ADVISER = "alphabeta:nodes=200000"
SIDES = ("white", "black")
PERSON = "You"


def play(
    game: str,
    bot: str,
    *,
    side: str = "white",
    position: str | None = None,
    moves: str = "",
    draft: bool = True,
    adviser: str = ADVISER,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    output: IO[str] | None = None,
) -> GameRecord | None:
    """Play a bot on standard input, and return the game, or None if it never began.

    The result of an unfinished game is "*". `out` is a PGN file to add the game to, and `output`
    replaces standard output. Without a seed, each game is dealt and played anew.
    """
    seed = random.randrange(1_000_000) if seed is None else seed
    rules, bots = make_game(game), (make_bot(bot), make_bot(adviser))
    for player in bots:
        player.check(rules)
    if side.lower() not in (*SIDES, "random"):
        raise unknown("side", side, (*SIDES, "random"))
    colour = (
        SIDES.index(side.lower()) if side.lower() in SIDES else random.Random(seed).randrange(2)
    )
    path = None if out is None else _games_file(out).path
    screen = Screen(output)
    if position is not None:
        start = rules.parse(position)
    elif moves or not draft:
        start = rules.start(seed)
    else:
        try:
            start = presenter_of(rules).deal(screen, colour, seed)
        except EOFError:
            screen.say("")
            return None
    if outcome := start.play_all(moves).outcome:
        raise InputError(f"there is nothing to play: the game is over, {outcome}")
    human_game = HumanGame(screen, start, colour, *bots, seed)
    for move in moves.split():
        human_game.push(move)
    try:
        with suppress(EOFError):
            human_game.run()
    finally:
        record = _record(human_game)
        if record.result == UNFINISHED:
            words = ["rexlab", "play", game, bot, "--side", SIDES[colour], "--seed", str(seed)]
            words += ["--position", record.start]
            words += ["--moves", " ".join(record.moves)] * bool(record.moves)
            words += ["--adviser", adviser] * (adviser != ADVISER)
            words += ["--out", str(path)] * bool(path)
            screen.say_unbroken(f"\nTo resume:\n{shlex.join(words)}")
        if path and record.moves:
            _append(path, pgn(record))
            screen.say(f"The game is in {path}.")
    return record


def _record(human_game: HumanGame) -> GameRecord:
    outcome, start = human_game.state.outcome, human_game.start
    white, black = (PERSON, human_game.bot.name)[:: -1 if human_game.side else 1]
    return GameRecord(
        *(0, 0, start.game.spec, white, black, start.position, human_game.moves),
        result=outcome.result if outcome else UNFINISHED,
        reason=outcome.reason if outcome else "unfinished",
        scores=[turn.score for turn in human_game.turns],
    )


def _games_file(name: str | os.PathLike[str]) -> Output:
    """The new file begins with all that the earlier text held, so that needs no copy."""
    return Output(
        name, ".pgn", replaces=lambda path: not is_network(path) and bool(encoding_of(path))
    )


def _append(path: Path, game: str) -> None:
    encoding, earlier = (encoding_of(path), path.read_bytes()) if path.exists() else ("utf-8", b"")
    text = earlier.decode(encoding, "surrogateescape").rstrip()
    text += "\n\n" * bool(text) + game.encode(encoding, "replace").decode(encoding)
    _games_file(path).write(text.encode(encoding, "surrogateescape"))
