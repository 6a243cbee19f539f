"""Where a run comes from: the command, the date and the machine."""

import os
import platform
import re
import shlex
import sys
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

COMMAND: ContextVar[list[str]] = ContextVar("command")
"""The words of the `rexlab` command that is running. A Python program has its own."""


def origin() -> dict[str, str]:
    return {
        "command": shlex.join(COMMAND.get(sys.orig_argv)),
        "directory": os.getcwd(),
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "cpu": processor(),
    }


def processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return named[1]
    return platform.processor() or platform.machine()
