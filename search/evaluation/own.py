"""A user's own compiled evaluation: `eval=FILE.py`, and its `weights=FILE.npz`."""

import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from inspect import isfunction
from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from search.compiler.dispatch import tagged_type
from search.compiler.jit import Record, inline
from search.compiler.user_code import checked_helper, declared_tables, load_module, tables_type
from search.evaluation.evaluator import POLICY_FIELD, static_score
from search.evaluation.scale import bounded
from search.inputs.errors import InputError, unknown
from search.kernel.bits import wide


def own_evaluation(path: Path, weights: Path | None) -> tuple[np.dtype, dict[str, np.ndarray]]:
    """The record that makes a search call the `evaluate` of a file, and what its tables hold."""
    module = load_module(path, "evaluation")
    function = getattr(module, "evaluate", None)
    if not isfunction(getattr(function, "py_func", function)):
        raise InputError(f"{path} must define a function evaluate(state)")
    tables = declared_tables(module, path)
    filled = tables | (_read_tables(weights, tables) if weights else {})
    return _type_for(function, path, tables_type(tables) if tables else None), filled


def _read_tables(path: Path, declared: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as stored:
            tables = dict(stored)
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is not a file from numpy.savez"
        raise InputError(f"cannot read the weights {path}: {cause}") from None
    for name, table in tables.items():
        if name not in declared:
            raise InputError(f"{path}: {unknown('table', name, declared)}")
        wanted = declared[name]
        if table.shape != wanted.shape or not np.can_cast(table.dtype, wanted.dtype, "same_kind"):
            raise InputError(
                f"{path}: {name} is {table.dtype} {table.shape}, "
                f"but TABLES has {wanted.dtype} {wanted.shape}"
            )
        if wanted.dtype.kind != "f" and (table.astype(wanted.dtype) != table).any():
            raise InputError(f"{path}: {name} has numbers that do not fit {wanted.dtype}")
    return tables


@cache
def _type_for(function: Callable[..., Any], path: Path, tables: np.dtype | None) -> np.dtype:
    evaluate = checked_helper(function, "`evaluate`", types.Integer, "a whole number")

    @inline
    def score(evaluator: Record, state: Record, source: int, frame: int) -> int:
        return bounded(wide(evaluate(state)))

    @inline
    def score_with_tables(evaluator: Record, state: Record, source: int, frame: int) -> int:
        return bounded(wide(evaluate(state, evaluator.tables)))

    fields = [POLICY_FIELD, *([] if tables is None else [("tables", tables)])]
    chosen = score if tables is None else score_with_tables
    return tagged_type("own evaluator", fields, [Path(__file__), path], {static_score: chosen})
