"""Samples of the native call stack, taken by a timer on this process's CPU time.

This needs no privilege and no other program. The handler is machine code, because Python's own
handlers do not run during a kernel.
"""

import ctypes
import signal
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding

from search.inputs.errors import InputError

INTERVAL = 0.001  # seconds. Linux rounds it up to its tick, which is often 4 ms
DEPTH = 64
MAX_SAMPLES = 50_000
_OWN_FRAMES = 2  # the handler, and the system's way back from it

_HANDLER = """
define void @take_sample(i32 %signal) uwtable {{
  %number = atomicrmw add ptr inttoptr (i64 {count} to ptr), i64 1 monotonic
  %slot = urem i64 %number, {slots}
  %stack = getelementptr [{depth} x i64], ptr inttoptr (i64 {stacks} to ptr), i64 %slot
  %frames = call i32 inttoptr (i64 {backtrace} to ptr)(ptr %stack, i32 {depth})
  ret void
}}
"""


class _Handler(NamedTuple):
    address: int
    taken: np.ndarray
    stacks: np.ndarray
    engine: Any


def sample_stacks(work: Callable[[], object]) -> list[list[int]]:
    """For each sample during `work`, an address in each active function, the innermost first."""
    libc = ctypes.CDLL(None)
    if not hasattr(libc, "backtrace"):
        raise InputError("--breakdown needs Linux with the GNU C library")
    handler = _handler(ctypes.cast(libc.backtrace, ctypes.c_void_p).value)
    # The first call after a kernel is loaded allocates memory, which a handler must not.
    libc.backtrace(handler.stacks.ctypes, DEPTH)
    handler.taken[0] = handler.stacks[:] = 0
    earlier = signal.signal(signal.SIGPROF, signal.SIG_IGN)
    try:
        libc.signal(signal.SIGPROF, ctypes.c_void_p(handler.address))
        signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)
        work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, signal.SIG_IGN)  # drops a signal that is on its way
        signal.signal(signal.SIGPROF, earlier)
    stacks = handler.stacks[: handler.taken[0], _OWN_FRAMES:].tolist()
    # A caller's address is the one to return to, which may lie past the function that calls.
    return [[first, *(at - 1 for at in callers if at)] for first, *callers in stacks]


@cache
def _handler(backtrace: int) -> _Handler:
    count, stacks = np.zeros(1, np.int64), np.zeros((MAX_SAMPLES, DEPTH), np.int64)
    places = {"count": count.ctypes.data, "stacks": stacks.ctypes.data, "backtrace": backtrace}
    module = binding.parse_assembly(_HANDLER.format(**places, slots=MAX_SAMPLES, depth=DEPTH))
    machine = binding.Target.from_default_triple().create_target_machine()
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return _Handler(engine.get_function_address("take_sample"), count, stacks, engine)
