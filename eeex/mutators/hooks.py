"""What each hook of a mutator must return."""

from collections.abc import Callable
from typing import Any

from numba import types

from eeex.mutators.mutator import Mutator
from search.compiler.user_code import checked_helper

_SUPPLIED_BY_GAMES = ("search.game.rules", "eeex.mutators.words")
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
    function = getattr(mutator, hook)
    if function.__module__ in _SUPPLIED_BY_GAMES and not hasattr(function, "py_func"):
        function = _calling(function)
    return checked_helper(function, title, *_ANSWERS[hook])


def _calling(word: Callable[..., Any]) -> Callable[..., Any]:
    """A word such as `in_check` must be called to reach the game's own. Its body is a default."""
    callers: tuple[Callable[..., Any], ...] = (
        lambda state: word(state),
        lambda state, first: word(state, first),
        lambda state, first, second: word(state, first, second),
    )
    return callers[word.__code__.co_argcount - 1]
