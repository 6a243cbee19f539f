"""The engine behind the protocol: a game, a position and a bot. Importing it loads numba."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import Any

from bench.games import make_game
from bench.uci.go import Go
from bench.uci.options import EMPTY, SHUFFLED, VARIANT
from search.alphabeta.bot import DEFAULT_NODES, MAX_NODES, ORDERING, AlphaBeta, Limits
from search.alphabeta.workspace import MAX_DEPTH, TECHNIQUES
from search.bots.base import MAX_SECONDS, Choice, Clock, Line, win_in
from search.bots.engine import share_of
from search.game.state import State
from search.inputs.errors import InputError

# `go mate` does without whatever could hide a mate, as a null move does behind a zugzwang.
_UNSOUND = set(TECHNIQUES) - {"table", *ORDERING}
_BOT_OPTIONS = ("Hash", "Threads", "Evaluation", "Weights", "EvalFile")


class Thinker:
    """Only one thread uses it. A refused option changes nothing, and a refused position leaves
    none to search."""

    def __init__(self, settings: Mapping[str, str], say: Callable[[str], None]) -> None:
        self._settings, self._say = dict(settings), say
        self._game = make_game(settings[VARIANT])
        self._state: State | None = None
        self._refused = False
        self._bot: AlphaBeta | None = None
        self._loaded: set[str] = set()

    def set_option(self, name: str, value: str) -> None:
        if name == VARIANT or (name == SHUFFLED and value != self._settings[name]):
            chosen = {**self._settings, name: value}
            game = make_game(chosen[VARIANT])
            if chosen[SHUFFLED] == "true" and game.spec.split("+")[0] == "chess":
                game = make_game(game.spec.replace("chess", "chess:start=960/518", 1))
            self._game, self._state, self._refused = game, None, False
            # Now, since a client may send no `isready` before it starts the clock.
            with suppress(InputError):  # the game's weights may be the next option
                self.prepare()
        elif name == "Clear Hash" and self._bot:
            self._bot.new_game()
        elif name in _BOT_OPTIONS and value != self._settings[name]:
            self._bot = None
        self._settings[name] = value

    def prepare(self) -> AlphaBeta:
        self._bot = self._bot or self._new_bot()
        return self._prepared(self._bot)

    def _prepared(self, bot: AlphaBeta) -> AlphaBeta:
        game = self._game
        if game.spec not in self._loaded:
            bot.check(game)
            self._say(
                f"info string loading {game.spec}: the first time, this compiles for a minute or "
                "so. Wait for readyok before starting a clock."
            )
        bot.prepare(game)
        self._loaded.add(game.spec)
        return bot

    def _new_bot(self, without: Collection[str] = ()) -> AlphaBeta:
        size, threads, source, *files = (self._settings[name] for name in _BOT_OPTIONS)
        weights, net = (None if file in ("", EMPTY) else file for file in files)
        # `net` is the default, so it must also serve a game that has no network.
        chosen: dict[str, Any] = {
            "eval": None if source == "net" else source,
            "weights": weights,
            "net": net,
        }
        return AlphaBeta(hash=int(size), threads=int(threads), without=without, **chosen)

    def new_game(self) -> None:
        self._state, self._refused = None, False
        if self._bot:
            self._bot.new_game()

    def refuse_position(self) -> None:
        self._refused = True

    def set_position(self, text: str) -> None:
        self.refuse_position()  # until all of it has been read
        words = text.split()
        lower = [word.lower() for word in words]
        end = lower.index("moves") if "moves" in lower else len(words)
        if lower[:end] == ["startpos"]:
            state = self._game.start()
        elif lower[:1] == ["fen"]:
            position, warnings = self._game.mend(" ".join(words[1:end]))
            state = self._game.parse(position)
            for warning in warnings:
                self._say(f"info string {warning}")
        else:
            raise InputError("expected position startpos or position fen POSITION, then moves")
        for move in words[end + 1 :]:  # in UCI, claiming a draw is the GUI's job
            state = state.play_on().play(move)
        self._state, self._refused = state.play_on(), False

    def think(self, go: Go) -> str | None:
        """Search, and return what follows `bestmove`, if there is a move."""
        if self._refused:
            raise InputError("there is no position to search: the last one was refused")
        bot = self._prepared(self._new_bot(_UNSOUND)) if "mate" in go.numbers else self.prepare()
        state = self._state or self._game.start()
        if outcome := state.outcome:
            self._say(f"info string the game is over, {outcome}")
            if outcome.winner != state.side:
                self._say(f"info depth 0 score {'cp' if outcome.winner is None else 'mate'} 0")
            return None
        limits, started = self._limits(go, state), perf_counter()

        count = int(self._settings["MultiPV"])

        def report(choice: Choice, lines: Sequence[Line] = ()) -> None:
            lines = lines or [Line.of(bot.line(state, choice.move), choice.score)]
            for rank, line in enumerate(lines, 1):
                self._say(_info(choice, line, rank * (count > 1), perf_counter() - started))
            if 0 < (win_in(choice.score) or 0) <= 2 * go.numbers.get("mate", 0):
                bot.stop()

        bot.stop(False)
        go.begin(bot.stop, limits.seconds[0] if limits.seconds else None)
        try:
            limits = replace(limits, seconds=None) if go.pondering else limits
            if count > 1:
                line = bot.search_lines(state, limits, count, report)[1][0].pv
            else:
                line = bot.line(state, bot.search(state, limits, report).move)
        finally:
            go.end()
        ponders = self._settings["Ponder"] == "true" and len(line) > 1
        return f"{line[0]} ponder {line[1]}" if ponders else line[0]

    def _limits(self, go: Go, state: State) -> Limits:
        moves = []
        for move in go.moves:
            try:
                moves.append(state.spell(move))
            except InputError as error:
                self._say(f"info string searchmoves: {error}")
        if go.infinite:
            return Limits(moves=moves)
        numbers, seconds = go.numbers, self._seconds(go, state.side)
        depth = min(numbers.get("depth", MAX_DEPTH), MAX_DEPTH)
        if "mate" in numbers:
            depth = min(depth, 2 * numbers["mate"])
        # A command whose limits were all unusable still gets its move.
        limited = seconds or go.pondering or numbers.keys() & {"depth", "mate"}
        nodes = min(numbers.get("nodes", MAX_NODES if limited else DEFAULT_NODES), MAX_NODES)
        return Limits(max(depth, 1), max(nodes, 1), seconds, moves)

    def _seconds(self, go: Go, side: int) -> tuple[float, float] | None:
        """What the move should take from now, and the most that it may."""

        def given(key: str) -> float:
            return min(go.numbers.get(key, 0) / 1000, MAX_SECONDS)

        spent = 0 if go.pondering else perf_counter() - go.received
        overhead = int(self._settings["Move Overhead"]) / 1000
        colour, allowances = "wb"[side], []
        if f"{colour}time" in go.numbers:
            left = given(f"{colour}time") - spent - overhead
            clock = Clock(max(left, 0), given(f"{colour}inc"), go.numbers.get("movestogo"))
            allowances.append(share_of(clock))
        if "movetime" in go.numbers:
            fixed = max(given("movetime") - overhead, 0)
            allowances.append((fixed, fixed))
        if not allowances:
            return None
        return min(share for share, _ in allowances), min(most for _, most in allowances)


def _info(choice: Choice, line: Line, rank: int, seconds: float) -> str:
    score, nodes = f"cp {line.score}", choice.nodes or 0
    if plies := line.win_in:
        score = f"mate {(plies + 1) // 2 if plies > 0 else plies // 2}"
    speed = f"nodes {nodes} nps {nodes / max(seconds, 1e-6):.0f} time {seconds * 1000:.0f}"
    place = f" multipv {rank}" * bool(rank)
    return f"info depth {choice.depth}{place} score {score} {speed} pv {' '.join(line.pv)}"
