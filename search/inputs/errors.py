"""The error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the input, the cause and the way out."""


def quoted(text: str, limit: int = 60) -> str:
    """A user's text as it appears in a message: on one line, and short."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, with the nearest right one."""
    names = list(known)
    nearest = get_close_matches(name[:100].lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none here."
    return InputError(f"unknown {what} {quoted(name)}.{hint} {choices}")


def within(name: str, value: float, low: float, high: float) -> None:
    """Refuse a number outside its limits. NaN is outside all of them."""
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {value:,}")
