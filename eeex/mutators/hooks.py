"""What each hook of a mutator must return."""

from collections.abc import Callable
from typing import Any

from numba import types

from eeex.mutators.mutator import Mutator
from search.compiler.user_code import checked_helper

_ANSWERS = {
    "on_capture": (types.NoneType, "nothing"),
    "after_move": (types.NoneType, "nothing"),
    "counts": (types.Boolean, "True or False"),
    "forbids": (types.Boolean, "True or False"),
    "wins": (types.Boolean, "True or False"),
    "dead": (types.Boolean, "True or False"),
    "frozen": (types.Integer, "a bitboard"),
    "blast": (types.Integer, "a bitboard"),
    "distance": (types.Integer, "a whole number"),
}


def compiled_hook(mutator: Mutator, hook: str) -> Callable[..., Any]:
    title = f"the `{hook}` hook of {mutator.name}"
    return checked_helper(getattr(mutator, hook), title, *_ANSWERS[hook])
