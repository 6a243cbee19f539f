"""The reader of all stored JSON. What it returns has the types that the caller declared."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from search.inputs.errors import InputError

MAX_DEPTH = 50  # Python's own functions recurse over what is read
T = TypeVar("T")


class Damaged(InputError):
    """JSON that is not what was expected. `cause` says how, without the file's name."""

    def __init__(self, name: object, cause: str) -> None:
        super().__init__(name, cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.args[0]} is damaged, or is another kind of file: {self.cause}"


def read_json(path: Path, kind: type[T], format: int | None = None, limit: int | None = None) -> T:
    """A file of at most `limit` bytes, as `parse_json` reads it."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file")
        if limit is not None and path.stat().st_size > limit:
            raise Damaged(path, f"it has over {limit:,} bytes")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return parse_json(content, kind, path, format)


def parse_json(
    content: bytes, kind: type[T], name: object, format: int | None = None, depth: int = MAX_DEPTH
) -> T:
    """`kind` is a dataclass, or a type such as `list[int]`. Fields that it lacks are passed over.

    With `format`, the JSON is an object whose field of that name has that value.
    """
    try:
        value = json.loads(content)
        if content.count(b"[") + content.count(b"{") > depth and _is_deeper(value, depth):
            raise RecursionError
    except RecursionError:
        raise Damaged(name, f"its JSON is nested over {depth} deep") from None
    except UnicodeError:
        raise Damaged(name, "this is not UTF-8 text") from None
    except ValueError as error:
        raise Damaged(name, f"this is not one whole JSON value ({error})") from None
    if format is not None and (found := checked(value, _Versioned, name).format) != format:
        advice = ": upgrade rexlab to read it" if found > format else ""
        raise InputError(f"{name} has format {found}, not {format}{advice}")
    return checked(value, kind, name)


def checked(value: Any, kind: type[T], name: object) -> T:
    """JSON that has been read already, as a `kind`."""
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise Damaged(name, str(error)) from None


class _Versioned(msgspec.Struct):
    format: int


def _is_deeper(value: Any, depth: int) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(depth):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
    return bool(level)
