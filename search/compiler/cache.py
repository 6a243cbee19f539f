"""Compiled kernels on disk, never stale and never half written.

numba's own cache notices edits to a kernel's file only, and two processes can corrupt its index.
Here each compiled kernel is one file, written atomically under a lock. Its name hashes all that
it depends on: its file and all that this imports, the argument types (a position's type names such
a hash of its game), the versions of Python and numba, the CPU and numba's settings.
"""

import hashlib
import inspect
import logging
import os
import pickle
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import compiler, config, serialize
from numba.core.caching import NullCache

from search.compiler.sources import source_digest
from search.compiler.symbols import note_loaded
from search.storage.atomic import atomic_file

UNUSED_DAYS = 30  # a kernel that was not loaded for this long is deleted

log = logging.getLogger("rexlab")


def cache_folder(name: str) -> Path:
    """A folder in the user's cache: under REXLAB_CACHE if that is set. It may be read-only."""
    return _cache_folder(os.environ.get("REXLAB_CACHE"), name)


@cache
def _cache_folder(chosen: str | None, name: str) -> Path:
    folder = Path(os.path.expanduser(chosen or platformdirs.user_cache_dir("rexlab"))) / name
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def writable_folder(name: str) -> Path:
    """A folder in the cache or, if that is read-only, one that lasts as long as this process."""
    folder = cache_folder(name)
    return folder if os.access(folder, os.W_OK) else Path(_temporary_folder(name).name)


@cache
def _temporary_folder(name: str) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=f"rexlab-{name}-")


class KernelCache(NullCache):
    """The stored versions of one kernel."""

    def __init__(self, function: Any) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        # Now, and not on first use, when the files may no longer be those that were imported.
        self._digest = source_digest([Path(inspect.getfile(function))])

    def path(self, signature: Any, context: Any) -> Path:
        facts = (
            self._digest,
            str(signature),
            context.codegen().magic_tuple(),
            (sys.version, numba.__version__, np.__version__),
            (config.BOUNDSCHECK, str(config.OPT), config.DEBUGINFO_DEFAULT),
        )
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:24]
        return cache_folder("kernels") / f"{self._name}-{digest}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self.path(signature, context)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:32], stored[32:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        with suppress(OSError):
            path.touch()
        context.refresh()
        parts = pickle.loads(payload)
        result = compiler.CompileResult._rebuild(context, *parts)
        _note(result, parts)
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            raise RuntimeError(f"{self._name} reads a global array over 1 MB: pass it instead")
        path = self.path(signature, result.target_context)
        payload = serialize.dumps(parts := result._reduce())
        _note(result, parts)
        try:
            with atomic_file(path) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
        except OSError as error:
            _warn_not_kept(path.parent, error.strerror)
        else:
            _prune(path.parent)


def _note(result: Any, parts: tuple[Any, ...]) -> None:
    (_, _, (code, _)), symbol = parts[0], result.fndesc.mangled_name
    note_loaded(code, symbol, result.library.get_pointer_to_function(symbol))


@cache
def _warn_not_kept(folder: Path, cause: str) -> None:
    log.warning(
        "Cannot keep compiled kernels in %s: %s. Set REXLAB_CACHE to another folder.", folder, cause
    )


@cache
def _prune(folder: Path) -> None:
    oldest = time.time() - UNUSED_DAYS * 86_400
    for file in folder.iterdir():
        with suppress(OSError):
            if file.suffix in (".kernel", ".lock", ".tmp") and file.stat().st_mtime < oldest:
                file.unlink()
