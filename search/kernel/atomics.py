"""Changing a field of a record that other threads change too."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _place(context: Any, builder: Any, record: Any, name: Any, pointer: Any) -> Any:
    kind = context.get_value_type(record.typeof(name.literal_value))
    first = builder.bitcast(pointer, context.get_value_type(types.uint8).as_pointer())
    offset = context.get_constant(types.intp, record.offset(name.literal_value))
    return builder.bitcast(builder.gep(first, [offset]), kind.as_pointer())


@intrinsic(prefer_literal=True)
def fetch_add(typing: Any, record: Any, name: Any, amount: Any) -> Any:
    """Add to the integer field of that name, and return what it held."""
    if not isinstance(name, types.StringLiteral):
        return None
    kind = record.typeof(name.literal_value)

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        place = _place(context, builder, record, name, args[0])
        return builder.atomic_rmw("add", place, args[2], "seq_cst")

    return kind(record, name, kind), emit


@intrinsic(prefer_literal=True)
def claim(typing: Any, record: Any, name: Any, value: Any) -> Any:
    """Set the field if it is 0, and return what it now holds.

    A thread that then reads the value also sees all that was written before it.
    """
    if not isinstance(name, types.StringLiteral):
        return None
    kind = record.typeof(name.literal_value)

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        place = _place(context, builder, record, name, args[0])
        outcome = builder.cmpxchg(place, args[2].type(0), args[2], "seq_cst", "seq_cst")
        held, won = (builder.extract_value(outcome, part) for part in (0, 1))
        return builder.select(won, args[2], held)

    return kind(record, name, kind), emit
