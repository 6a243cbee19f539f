"""The conversation. One thread reads commands and never waits, and another carries them out."""

from __future__ import annotations

import os
import re
import select
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import starmap
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import IO, TYPE_CHECKING

from bench.games import CONTROL, GAMES, make_game
from bench.jobs.versions import release
from bench.uci.go import Go
from bench.uci.options import VARIANT, offered, option_lines, read_setting
from search.inputs.errors import InputError, quoted

if TYPE_CHECKING:
    from bench.uci.thinker import Thinker

NO_MOVE = "(none)"  # 0000 would be a legal move where a side may pass
MAX_LINE_BYTES = 1 << 20
QUIT_SECONDS = 5  # for the answers that are still owed, unless they wait for the compiler
# As the protocol asks, unknown words before a command are skipped.
_COMMAND = re.compile(
    r"(?<!\S)(uci|isready|ucinewgame|setoption|position|go|stop|ponderhit|quit|debug|register)"
    r"(?!\S)",
    re.IGNORECASE | re.ASCII,
)


def serve(game: str = CONTROL) -> None:
    """Speak UCI on standard input and output, until `quit` or the end of the input."""
    session = Session(game if game in GAMES else make_game(game).spec, sys.stdout.fileno())
    try:
        if all(starmap(session.hear, _lines(sys.stdin.buffer))):
            session.finish()
    finally:
        session.stop()
    session.idle().wait(QUIT_SECONDS)


class Session:
    def __init__(self, game: str, output: int) -> None:
        self._game, self._options, self._output = game, offered(game), output
        self._searches: list[Go] = []  # those that still owe a move
        self._writing = Lock()
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        Thread(target=self._work, daemon=True).start()

    def hear(self, line: str, whole: bool = True) -> bool:
        """Act on a line, or refuse one that was too long to read whole. Says whether to go on."""
        found = _COMMAND.search(line)
        if not whole:
            self._tell(f"a line of over {MAX_LINE_BYTES:,} bytes is refused")
            if found and found[1].lower() == "position":
                self._jobs.put(lambda: self._thinker.refuse_position())
            return True
        if not found:
            if line.strip():
                self._tell(f"unknown command {quoted(line.strip())}")
            return True
        text = line[found.end() :]
        match found[1].lower():
            case "uci":
                identity = [f"id name rexlab {release()['rexlab']}", "id author the rexlab project"]
                self._say("\n".join([*identity, *option_lines(self._game), "uciok"]))
            case "isready" if self._searches:
                self._say("readyok")
            case "isready":
                self._jobs.put(lambda: self._thinker.prepare())
                self._jobs.put(lambda: self._say("readyok"))
            case "ucinewgame":
                self._jobs.put(lambda: self._thinker.new_game())
            case "setoption":
                self._jobs.put(lambda: self._thinker.set_option(*read_setting(text, self._options)))
            case "position":
                self._jobs.put(lambda: self._thinker.set_position(text))
            case "go":
                self._searches.append(go := Go(text))
                self._jobs.put(lambda: self._search(go))
            case "stop":
                self.stop()
            case "ponderhit":
                for search in self._searches.copy():
                    search.ponderhit()
            case "quit":
                return False
        return True

    def stop(self) -> None:
        for search in self._searches.copy():
            search.stop()

    def idle(self) -> Event:
        """An event that is set when all that was heard so far is done."""
        done = Event()
        self._jobs.put(done.set)
        return done

    def finish(self) -> None:
        """At the end of the input, complete the searches that have limits, while anyone listens."""
        for search in self._searches.copy():
            if not search.may_answer.is_set():
                search.stop()
        done, hangup = self.idle(), select.poll()
        hangup.register(self._output, 0)
        while not (done.wait(0.1) or hangup.poll(0)):
            pass

    @cached_property
    def _thinker(self) -> Thinker:
        from bench.uci.thinker import Thinker

        defaults = {option.name: option.default for option in self._options.values()}
        return Thinker({**defaults, VARIANT: self._game}, self._say)

    def _work(self) -> None:
        while True:
            self._attempt(self._jobs.get())

    def _attempt(self, job: Callable[[], object]) -> object:
        try:
            return job()
        except InputError as error:
            self._tell(str(error))
        except Exception as error:  # a GUI would wait for ever on a dead thread
            self._tell(f"{type(error).__name__}: {error}")
        return None

    def _search(self, go: Go) -> None:
        if go.faults:
            self._tell(go.faults[0])
        answer = self._attempt(lambda: self._thinker.think(go))
        go.may_answer.wait()
        self._searches.remove(go)
        self._say(f"bestmove {answer or NO_MOVE}")

    def _tell(self, message: str) -> None:
        self._say(f"info string {' '.join(message.split())}")

    def _say(self, text: str) -> None:
        data = f"{text}\n".encode(errors="replace")
        try:
            with self._writing:
                while data:
                    data = data[os.write(self._output, data) :]
        except OSError:
            self.stop()  # nobody is listening


def _lines(stream: IO[bytes]) -> Iterator[tuple[str, bool]]:
    """Each line as far as the limit, and whether that is all of it."""
    while line := stream.readline(MAX_LINE_BYTES):
        rest = line
        while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE_BYTES)
        yield line.decode("utf-8-sig", errors="replace"), rest is line
