"""Two things that the search asks of the processor, and that numba has no words for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler import llvm

LANES = 16
PLACE_BITS = 13  # enough for a place in the longest list of moves
LAST_PLACE = (1 << PLACE_BITS) - 1

_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), builder.trunc(value, _WORD), _WORD(0))
    return builder.shuffle_vector(first, first, _VECTOR(None))


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to bring an item, counted through all axes, into the cache."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        place = builder.bitcast(
            llvm.address(context, builder, array, *args), ir.IntType(8).as_pointer()
        )
        llvm.call(builder, "llvm.prefetch.p0", ir.VoidType(), [place, _WORD(0), _WORD(3), _WORD(1)])

    return types.none(array, types.int64), emit


@intrinsic
def greatest(typing: Any, values: Any, start: Any, place: Any, count: Any) -> Any:
    """The greatest `value << PLACE_BITS | LAST_PLACE - place` of LANES places from `place` on.

    Places count from `start`, and those from `count` on are read but ignored.
    """

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        first = llvm.address(context, builder, values, args[0], builder.add(args[1], args[2]))
        loaded = builder.load(builder.bitcast(first, _VECTOR.as_pointer()), align=4, typ=_VECTOR)
        places = builder.add(_spread(builder, args[2]), _VECTOR(list(range(LANES))))
        tagged = builder.or_(
            builder.shl(loaded, _VECTOR([PLACE_BITS] * LANES)),
            builder.sub(_VECTOR([LAST_PLACE] * LANES), places),
        )
        listed = builder.icmp_signed("<", places, _spread(builder, args[3]))
        tagged = builder.select(listed, tagged, _VECTOR([-(2**31)] * LANES))
        most = llvm.call(builder, f"llvm.vector.reduce.smax.v{LANES}i32", _WORD, [tagged])
        return builder.sext(most, ir.IntType(64))

    return (types.int64(values, *[types.int64] * 3), emit) if values.dtype == types.int32 else None
