"""Checks on what a caller passes from Python, where nothing has parsed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral

from search.inputs.errors import InputError, quoted, within

MAX_SEED = 2**63 - 1


def whole(name: str, value: object, low: int, high: int) -> int:
    """Refuse all but a whole number within its limits."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {quoted(repr(value))}")
    within(name, int(value), low, high)
    return int(value)


def how_to_install(extra_name: str) -> str:
    """By path, since a package of rexlab's name in an index would be a stranger's."""
    return f"in rexlab's folder, run pip install -e '.[{extra_name}]'"


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Around the imports that one of rexlab's extras provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{error.name} is not installed: {how_to_install(name)}"
        raise ModuleNotFoundError(message, name=error.name) from None
