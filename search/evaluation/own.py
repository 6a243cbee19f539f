"""A user's own compiled evaluation: `eval=FILE.py`."""

from collections.abc import Callable
from functools import cache
from inspect import isfunction
from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from search.compiler.dispatch import tagged_type
from search.compiler.jit import Record, inline
from search.compiler.user_code import checked_helper, load_module
from search.evaluation.evaluator import POLICY_FIELD, static_score
from search.evaluation.scale import bounded
from search.inputs.errors import InputError
from search.kernel.bits import wide


def own_evaluator_type(path: Path) -> np.dtype:
    """The record that makes a search call the `evaluate(state)` of a file."""
    function = getattr(load_module(path, "evaluation"), "evaluate", None)
    if not isfunction(getattr(function, "py_func", function)):
        raise InputError(f"{path} must define a function evaluate(state)")
    return _type_for(function, path)


@cache
def _type_for(function: Callable[..., Any], path: Path) -> np.dtype:
    evaluate = checked_helper(function, "`evaluate`", types.Integer, "a whole number")

    @inline
    def score(evaluator: Record, state: Record, source: int, frame: int) -> int:
        return bounded(wide(evaluate(state)))

    sources = [Path(__file__), path]
    return tagged_type("own evaluator", [POLICY_FIELD], sources, {static_score: score})
