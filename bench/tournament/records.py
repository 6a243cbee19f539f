"""games.jsonl: one finished game a line, only ever added to."""

from __future__ import annotations

import codecs
import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from time import monotonic
from typing import IO, NamedTuple, Self

from bench.formats.text import line_error, require_file
from bench.jobs.folder import read_run
from bench.stats.tally import HALF_POINTS, Scored, fingerprint
from bench.tournament.settings import MAX_GAMES
from search.inputs.errors import InputError, quoted
from search.storage.atomic import atomic_file
from search.storage.checked import Damaged, parse_json

log = logging.getLogger("rexlab")

GAMES_FILE = "games.jsonl"
TORN_FILE = "torn-lines.txt"
SYNC_SECONDS = 5.0
MAX_LINE_BYTES = 32 << 20  # a game of the most plies that a run allows takes under 6 MB
NORMAL, ADJUDICATION, FORFEIT = "normal", "adjudication", "forfeit"
_LINE_START = b'{"index":'


@dataclass(frozen=True)
class Mistake:
    """`loss` is the expected score that a move gave away. The better `line` begins with `best`."""

    ply: int
    move: str
    best: str
    loss: float
    line: tuple[str, ...]

    @property
    def sign(self) -> str:
        return "??" if self.loss >= 0.2 else "?" if self.loss >= 0.1 else "?!"


@dataclass(frozen=True)
class GameRecord:
    """`scores`, `depths`, `nodes` and `seconds` run beside `moves`, with None in the opening."""

    index: int
    pair: int
    game: str
    white: str
    black: str
    start: str
    moves: list[str]
    result: str
    reason: str
    termination: str = NORMAL
    detail: str | None = None
    opening_plies: int = 0
    duration: float = 0.0
    scores: list[int | None] | None = None
    depths: list[int | None] | None = None
    nodes: list[int | None] | None = None
    seconds: list[float | None] | None = None
    mistakes: list[Mistake] | None = None
    """Only an annotated game has this."""

    def line(self) -> bytes:
        fields = {key: v for key, v in vars(self).items() if v is not None or key != "mistakes"}
        text = json.dumps(fields, separators=(",", ":"), check_circular=False, default=vars)
        return text.encode() + b"\n"

    def scored(self) -> Scored:
        if self.result not in HALF_POINTS or self.white == self.black:
            raise InputError(f"game {self.index} cannot be rated: it needs a result and two names")
        mark = fingerprint(self.white, self.black, self.start, self.moves)
        forfeit = self.reason if self.termination == FORFEIT else None
        return Scored(self.white, self.black, self.result, mark, forfeit)

    @classmethod
    def parse(cls, line: bytes) -> GameRecord:
        """Raises ValueError with the cause. Fields that a later version added are passed over."""
        try:
            record = parse_json(line, cls, "a game")
        except Damaged as error:
            raise ValueError(error.cause) from None
        # Annotated games come from PGN too, where a game may be unfinished or its players unnamed.
        annotated = record.mistakes is not None
        if record.result not in HALF_POINTS and not (annotated and record.result == "*"):
            choices = ", ".join(HALF_POINTS)
            raise ValueError(f"`result` must be one of {choices}, not {quoted(record.result)}")
        if not 0 <= record.index < MAX_GAMES:
            raise ValueError(f"`index` must be from 0 to {MAX_GAMES - 1:,}")
        if record.opening_plies < 0:
            raise ValueError("`opening_plies` cannot be negative")
        if record.white == record.black and not annotated:
            raise ValueError("`white` and `black` are the same bot")
        return record


def games_file(run: str | os.PathLike[str]) -> Path:
    """The games of a run, given as its folder or as the file itself."""
    path = Path(os.path.expanduser(run))
    path = require_file(path / GAMES_FILE if os.path.isdir(path) else path)
    read_run(path.parent)  # refuses a later format
    return path


def read_games(run: str | os.PathLike[str], in_order: bool = False) -> Iterator[GameRecord]:
    """Stream a run's games as they finished, or by index. The run may be going on."""
    path = games_file(run)
    with _open_lines(path) as file:
        games = ((start, record) for start, record in _scan(path, file) if record)
        if not in_order:
            yield from (record for _, record in games)
            return
        for _, start in sorted((record.index, start) for start, record in games):
            file.seek(start)
            yield GameRecord.parse(_content(file.readline()))


class _Line(NamedTuple):
    """`start` is an offset in bytes. A torn line has no record."""

    start: int
    record: GameRecord | None


def _open_lines(path: Path) -> IO[str]:
    """Lines that end in LF, CRLF or CR, with one character for each byte of the file."""
    return path.open(encoding="latin-1", newline="")


def _content(line: str) -> bytes:
    # Files that were joined have a BOM in the middle, and DOS ends one with Ctrl-Z.
    return line.encode("latin-1").removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a")


def _scan(path: Path, file: IO[str]) -> Iterator[_Line]:
    seen, end = bytearray(), 0
    lines = iter(partial(file.readline, MAX_LINE_BYTES), "")
    for number, line in enumerate(lines, 1):
        start, end, content = end, end + len(line), _content(line)
        if not content:
            continue
        if way_out := _other_format(content):
            raise line_error(path, number, way_out)
        if len(line) == MAX_LINE_BYTES:
            raise line_error(path, number, f"a game may take at most {MAX_LINE_BYTES >> 20} MB")
        try:
            record = GameRecord.parse(content)
        except ValueError as error:
            # A line without its end is the last, even if a run has added to the file since.
            ended = line.endswith(("\n", "\r"))
            if not _is_torn(content, ended) or (ended and any(map(_content, lines))):
                cause = f"not a stored game: {error}. Correct the line, or remove it."
                raise line_error(path, number, cause) from None
            log.warning("%s, line %d is torn, and is left out.", path, number)
            yield _Line(start, None)
            return
        seen.extend(bytes(max(0, record.index + 1 - len(seen))))
        if seen[record.index]:
            raise line_error(path, number, f"game {record.index} is here twice: remove one")
        seen[record.index] = 1
        yield _Line(start, record)


def _other_format(content: bytes) -> str | None:
    """The way out, for a file that another program saved in a format of its own."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "this is UTF-16: save the file as UTF-8"
    if content.startswith(b"["):
        return "this is a JSON array: put each game on a line of its own, as jq -c '.[]' does"
    return None


def _is_torn(content: bytes, ended: bool) -> bool:
    """Whether a crash can have left this: part of one game's line, or blocks of zeros."""
    if ended and content.endswith(b"}") and b"\0" not in content:
        return False  # a whole line, with a slip of the hand in it
    try:
        json.JSONDecoder().raw_decode(content.decode("latin-1"))
    except (ValueError, RecursionError):
        begins_as_a_game = _LINE_START.startswith(content.rstrip(b"\0")[: len(_LINE_START)])
        return content.count(_LINE_START) <= 1 and (begins_as_a_game or content[:2] == b"\0\0")
    return content.endswith(b"\0")


class GameLog:
    """The writer, for whoever holds the folder's lock. Read `recover` through, then append."""

    _size: int
    _modified: int
    """With `_hash`, these describe the file as we left it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / GAMES_FILE
        self._open()
        self._synced = monotonic()

    def recover(self) -> Iterator[GameRecord]:
        """The games that are there. A torn last line is moved to a file of its own."""
        with _open_lines(self.path) as file:
            for start, record in _scan(self.path, file):
                if record:
                    yield record
                else:
                    self._move_torn_line(start)
        if self._size and os.pread(self._file.fileno(), 1, self._size - 1) != b"\n":
            self.append(b"\n")

    def append(self, lines: bytes) -> None:
        self._check_unedited()
        with _writing(self.path):
            while lines:
                written = self._file.write(lines)
                self._hash.update(lines[:written])
                lines, self._size = lines[written:], self._size + written
            self._modified = os.fstat(self._file.fileno()).st_mtime_ns
            if monotonic() > self._synced + SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = monotonic()
            self._restore_if_replaced()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, failure: object, _: object) -> None:
        try:
            if failure is None or isinstance(failure, KeyboardInterrupt):
                self._modified = -1  # an edit in the same tick as our write left no other trace
                self.append(b"")
                with _writing(self.path):
                    os.fsync(self._file.fileno())
        finally:
            self._file.close()

    def _open(self) -> None:
        self._file = self.path.open("a+b", buffering=0)
        self._remember()

    def _remember(self) -> None:
        self._modified = os.fstat(self._file.fileno()).st_mtime_ns
        self._hash, self._size = self._read_hash(), self._file.tell()

    def _read_hash(self) -> hashlib._Hash:
        self._file.seek(0)
        return hashlib.file_digest(self._file, "sha256")

    def _move_torn_line(self, start: int) -> None:
        kept = self.path.with_name(TORN_FILE)
        with _writing(kept), kept.open("ab") as file:
            self._file.seek(start)
            shutil.copyfileobj(self._file, file)
            file.write(b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._file.truncate(start)
        self._remember()
        log.warning("The torn line is kept in %s.", kept)

    def _check_unedited(self) -> None:
        status = os.fstat(self._file.fileno())
        touched = (status.st_size, status.st_mtime_ns) != (self._size, self._modified)
        if touched and self._read_hash().digest() != self._hash.digest():
            raise OSError(
                f"another program changed {self.path} during the run.\n"
                "The same command takes the file as it is now, and plays any game that it lacks."
            )

    def _restore_if_replaced(self) -> None:
        """Editors and sync tools put a new file in the place of ours, which we still hold open."""
        exists = self.path.exists()
        if exists and os.path.samestat(self.path.stat(), os.fstat(self._file.fileno())):
            return
        with atomic_file(self.path) as file:
            self._file.seek(0)
            shutil.copyfileobj(self._file, file)
            if exists:
                names = (self.path.with_name(f"{GAMES_FILE}.replaced-{n}") for n in count(1))
                aside = self.path.rename(next(name for name in names if not name.exists()))
        self._file.close()
        self._open()
        what = f"replaced, by what is now {aside.name}" if exists else "removed"
        log.warning("%s was %s. The run's own games are put back.", self.path, what)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"cannot write {path}: {error.strerror}.\n"
            "The same command resumes the run from the games that are stored."
        ) from None
