"""Names for the parts of a move generator, which `rexlab profile --breakdown` reports."""

from collections.abc import Callable

from search.compiler.jit import Function
from search.compiler.symbols import title_of

LEGALITY = "legality"
PARTS: dict[str, tuple[str, ...]] = {}
"""The part that each function belongs to, by its title."""


def part(*names: str) -> Callable[[Function], Function]:
    """Count a function's time, with all that it calls, under a name. This costs nothing.

    A step of `fold_kinds` has a name for each kind.
    """

    def declare(function: Function) -> Function:
        PARTS[title_of(function)] = names
        return function

    return declare
