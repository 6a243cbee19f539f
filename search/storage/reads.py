"""Which files a user's own code has imported, read or written, as Python's audit events tell."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from types import FrameType
from typing import Any

Read = tuple[str, str, bool]
"""The user's file, a file that its code used, and whether it wrote to that one."""

READS: dict[Read, None] = {}
"""In this process and in its workers, in the order in which they were met."""
LISTENERS: list[Callable[[], None]] = []
"""They are called when a worker has reported more."""

_USERS = "rexlab_"  # how the name of every module that is loaded from a user's file begins
_PATH_ARGUMENT = {"open": 0, "import": 1, "ctypes.dlopen": 0, "os.rename": 1}


@cache
def watch() -> None:
    """Call this before a user's file is run."""
    sys.addaudithook(_hear)


def add(reads: list[Read]) -> None:
    READS.update(dict.fromkeys(reads))
    for listener in tuple(LISTENERS) if reads else ():
        listener()


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _PATH_ARGUMENT:
        return
    name = arguments[_PATH_ARGUMENT[event]]
    if not isinstance(name, str | bytes | os.PathLike):
        return
    writes = event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    frame: FrameType | None = sys._getframe(1)
    while frame:
        module = frame.f_globals
        if str(module.get("__name__")).startswith(_USERS) and "__file__" in module:
            path = os.path.abspath(os.fsdecode(name))
            with suppress(ValueError):  # it is not a module's bytecode
                path = path if writes else source_from_cache(path)
            READS[os.path.abspath(module["__file__"]), path, bool(writes)] = None
        frame = frame.f_back
