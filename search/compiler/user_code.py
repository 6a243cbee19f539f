"""A user's own file of compiled functions, with a short message for whatever is wrong in it."""

import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba import types

from search.compiler.jit import INLINE_OPTIONS, Helper
from search.compiler.linking import HelperPipeline
from search.compiler.sources import source_digest
from search.inputs.errors import InputError

MAX_TABLE_BYTES = 256 << 20
SOURCE = "__source__"  # a module's text as it was run. Its file may have changed or gone since


def load_module(path: Path, kind: str) -> ModuleType:
    """Run a file once for each version of its source. `kind` says what it should hold."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such {kind} file")
    name = f"rexlab_{kind}_{source_digest([path])}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)  # first, since a dataclass looks it up
        module.__file__ = str(path.absolute())
        try:
            # Not through a loader: its bytecode cache misses an edit within the same second.
            source = vars(module)[SOURCE] = path.read_bytes()
            exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
        except BaseException as error:
            del sys.modules[name]
            if isinstance(error, KeyboardInterrupt):
                raise
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            raise InputError(f"{path}: {kind}{error}") from None
    return sys.modules[name]


def declared_tables(module: ModuleType, path: Path) -> dict[str, np.ndarray]:
    """A file's TABLES: arrays of numbers by name, of which each thread gets a copy to change."""
    tables = getattr(module, "TABLES", {})
    if not isinstance(tables, dict) or not all(
        str(name).isidentifier() and isinstance(t, np.ndarray) and t.ndim and t.dtype.kind in "biuf"
        for name, t in tables.items()
    ):
        raise InputError(f"{path}: TABLES must give each name a numpy array of numbers")
    if sum(table.nbytes for table in tables.values()) > MAX_TABLE_BYTES:
        raise InputError(f"{path}: TABLES may hold at most {MAX_TABLE_BYTES >> 20} MB")
    return tables


def tables_type(tables: Mapping[str, np.ndarray]) -> np.dtype:
    fields = [(name, table.dtype, table.shape) for name, table in tables.items()]
    return np.dtype(fields or [("none", np.dtype(np.int64), (1,))], align=True)


def checked_helper(function: Any, title: str, returns: Any, in_words: str) -> Callable[..., Any]:
    """An inlined helper that must return a numba type, and is refused under `title` if it fails."""
    options = {**INLINE_OPTIONS, "nopython": True}
    compiled = _Checked(
        getattr(function, "py_func", function), targetoptions=options, pipeline_class=HelperPipeline
    )
    compiled.title, compiled.returns, compiled.in_words = title, returns, in_words
    return compiled


class _Checked(Helper):
    title: str
    returns: Any
    in_words: str

    def get_call_template(self, args: Any, kws: Any) -> Any:
        if len(args) != self.py_func.__code__.co_argcount:
            raise self._refusal(f"must take {len(args)} argument{'s' * (len(args) > 1)}")
        try:
            template = super().get_call_template(args, kws)
        except Exception as error:  # numba lets some through as they are, such as a KeyError
            raise self._refusal(f"cannot be compiled: {_cause(error)}", str(error)) from error
        for signature in self.nopython_signatures:
            found, wanted = types.unliteral(signature.return_type), self.returns
            if not (isinstance(found, wanted) if isinstance(wanted, type) else found == wanted):
                raise self._refusal(f"must return {self.in_words}, not {signature.return_type}")
        return template

    def _refusal(self, problem: str, report: str = "") -> InputError:
        """At the first line of the user's file that numba's report names."""
        code = self.py_func.__code__
        name = re.escape(Path(code.co_filename).name)
        named = re.search(rf'{name}(?:", line | \()(\d+)', report)
        line = named[1] if named else code.co_firstlineno
        return InputError(f"{code.co_filename}, line {line}: {self.title} {problem}")


def _cause(error: Exception) -> str:
    """The first line of numba's report that says what is wrong."""
    if isinstance(error, KeyError):
        return f"a position has no field {error}"
    lines = re.sub(r"\x1b\[\d*m", "", str(error)).splitlines()
    cause = next((line for line in lines if line.strip() and not line.startswith("Failed in")), "")
    if "<class 'function'>" in cause:
        return f"{cause.partition(':')[0]}. Mark each function that it calls with @inline."
    return re.sub(r"Record\(.*\)", "state", cause)[:200]
