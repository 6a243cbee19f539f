"""Ending a command on a signal as cleanly as on Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

ENDINGS = (signal.SIGTERM, signal.SIGHUP)


@contextmanager
def as_ctrl_c() -> Iterator[list[int]]:
    """Raise KeyboardInterrupt on SIGTERM and SIGHUP. Yields a list of the signals that came."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        # `timeout` sends two, and the second must not stop the cleaning up after the first.
        if not isinstance(sys.exception(), KeyboardInterrupt):
            raise KeyboardInterrupt

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in ENDINGS:
                if signal.getsignal(number) == signal.SIG_DFL:  # not under nohup, say
                    stack.callback(signal.signal, number, signal.signal(number, interrupt))
        yield received
