"""The decorators that kernels are written with.

`kernel` is called from Python, and is cached on disk. `helper` and `inline` are called from
compiled code only. None of them can allocate, which spares all reference counting.
"""

import itertools
import logging
import os
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from threading import Thread
from typing import Annotated, Any, TypeVar

from filelock import FileLock
from numba import typeof, types
from numba.core import bytecode, config
from numba.core.registry import CPUDispatcher

from search.compiler import wide  # noqa: F401
from search.compiler.cache import KernelCache
from search.compiler.linking import HelperPipeline, KernelPipeline
from search.inputs.errors import InputError

Record = Annotated[Any, "record"]
"""One position, or another numpy record, as compiled code sees it."""
Array = Annotated[Any, "array"]
Bitboard = Annotated[int, "bitboard"]
"""A set of squares in a signed 64-bit integer, or on a large board in 128 bits.

numba would mix uint64 and int64 into floats.
"""

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger("rexlab")

# numba tells compiled functions apart by a counter that restarts in each process, so kernels
# that two processes compiled for two games could share a symbol when a third loads both.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}


def widened(argument: Any) -> Any:
    """The type that an argument is passed as: every integer is an int64."""
    argument = types.unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer) else argument


class Helper(CPUDispatcher):
    """Compiled once for each game, not once more for each literal or narrow integer passed."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(
            tuple(map(widened, args)), {name: widened(value) for name, value in kws.items()}
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"{self.py_func.__name__} can be called from compiled code only")


class Kernel(CPUDispatcher):
    """Compiled by one process at a time, which says that it is compiling."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._in_frame(self, args, kwargs)

    def compile(self, signature: Any) -> Any:
        path = self._cache.path(signature, self.targetctx)
        if os.path.exists(path):
            return super().compile(signature)
        # On a thread of its own, so that Ctrl-C need not wait for LLVM.
        result: Future[Any] = Future()
        Thread(target=self._compile_new, args=(signature, path, result), daemon=True).start()
        while True:
            try:
                return result.result(timeout=0.1)
            except TimeoutError:
                continue

    def _compile_new(self, signature: Any, path: Any, result: Future[Any]) -> None:
        try:
            if config.DISABLE_JIT:
                raise InputError("NUMBA_DISABLE_JIT is set, but rexlab must compile: unset it")
            with ExitStack() as stack:
                if kept := os.access(path.parent, os.W_OK):
                    # The lock only saves work, so a file system without locks will do.
                    with suppress(OSError, NotImplementedError):
                        stack.enter_context(FileLock(path.with_suffix(".lock")))
                if not os.path.exists(path):
                    _announce(self.py_func, kept)
                started = time.perf_counter()
                result.set_result(super().compile(signature))
                log.debug("%s took %.1f s", self.py_func.__name__, time.perf_counter() - started)
        except BaseException as error:
            result.set_exception(error)


def _announce(function: Any, kept: bool) -> None:
    remark = "once: it is kept" if kept else "the cache is read-only"
    log.info("Compiling %s.%s (%s) …", function.__module__, function.__name__, remark)


def helper(function: Function) -> Function:
    """A function for kernels to call."""
    # Left unset, `forceinline` would be inherited from the first caller.
    return _dispatcher(Helper, HelperPipeline, function, no_cpython_wrapper=True, forceinline=False)


def inline(function: Function) -> Function:
    """A helper that is always inlined."""
    return _dispatcher(Helper, HelperPipeline, function, **INLINE_OPTIONS)


def kernel(function: Function) -> Function:
    """An entry point. It releases the GIL, and is compiled for each game on first use."""
    dispatcher = _dispatcher(Kernel, KernelPipeline, function, nogil=True)
    dispatcher._cache, dispatcher._in_frame = KernelCache(function), _frame_for(function)
    return dispatcher


def entry_point(function: Any, *examples: Any) -> Callable[..., Any]:
    """A kernel for arguments of these types, which saves finding their types at every call.

    Nothing checks that later arguments have them.
    """
    return function.compile(tuple(map(typeof, examples)))


def _frame_for(function: Any) -> Callable[..., Any]:
    """Calls a kernel from a Python frame with its name and file, for py-spy and cProfile to see."""
    call, source = CPUDispatcher.__call__, function.__code__
    through = lambda dispatcher, args, kwargs: call(dispatcher, *args, **kwargs)  # noqa: E731
    through.__code__ = through.__code__.replace(
        co_name=source.co_name,
        co_qualname=source.co_qualname,
        co_filename=source.co_filename,
        co_firstlineno=source.co_firstlineno,
    )
    return through


def _dispatcher(kind: Any, pipeline: Any, function: Any, **options: Any) -> Any:
    options = {**_OPTIONS, "nopython": True, **options}
    return kind(function, targetoptions=options, pipeline_class=pipeline)
