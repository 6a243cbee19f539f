"""One `go` command: what it asks for, and the signals that end it."""

import re
from collections.abc import Callable
from threading import Event, Lock, Timer
from time import perf_counter

from search.inputs.errors import quoted

NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
KEYWORDS = (*NUMBERS, "searchmoves", "ponder", "infinite")
_WHOLE = re.compile(r"[-+]?\d{1,30}(?=(\.\d*)?$)", re.ASCII)


class Go:
    """The reader of commands makes and ends it, and the engine's thread carries it out."""

    def __init__(self, text: str) -> None:
        self.received = perf_counter()
        self.numbers: dict[str, int] = {}
        self.moves: list[str] = []
        self.faults: list[str] = []
        flags = self._read(text.split())
        self.infinite = "infinite" in flags or not (self.numbers or self.faults or flags)
        self.pondering = "ponder" in flags
        self.may_answer = Event()
        """Under `infinite` and `ponder` the move is held back, even if the search has ended."""
        if not (self.infinite or self.pondering):
            self.may_answer.set()
        self._lock, self._stopped = Lock(), False
        self._halt: Callable[[], None] | None = None
        self._share: float | None = None
        self._timer: Timer | None = None

    def _read(self, words: list[str]) -> set[str]:
        flags, key = set(), ""
        for word in [*words, "searchmoves"]:  # the last keyword closes what came before it
            if word.lower() in KEYWORDS:
                if key in NUMBERS:
                    self.faults.append(f"{key} needs a whole number")
                key = word.lower()
                flags |= {key} & {"ponder", "infinite"}
            elif key == "searchmoves":
                self.moves.append(word)
            elif key in NUMBERS and (number := _WHOLE.match(word)):
                self.numbers[key], key = max(int(number[0]), 0), ""
            else:
                self.faults.append(f"go ignores {quoted(word)}")
                key = ""
        return flags

    def begin(self, halt: Callable[[], None], share: float | None) -> None:
        """`halt` ends the search. After `ponderhit` it gets `share` seconds more."""
        with self._lock:
            self._halt, self._share = halt, share
            self._apply()

    def end(self) -> None:
        """After this, no late signal reaches the next search."""
        with self._lock:
            self._halt = None
            if self._timer:
                self._timer.cancel()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._apply()
        self.may_answer.set()

    def ponderhit(self) -> None:
        if self.pondering and not self.infinite:
            with self._lock:
                self.may_answer.set()
                self._apply()

    def _apply(self) -> None:
        if self._halt is None:
            return
        hit = self.pondering and self.may_answer.is_set()
        if self._stopped:
            self._halt()
        elif hit and self._share is not None and self._timer is None:
            self._timer = Timer(self._share, self.stop)
            self._timer.start()
