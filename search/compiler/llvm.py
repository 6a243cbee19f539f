"""What an intrinsic needs of numba's code generator, under names of our own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.registry import cpu_target
from numba.np.arrayobj import populate_array


def checks_bounds() -> bool:
    return bool(config.BOUNDSCHECK)


def cpu_has(feature: str) -> bool:
    """The cache is keyed on the CPU's features, so code that asks never reaches another CPU."""
    return f"+{feature}" in cpu_target.target_context.codegen().magic_tuple()[2]


def cpu_name() -> str:
    """As LLVM calls it. The cache is keyed on this too."""
    return cpu_target.target_context.codegen().magic_tuple()[1]


def call(builder: Any, name: str, result: Any, args: Sequence[Any]) -> Any:
    """Call one of LLVM's own functions."""
    function_type = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), args)


@contextmanager
def turn(builder: Any, number: int) -> Iterator[None]:
    """Let a profile tell this turn of an unrolled loop from the others."""
    block, before = builder.block, len(builder.block.instructions)
    yield
    for instruction in block.instructions[before:]:
        instruction.turn = number


def address(context: Any, builder: Any, array_type: Any, array: Any, index: Any = None) -> Any:
    """Where an item of an array lies, counted through all axes. By default, the first."""
    data = context.make_array(array_type)(context, builder, array).data
    return data if index is None else builder.gep(data, [index])


def length(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return context.make_array(array_type)(context, builder, array).nitems


def check_index(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> None:
    """Raise IndexError past the array's ends, if NUMBA_BOUNDSCHECK is set."""
    if checks_bounds():
        cgutils.do_boundscheck(context, builder, index, length(context, builder, array_type, array))


def array_over(context: Any, builder: Any, array_type: Any, data: Any, items: Any) -> Any:
    """A flat array in memory that it does not own."""
    array = context.make_array(array_type)(context, builder)
    size = context.get_constant(types.intp, array_type.dtype.bitwidth // 8)
    populate_array(array, data=data, shape=[items], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def copy_bytes(builder: Any, target: Any, source: Any, size: int) -> None:
    cgutils.raw_memcpy(builder, target, source, ir.IntType(64)(size), 1)


def fill_bytes(builder: Any, target: Any, size: Any, byte: Any) -> None:
    cgutils.memset(builder, target, size, byte)
