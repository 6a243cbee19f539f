"""Making threads take turns at an object whose kernels write to its own arrays."""

from _thread import RLock
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])

LOCK = "_rexlab_lock"
"""The attribute that holds an object's lock."""


class _Lock(RLock):  # type: ignore[misc]
    """A pickle or a deep copy of its owner has arrays of its own, and so gets a new lock."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Lock, ()


def lock_of(owner: object, name: str = LOCK) -> RLock:
    """Made on first use, so it needs no constructor."""
    attributes = owner.__dict__
    return attributes.get(name) or attributes.setdefault(name, _Lock())


def exclusive(method: Method, lock: str = LOCK) -> Method:
    """The method waits until no other thread is in an exclusive method of the same object."""

    @wraps(method)
    def waiting(self: object, /, *arguments: Any, **keywords: Any) -> Any:
        with lock_of(self, lock):
            return method(self, *arguments, **keywords)

    return cast(Method, waiting)
