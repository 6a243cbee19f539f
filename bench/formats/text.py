"""The lines of a text file, however it was saved or packed."""

from __future__ import annotations

import codecs
import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from search.inputs.errors import InputError

MAX_LINE_LENGTH = 1_000_000
# A file may unpack to this many bytes, or to this many times its size if that is more.
MAX_UNPACKED, MAX_EXPANSION = 50_000_000, 100
# A file may have this many lines that are blank or comments, and this many for each other line.
MAX_IDLE_LINES, IDLE_LINES_EACH = 1_000_000, 10
COMMENTS = ("#", "//", ";", "%")
Lines = Iterator[tuple[int, str]]


def _as_latin(error: UnicodeError) -> tuple[str, int]:
    """PGN's standard says Latin-1 and most programs write UTF-8, so a joined file has both."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("rexlab-latin", _as_latin)


def line_error(path: object, line: int, cause: object) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def require_file(name: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(name))
    if not os.path.isfile(path):
        cause = "is not a file" if os.path.exists(path) else "does not exist"
        raise InputError(f"{path} {cause}")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path} cannot be read: permission denied")
    return path


def read_lines(path: Path) -> Lines:
    """Numbered lines without the space around them, from a plain or packed file."""
    _check_unpacked_size(path)
    number, idle_left = 0, MAX_IDLE_LINES
    with _unpacked(path) as stream:
        # This tells UTF-8, UTF-16 and UTF-32 apart, with or without a BOM, in any text.
        encoding = json.detect_encoding(stream.peek(4)[:4])
        text = io.TextIOWrapper(stream, encoding, errors="rexlab-latin")
        while line := text.readline(MAX_LINE_LENGTH):
            number += 1
            if "\0" in line or (number == 1 and line < "\t"):
                raise line_error(path, number, "this is a binary file, not text")
            if len(line) == MAX_LINE_LENGTH:
                cause = f"over {MAX_LINE_LENGTH:,} characters long: break it into shorter lines"
                raise line_error(path, number, cause)
            # Files that were joined have a BOM in the middle, and DOS ends one with Ctrl-Z.
            line = line.strip().strip("\ufeff\x1a")
            idle_left += IDLE_LINES_EACH if line and not line.startswith(COMMENTS) else -1
            if idle_left < 0:
                cause = f"over {MAX_IDLE_LINES:,} lines are blank or comments: remove them"
                raise line_error(path, number, cause)
            yield number, line


def _check_unpacked_size(path: Path) -> None:
    """Unpacking is far quicker than parsing, so a bomb or a damaged end is found first."""
    limit = max(MAX_UNPACKED, MAX_EXPANSION * path.stat().st_size)
    with _unpacked(path) as stream:
        try:
            stream.seek(limit)
            excess = stream.read(1)
        except Exception as error:  # each format's library has errors of its own
            raise _unreadable(path, error) from None
    if excess:
        raise InputError(f"{path} unpacks to over {limit:,} bytes: if it should, unpack it first")


@contextmanager
def _unpacked(path: Path) -> Iterator[Any]:
    from xopen import xopen

    # Opened by its descriptor, so that xopen goes by the content and not by the name.
    with open(os.open(path, os.O_RDONLY), "rb") as file:
        try:
            zipped = file.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06"))  # xopen lacks zip
            stream = _member(path) if zipped else xopen(file, "rb", threads=0)
        except (zipfile.BadZipFile, RuntimeError, UnicodeError) as error:
            raise _unreadable(path, error) from None
        with stream:
            yield stream


def _member(path: Path) -> Any:
    """The one file of a zip archive, or its one file of chess."""
    with zipfile.ZipFile(path) as archive:
        names = [n for n in archive.namelist() if n[-1:] != "/" and Path(n).name[:1] != "."]
        if len(names) > 1:
            names = [n for n in names if n.lower().endswith((".epd", ".fen", ".pgn"))] or names
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files, not one: unzip it and name one")
        member = archive.getinfo(names[0])
        # zipfile puts no bound on what one read of bzip2 or LZMA unpacks to.
        if member.compress_type > zipfile.ZIP_DEFLATED and member.file_size > MAX_UNPACKED:
            raise InputError(f"{path} unpacks to over {MAX_UNPACKED:,} bytes: unzip it first")
        return archive.open(member)


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"{path}: the archive cannot be read: {error}. Fetch or pack it again.")
