"""Standard output and the log, as every command writes to them."""

import logging
from typing import Any, TextIO

from bench.terminal.printable import printable
from search.storage.atomic import naming

STANDARD_OUTPUT = "standard output"


class PrintableOutput:
    """Stands in for standard output, so that no `print` can send a control character."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with naming(STANDARD_OUTPUT):
            self._stream.write(printable(text))
        return len(text)

    def flush(self) -> None:
        with naming(STANDARD_OUTPUT):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))
