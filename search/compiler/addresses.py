"""Calling a helper that was compiled apart from its caller, through its address in a record."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_cast
from numba.core.typing.templates import AbstractTemplate, infer_global

from search.compiler.jit import Function
from search.compiler.llvm import address, checks_bounds
from search.compiler.wide import WORD


@lower_cast(types.NestedArray, types.Array)
def _as_plain_array(context: Any, builder: Any, given: Any, wanted: Any, array: Any) -> Any:
    """A record's field may be passed for an array. numba holds both alike."""
    return array


def address_of(context: Any, builder: Any, helper: Any, call: Any) -> Any:
    """Compile a helper for a signature into the kernel that is being built."""
    helper.compile(call)
    compiled = helper.overloads[call.args]
    context.add_linking_libs([compiled.library])
    return builder.ptrtoint(context.declare_function(builder.module, compiled.fndesc), WORD)


def _bare(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """Of an array only the data, or every caller would have to hand its six other words down."""
    if not isinstance(kind, types.Array) or checks_bounds():
        return value
    array = context.make_array(kind)(context, builder, ir.Constant(value.type, ir.Undefined))
    array.data, array.shape = address(context, builder, kind, value), array.shape.type(None)
    return array._getvalue()


def call_by_address(
    stub: Function, field: str, typed: Callable[[Any, Any], Any], kept: int | None
) -> Function:
    """Let compiled code call `stub` at the address that is in a field of its first argument.

    `typed` gives the signature, from the types of the first two arguments. At address 0 nothing is
    called, and the result is the argument whose index is `kept`, or else zero. The function
    cannot ask an array's length.
    """

    class Template(AbstractTemplate):
        key = stub

        def generic(self, args: Any, kws: Any) -> Any:
            return typed(*args[:2])

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        convention, result = context.call_conv, call.return_type
        read = context.get_getattr(call.args[0], field)
        target = read(context, builder, call.args[0], args[0], field)
        idle = context.get_constant_null(result) if kept is None else args[kept]
        place = cgutils.alloca_once_value(builder, idle)
        with cgutils.if_likely(builder, cgutils.is_not_null(builder, target)):
            pointer = convention.get_function_type(result, call.args).as_pointer()
            passed = [_bare(context, builder, *each) for each in zip(call.args, args, strict=True)]
            status, value = convention.call_function(
                builder, builder.inttoptr(target, pointer), result, call.args, passed
            )
            if checks_bounds():  # nothing else raises
                with cgutils.if_unlikely(builder, status.is_error):
                    convention.return_status_propagate(builder, status)
            builder.store(value, place)
        return builder.load(place)

    infer_global(stub, types.Function(Template))
    lower_builtin(stub, types.VarArg(types.Any))(lower)
    return stub
