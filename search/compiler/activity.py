"""Whether this process is compiling, for a program that tells its user why it waits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event


class _Counter(event.Listener):
    count = 0

    def on_start(self, _: event.Event) -> None:
        self.count += 1

    def on_end(self, _: event.Event) -> None:
        self.count -= 1


@contextmanager
def watching_compiler() -> Iterator[Callable[[], bool]]:
    """Yields a function that says whether any thread is compiling now."""
    with event.install_listener("numba:compile", counter := _Counter()):
        yield lambda: counter.count > 0
