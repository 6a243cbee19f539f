"""Copies, stack space and flags for kernels, none of which may allocate."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.extending import intrinsic

from search.compiler import llvm
from search.compiler.jit import Array, Record
from search.inputs.errors import InputError

CACHE_LINE = 64  # bytes


def allocate(count: int, dtype: Any, purpose: str) -> np.ndarray:
    """Zeroed items that begin on a cache line. `purpose` names them if there is no room."""
    size = count * np.dtype(dtype).itemsize
    try:
        space = np.zeros(size + CACHE_LINE, np.uint8)
    except MemoryError:
        raise InputError(f"{purpose} needs {size >> 20:,} MB, which cannot be allocated") from None
    skipped = -space.ctypes.data % CACHE_LINE
    return space[skipped : skipped + size].view(dtype)


@intrinsic
def copy(typing: Any, target: Any, source: Any) -> Any:
    """Copy one record over another. Plain assignment would move it byte by byte."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        llvm.copy_bytes(builder, args[0], args[1], source.size)

    return (types.none(target, source), emit) if target == source else None


@intrinsic
def copy_into(typing: Any, space: Any, source: Any) -> Any:
    """A copy of a record in a bytearray of its size."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        data = llvm.address(context, builder, space, args[0])
        llvm.copy_bytes(builder, data, args[1], source.size)
        return builder.bitcast(data, args[1].type)

    return source(space, source), emit


@intrinsic
def clone(typing: Any, source: Any) -> Any:
    """A copy of a record on the stack, until this line runs again or its function ends."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            space = builder.alloca(ir.IntType(64), size=-(-source.size // 8))
        llvm.copy_bytes(builder, space, args[0], source.size)
        return builder.bitcast(space, args[0].type)

    return source(source), emit


def record_at(dtype: np.dtype) -> Callable[[int], Record]:
    """A function that gives compiled code the record at an address, which must stay alive."""
    record_type = from_dtype(dtype)

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(record_type))

    def find(typing: Any, address: Any) -> Any:
        return record_type(types.int64), emit

    return intrinsic(find)


def stack_array(item: Any, length: int) -> Callable[[], Array]:
    """A function that gives compiled code an uninitialised array, until its caller returns."""
    array_type = types.Array(item, 1, "C")

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        element = context.get_data_type(item)
        with builder.goto_entry_block():
            space = builder.alloca(element, size=length)
        return llvm.array_over(
            context, builder, array_type, space, context.get_constant(types.intp, length)
        )

    def reserve(typing: Any) -> Any:
        return array_type(), emit

    return intrinsic(reserve)


@intrinsic
def keys_in(typing: Any, history: Any) -> Any:
    """Bytes as an array of int64 keys."""
    array_type = types.Array(types.int64, 1, "C", readonly=True)

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        word, source = ir.IntType(64), (context, builder, history, args[0])
        data = builder.bitcast(llvm.address(*source), word.as_pointer())
        length = builder.lshr(llvm.length(*source), word(3))
        return llvm.array_over(context, builder, array_type, data, length)

    return array_type(history), emit


@intrinsic
def raised(typing: Any, flag: Any) -> Any:
    """Whether another thread has set `flag[0]`. LLVM would hoist a plain read out of a loop."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        data = llvm.address(context, builder, flag, args[0])
        value = builder.load_atomic(data, "monotonic", 1, typ=ir.IntType(8))
        return builder.icmp_unsigned("!=", value, value.type(0))

    return (types.boolean(flag), emit) if flag.dtype == types.uint8 else None
