"""Reading the `key=value,key=value` part of a game's or a bot's spec."""

from collections.abc import Callable, Mapping
from typing import Any

from search.inputs.errors import InputError, quoted, unknown

Reader = Callable[[str], Any]


def split_settings(text: str, may_be_empty: bool = False) -> dict[str, str]:
    """Split settings into keys and values, both still text."""
    settings: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and (value or may_be_empty)):
            raise InputError(f"setting {quoted(item)} is not of the form key=value")
        if key in settings:
            raise InputError(f"setting {quoted(key)} is given twice")
        settings[key] = value
    return settings


def read_settings(
    owner: str, settings: Mapping[str, str], readers: Mapping[str, Reader]
) -> dict[str, Any]:
    """Turn each value into its type. A reader raises ValueError to say what it expected."""
    values = {}
    for key, text in settings.items():
        if key.lower() not in readers:
            raise unknown(f"{owner} setting", key, readers)
        try:
            values[key.lower()] = readers[key.lower()](text)
        except ValueError as error:
            raise InputError(f"{owner} setting {key}={quoted(text)}: {error}") from None
    return values


def boolean(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError("expected true or false")
    return text.lower() == "true"


def integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError("expected a whole number") from None


def number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError("expected a number") from None
