"""Reading a position's bitboard for each kind of piece. The code is unrolled for their number."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler import llvm

_WORD = ir.IntType(64)


def _words(context: Any, builder: Any, array_type: Any, array: Any) -> list[Any]:
    first = llvm.address(context, builder, array_type, array)
    places = (builder.gep(first, [_WORD(n)]) for n in range(array_type.shape[0]))
    return [context.unpack_value(builder, array_type.dtype, place) for place in places]


@intrinsic
def kind_at(typing: Any, kinds: Any, square: Any) -> Any:
    """Which of the bitboards has a square. It is 0 if none has."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        words, found = _words(context, builder, kinds, args[0]), _WORD(0)
        for digit in range((len(words) - 1).bit_length()):
            having = _WORD(0)
            for kind, word in enumerate(words):
                having = builder.or_(having, word) if kind >> digit & 1 else having
            bit = builder.and_(builder.lshr(having, args[1]), _WORD(1))
            found = builder.or_(found, builder.shl(bit, _WORD(digit)))
        return found

    return types.int64(kinds, types.int64), emit


@intrinsic
def each_kind(typing: Any, kinds: Any, squares: Any) -> Any:
    """A tuple of the bitboards, each cut down to some squares."""
    result = types.UniTuple(kinds.dtype, kinds.shape[0])

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        words = _words(context, builder, kinds, args[0])
        return context.make_tuple(builder, result, [builder.and_(word, args[1]) for word in words])

    return result(kinds, kinds.dtype), emit


@intrinsic
def fold_kinds(typing: Any, step: Any, kinds: Any, total: Any, others: Any) -> Any:
    """`total = step(kind, total, *others)` for each kind, so that each has its own branches."""
    signature = step.get_call_type(typing, (types.int64, types.int64, *others), {})

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        function, found = context.get_function(step, signature), args[2]
        rest = [builder.extract_value(args[3], index) for index in range(len(others))]
        for kind in range(kinds.shape[0]):
            with llvm.turn(builder, kind):
                found = function(builder, [_WORD(kind), found, *rest])
        return found

    return types.int64(step, kinds, types.int64, others), emit
