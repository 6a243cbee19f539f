"""An outside engine as a bot.

python-chess's client keeps a chess board, so it cannot carry the other games' notation.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from bench.formats.text import require_file
from bench.formats.variants import (
    VARIANTS,
    is_shuffled,
    without_names,
    without_shuffle,
    without_start,
)
from bench.games import CONTROL
from bench.peers import find_program
from bench.players.engine import Engine
from bench.players.outside import (
    CRASH,
    DEFAULT_TIMEOUT,
    READERS,
    START_SECONDS,
    BotFault,
    OutsideBot,
    legal_move,
)
from bench.players.uci_rules import compare_moves, position_command
from bench.players.uci_text import Option, Report
from search.bots.base import MAX_SECONDS, Choice, Clock, TimeControl, require_turn
from search.inputs.errors import InputError, quoted, unknown, within
from search.inputs.settings import integer, number, read_settings

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

DEFAULT_MOVE_SECONDS = 0.1
OPTION_PREFIX = "option."
VARIANT, SHUFFLED, PATH = "uci_variant", "uci_chess960", "variantpath"
SLOWING = 10  # the next depth may take this many times as long as all before it
PERFT_SECONDS = 5.0  # an engine that is ready and says nothing for so long has no perft
_PERFT_LINE = re.compile(r"^(\S+): 1$")
_DECIDING_FILE = re.compile("eval|net|nnue|weight|book", re.IGNORECASE)  # in an option's name
_COMPARED: set[tuple[object, ...]] = set()
_READERS = {"cmd": str, "nodes": integer, "depth": integer, "time": number, **READERS}


class UciBot(OutsideBot):
    """Positions and moves travel in the game's own notation, chosen by `UCI_Variant`."""

    def __init__(
        self,
        command: Sequence[str],
        options: Mapping[str, str],
        nodes: int | None = None,
        depth: int | None = None,
        time: float | None = None,
        tc: TimeControl | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__(tc, DEFAULT_TIMEOUT if timeout is None else timeout)
        self._silent_start = START_SECONDS if timeout is None else timeout
        self.command, self.options, self.seconds = list(command), dict(options), time
        self.identity = ""
        """What the engine calls itself, once it has been started."""
        self._counts = (nodes, depth) if (time, timeout) == (None, None) else (None, None)
        self._limits, self._deadline = "", 0.0
        if nodes is not None:
            within("nodes", nodes, 1, 10**15)
            self._limits += f" nodes {nodes}"
        if depth is not None:
            within("depth", depth, 1, 250)
            self._limits += f" depth {depth}"
        if time is not None:
            within("time", time, 0.001, MAX_SECONDS)
            self._limits += f" movetime {round(time * 1000)}"
        self._engine: Engine | None = None
        self._game: Game | None = None
        self._line: tuple[State, list[str], State] | None = None
        self._report = Report()
        self._added: list[str] = []
        """The variants that `VariantPath` gave the engine."""
        self._perft_seconds = PERFT_SECONDS

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> UciBot:
        own, options = {}, {}
        for key, value in settings.items():
            if not value.isprintable():
                raise InputError(f"uci setting {quoted(key)} has a control character")
            if key.lower().startswith(OPTION_PREFIX):
                options[key[len(OPTION_PREFIX) :].strip()] = value
            else:
                own[key] = value
        values = read_settings("uci", own, _READERS)
        if "cmd" not in values:
            raise InputError("the uci bot needs a program, such as uci:cmd=stockfish,nodes=1000")
        return cls(_command(values.pop("cmd")), options, **values)

    def prepare(self, game: Game) -> None:
        if self._engine and game == self._game:
            return
        self.close()
        try:
            self._start(game)
            key = (*self.command, game.spec, *self._rule_options().items())
            # Every engine plays chess, unless it is told to play something else.
            if key not in _COMPARED and (game.spec != CONTROL or self._rule_options()):
                if not compare_moves(game, self._listed_moves):
                    self.close()  # it did not understand, and may be searching
                    self._start(game)
                _COMPARED.add(key)
        except (OSError, InputError) as error:
            self.close()
            raise InputError(f"bot {quoted(self.name)} cannot start: {error}") from None

    def new_game(self, seed: int = 0) -> None:
        self._line = None
        if self._engine:
            self._await(["ucinewgame", "isready"], ("readyok",), self.timeout)

    def follow(self, start: State, moves: list[str], state: State) -> None:
        self._line = start, moves, state

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        start, moves = self._history(state)
        position = position_command(start, moves)
        patience = self.patience(clock) + (0 if clock else self.seconds or 0)
        report = self._report = Report()
        began = monotonic()
        with self._exchange(f"{position}\n{self._go(clock, state.side)}", patience, clock) as lines:
            while not (line := next(lines)).startswith("bestmove"):
                if line.startswith("info"):
                    searched = report.nodes or 0
                    report.read(line)
                    if not clock and searched < (report.nodes or 0) and self._may_go_on(report):
                        self._deadline = monotonic() + patience + SLOWING * (monotonic() - began)
        move = legal_move(state, [*line.split(), ""][1])
        self._line = start, [*moves, move], state.play(move)
        return Choice(move, report.score, report.depth, report.nodes)

    def line(self, state: State, best: str) -> tuple[str, ...]:
        moves = []
        with suppress(InputError):
            for move in self._report.pv.split():
                moves.append(state.spell(move))
                state = state.play(move)
        return tuple(moves) if moves[:1] == [best] else (best,)

    def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.quit()

    def files(self) -> dict[str, Path]:
        program, *arguments = self.command
        named = [*arguments, *self._variant_files()]
        named += [value for name, value in self.options.items() if _DECIDING_FILE.search(name)]
        # An interpreter is not what plays.
        named += [] if any(word.endswith(".py") for word in arguments) else [program]
        return {text: Path(text) for text in named if os.path.isfile(text)}

    def _may_go_on(self, report: Report) -> bool:
        """Whether it is on its way to a limit of nodes or depth, however long that takes."""
        reached = zip((report.nodes, report.depth), self._counts, strict=True)
        short = [(count or 0) <= limit for count, limit in reached if limit]
        return bool(short) and all(short)

    def _start(self, game: Game) -> None:
        self._engine, self._game = Engine(self.command), game
        offered = self._greet()
        if files := self._variant_files():
            offered = self._load_variants(files, offered)
        self._await_start(self._setup(game, offered))

    def _rule_options(self) -> dict[str, str]:
        options = {name.lower(): value for name, value in self.options.items()}
        return {name: options[name] for name in (VARIANT, SHUFFLED, PATH) if name in options}

    def _variant_files(self) -> list[str]:
        return list(filter(None, self._rule_options().get(PATH, "").split(os.pathsep)))

    def _load_variants(self, files: list[str], offered: dict[str, Option]) -> dict[str, Option]:
        """The engine's options once it has read the files, which add to its variants."""
        if PATH not in offered:
            raise InputError("the engine has no option VariantPath")
        paths = os.pathsep.join(str(require_file(file)) for file in files)
        self._await([offered[PATH].command(paths), "isready"], ("readyok",), self.timeout)
        before, offered = offered.get(VARIANT), self._greet()
        if before and VARIANT in offered:
            self._added = [name for name in offered[VARIANT].choices if name not in before.choices]
        return offered

    def _listed_moves(self, position: str) -> list[str] | None:
        """None from an engine without perft. The depth ends its search, if it begins one."""
        moves = []
        try:
            with self._exchange(f"{position}\ngo perft 1 depth 1", self._perft_seconds) as lines:
                while not (line := next(lines)).startswith(("Nodes searched", "bestmove")):
                    moves += _PERFT_LINE.findall(line)
        except BotFault:
            if self._perft_seconds == PERFT_SECONDS:
                return None
            raise
        self._perft_seconds = self.timeout + PERFT_SECONDS
        return None if line.startswith("bestmove") else moves

    def _history(self, state: State) -> tuple[State, list[str]]:
        """The moves that led here, if they are known: an engine needs them to see repetitions."""
        if self._line:
            start, moves, last = self._line
            if last is state or last == state:
                return start, moves
            for move in last.moves:
                if last.play(move) == state:
                    return start, [*moves, move]
        return state, []

    def _go(self, clock: Clock | None, side: int) -> str:
        if clock is None and self.time_control:
            clock = self.time_control.start()
        if clock is None:
            return "go" + (self._limits or f" movetime {round(DEFAULT_MOVE_SECONDS * 1000)}")
        clocks = [clock, self.opponent_clock or clock][:: -1 if side else 1]
        wtime, btime = (max(1, int(each.remaining * 1000)) for each in clocks)
        winc, binc = (round(each.increment * 1000) for each in clocks)
        to_go = f" movestogo {clock.moves_to_go}" if clock.moves_to_go else ""
        return f"go wtime {wtime} btime {btime} winc {winc} binc {binc}{to_go}{self._limits}"

    def _greet(self) -> dict[str, Option]:
        offered = {}
        with self._exchange("uci", self.timeout) as lines:
            while (line := next(lines)) != "uciok":
                if line.startswith("id name "):
                    self.identity = line.removeprefix("id name ")
                elif option := Option.parse(line):
                    offered[option.name.lower()] = option
        return offered

    def _setup(self, game: Game, offered: dict[str, Option]) -> list[str]:
        spec, given = without_names(game.spec), self._rule_options()
        commands = [] if VARIANT in given else self._variant(spec, offered.get(VARIANT), game.title)
        if is_shuffled(spec) and SHUFFLED not in given:
            if SHUFFLED in offered:
                commands.append(offered[SHUFFLED].command("true"))
            elif VARIANT not in given:
                raise InputError(f"the engine has no option UCI_Chess960, which {spec} needs")
        for name, value in self.options.items():
            if name.lower() not in offered:
                raise unknown("engine option", name, (option.name for option in offered.values()))
            commands += [] if name.lower() == PATH else [offered[name.lower()].command(value)]
        return commands

    def _variant(self, spec: str, option: Option | None, title: str) -> list[str]:
        # Our own engine lists the plain games, and takes their options and mutators too.
        ours = self.identity.lower().startswith("rexlab")
        spec = (without_shuffle(spec) or spec) if ours else without_start(spec)
        usual = next((variant.uci for variant in VARIANTS if variant.spec == spec), None)
        if len(self._added) == 1 or title in self._added:  # a section of the engine's file
            spec = title if title in self._added else self._added[0]
        if spec == (option.default if option else CONTROL):
            return []
        if option and (ours or not option.choices or spec in option.choices):
            return [f"setoption name {option.name} value {spec}"]
        if option and usual in option.choices:
            return [f"setoption name {option.name} value {usual}"]
        way_out = ": give its own name for the game as option.UCI_Variant=" if option else ""
        raise InputError(f"the engine does not offer {spec} as a UCI_Variant{way_out}")

    def _await_start(self, commands: list[str]) -> None:
        """An engine that says that it is loading gets longer than a silent one."""
        line = self._await([*commands, "isready"], ("readyok", "info"), self._silent_start)
        if line.startswith("info"):
            self._await([], ("readyok",), max(self.timeout, START_SECONDS))

    def _await(self, commands: list[str], replies: tuple[str, ...], seconds: float) -> str:
        with self._exchange("\n".join(commands), seconds) as lines:
            return next(line for line in lines if line.startswith(replies))

    @contextmanager
    def _exchange(
        self, text: str, seconds: float, clock: Clock | None = None
    ) -> Iterator[Iterator[str]]:
        """Send text and yield the replies. An engine that fails meanwhile is ended."""
        engine, self._deadline = self._engine, monotonic() + seconds
        assert engine
        self._engine = None
        try:
            if text:
                engine.send(text, self._deadline)
            yield iter(lambda: engine.receive(self._deadline), None)
            self._engine = engine
        except TimeoutError:
            raise self.silence(seconds, clock) from None
        except EOFError:
            raise BotFault(CRASH, f"the engine {engine.child.end()}") from None
        finally:
            if not self._engine:
                engine.child.kill()


def _command(text: str) -> list[str]:
    """A program, whose path may hold spaces, or a program with arguments. No shell sees it."""
    try:
        words = [text] if find_program(text) else shlex.split(text)
    except ValueError as error:
        raise InputError(f"uci setting cmd={quoted(text)}: {str(error).lower()}") from None
    program = find_program(words[0]) or find_program(f"./{words[0]}")
    if program is None:
        raise InputError(
            f"cannot find a program {quoted(words[0], 200)} to run: install it, or give its path"
        )
    return [program, *words[1:]]
