"""Compiling a mutator's hook, with a short message for one that numba cannot compile."""

import re
from collections.abc import Callable
from typing import Any

from numba import types

from eeex.mutators.mutator import Mutator
from search.errors import InputError
from search.kernel.jit import INLINE_OPTIONS, Helper
from search.kernel.linking import HelperPipeline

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


class _Hook(Helper):
    mutator: str
    hook: str

    def get_call_template(self, args: Any, kws: Any) -> Any:
        if len(args) != self.py_func.__code__.co_argcount:
            raise self._refusal(f"must take {len(args)} argument{'s' * (len(args) > 1)}")
        try:
            template = super().get_call_template(args, kws)
        except Exception as error:  # numba lets some through as they are, such as a KeyError
            raise self._refusal(f"cannot be compiled: {_cause(error)}") from error
        wanted, words = _ANSWERS[self.hook]
        for signature in self.nopython_signatures:
            if not isinstance(signature.return_type, wanted):
                raise self._refusal(f"must return {words}, not {signature.return_type}")
        return template

    def _refusal(self, problem: str) -> InputError:
        code = self.py_func.__code__
        place = f"{code.co_filename}, line {code.co_firstlineno}"
        return InputError(f"{place}: the `{self.hook}` hook of {self.mutator} {problem}")


def compiled_hook(mutator: Mutator, hook: str) -> Callable[..., Any]:
    function = getattr(mutator, hook)
    options = {**INLINE_OPTIONS, "nopython": True}
    compiled = _Hook(
        getattr(function, "py_func", function), targetoptions=options, pipeline_class=HelperPipeline
    )
    compiled.mutator, compiled.hook = mutator.name, hook
    return compiled


def _cause(error: Exception) -> str:
    """The first line of numba's report that says what is wrong."""
    if isinstance(error, KeyError):
        return f"a position has no field {error}"
    lines = re.sub(r"\x1b\[\d*m", "", str(error)).splitlines()
    cause = next((line for line in lines if line.strip() and not line.startswith("Failed in")), "")
    if "<class 'function'>" in cause:
        return f"{cause.partition(':')[0]}. Mark a function that a hook calls with @inline."
    return re.sub(r"Record\(.*\)", "state", cause)[:200]
