"""The lines of a text file, however it was saved or packed."""

from __future__ import annotations

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from search.inputs.errors import InputError, quoted

MAX_LINE_LENGTH = 1_000_000
# A file may unpack to this many bytes, or to this many times its size if that is more.
MAX_UNPACKED, MAX_EXPANSION = 50_000_000, 100
# A file may have this many lines that are blank or comments, and this many for each other line.
MAX_IDLE_LINES, IDLE_LINES_EACH = 1_000_000, 10
COMMENTS = ("#", "//", ";", "%")
Lines = Iterator[tuple[int, str]]
ENCODINGS = (
    *("utf-8", "utf-8-sig", "cp1252"),  # the last is Latin-1 as Windows extends it
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_BLOCK = 1 << 14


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
    encoding, number, idle_left = encoding_of(path), 0, MAX_IDLE_LINES
    with _unpacked(path) as stream:
        text = io.TextIOWrapper(stream, encoding)
        while line := text.readline(MAX_LINE_LENGTH):
            number += 1
            if "\0" in line:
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


def encoding_of(path: Path) -> str:
    import chardet

    if encoding := chardet.detect(_sample(path), include_encodings=ENCODINGS)["encoding"]:
        return encoding
    raise line_error(path, 1, "this is a binary file, not text")


def _sample(path: Path) -> bytes:
    """The first stretch that is not plain ASCII. A bomb or a damaged end is found on the way."""
    sample, limit = b"", max(MAX_UNPACKED, MAX_EXPANSION * path.stat().st_size)
    with _unpacked(path) as stream:
        while block := stream.read(_BLOCK):
            if not sample and (b"\0" in block or not block.isascii()):
                sample = block + stream.read(_BLOCK)  # a character may lie across the two
            if stream.tell() > limit:
                raise InputError(
                    f"{path} unpacks to over {limit:,} bytes: if it should, unpack it first"
                )
    return sample


@contextmanager
def _unpacked(path: Path) -> Iterator[Any]:
    """The ending of the name says how a file is packed."""
    from xopen import xopen

    is_zip = path.suffix.lower() == ".zip"
    try:
        with _member(path) if is_zip else xopen(path, "rb", threads=0) as stream:
            yield stream
    except (InputError, MemoryError):
        raise
    except UnicodeDecodeError as error:
        near = quoted(error.object[max(error.start - 30, 0) : error.end + 10].decode("latin-1"))
        raise InputError(
            f"{path} is not all in one encoding, as at {near}: save it as UTF-8"
        ) from None
    except Exception as error:  # each format's library has errors of its own
        raise InputError(
            f"{path}: the archive cannot be read: {error}. Fetch or pack it again."
        ) from None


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
