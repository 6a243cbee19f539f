"""Files that are whole or absent, and failures that say which file they are about."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put `path` into a system error that names no file, as that of a full disk does."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = str(path)
        raise


@contextmanager
def atomic_file(path: Path, ready: Callable[[Path], object] | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete and on the disk.

    `ready` is given the complete draft just before that. This is for rexlab's own files: one that
    the user names is written by `bench.formats.output.Output`.
    """
    draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        with naming(path), draft.open("wb") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if ready:
            ready(draft)
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):  # a name that the user never gave
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
