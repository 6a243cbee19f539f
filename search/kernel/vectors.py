"""Vectors of 32 lanes, for kernels.

They are LLVM's portable vectors. It compiles each operation to AVX-512, AVX2, SSE2 or NEON,
whichever the CPU has, and integer results are the same on all of them. Integer lanes wrap.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from search.compiler import llvm

LANES = 32
_INDEX = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int = LANES) -> None:
        self.dtype, self.lanes = dtype, lanes
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


_PAIR_SUMS = Vector(types.int32, LANES // 2)


def _place(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """The address of LANES items of a flat array. NUMBA_BOUNDSCHECK covers the last of them."""
    for edge in (index, builder.add(index, index.type(LANES - 1))):
        llvm.check_index(context, builder, array_type, array, edge)
    vector = context.get_value_type(Vector(array_type.dtype))
    return builder.bitcast(
        llvm.address(context, builder, array_type, array, index), vector.as_pointer()
    )


def _spread(builder: Any, like: Any, value: Any) -> Any:
    first = builder.insert_element(like.type(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, like.type.count)(None))


def _below(builder: Any, vector: Vector, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if vector.is_float else builder.icmp_signed)("<", left, right)


def _zeros(vector: Vector) -> Callable[[], Any]:
    def zeros(typing: Any) -> Any:
        return vector(), lambda context, *_: context.get_value_type(vector)(None)

    return intrinsic(zeros)


def _lanewise(on_integers: str, on_floats: str) -> Callable[[Any, Any], Any]:
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
            other = args[1] if right == left else _spread(builder, args[0], args[1])
            if left.is_float:
                return getattr(builder, on_floats)(args[0], other, flags=["contract"])
            return getattr(builder, on_integers)(args[0], other)

        return left(left, left if right == left else left.dtype), emit

    return intrinsic(operation)


zero_floats = _zeros(Vector(types.float32))
zero_pair_sums = _zeros(_PAIR_SUMS)
plus = _lanewise("add", "fadd")
"""A vector plus another, or plus a number in every lane."""
times = _lanewise("mul", "fmul")


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        place = _place(context, builder, array, *args)
        return builder.load(place, align=1, typ=context.get_value_type(call.return_type))

    return Vector(array.dtype)(array, types.int64), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> None:
        builder.store(args[2], _place(context, builder, array, *args[:2]), align=1)

    return types.none(array, types.int64, Vector(array.dtype)), emit


@intrinsic
def clip(typing: Any, vector: Any, top: Any) -> Any:
    """Each lane held between zero and `top`."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        lanes, zero, limit = args[0], args[0].type(None), _spread(builder, *args)
        lanes = builder.select(_below(builder, vector, zero, lanes), lanes, zero)
        return builder.select(_below(builder, vector, lanes, limit), lanes, limit)

    return vector(vector, vector.dtype), emit


@intrinsic
def zero_from(typing: Any, vector: Any, top: Any) -> Any:
    """Zero in place of each lane that is `top` or more."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        under = _below(builder, vector, args[0], _spread(builder, *args))
        return builder.select(under, args[0], args[0].type(None))

    return vector(vector, vector.dtype), emit


@intrinsic
def pair_sums(typing: Any, left: Any, right: Any) -> Any:
    """The 32-bit products of 16-bit lanes, with neighbours added. On x86 this is `pmaddwd`."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        products = builder.mul(*(builder.sext(v, ir.VectorType(_INDEX, LANES)) for v in args))
        halves = (ir.VectorType(_INDEX, LANES // 2)(list(range(odd, LANES, 2))) for odd in (0, 1))
        return builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))

    return _PAIR_SUMS(Vector(types.int16), Vector(types.int16)), emit


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        lanes, add = args[0], builder.fadd if vector.is_float else builder.add
        while (half := lanes.type.count // 2) >= 1:
            picks = (ir.VectorType(_INDEX, half)(list(range(at, at + half))) for at in (0, half))
            lanes = add(*(builder.shuffle_vector(lanes, lanes, pick) for pick in picks))
        return builder.extract_element(lanes, _INDEX(0))

    return vector.dtype(vector), emit


@intrinsic
def replace_words(typing: Any, words: Any, old: Any, new: Any, changes: Any, values: Any) -> Any:
    """Write a pair of tuples, interleaved, to `words[new:]`, without a branch.

    `changes` gets the bits in which each differs from `words[old:]`. The result has a bit for each
    word that differs at all.
    """

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        data = llvm.address(context, builder, words, args[0])
        differences = llvm.address(context, builder, changes, args[3])
        before, after = builder.gep(data, [args[1]]), builder.gep(data, [args[2]])
        word, bits = ir.IntType(64), words.dtype
        changed = word(0)
        for index in range(2 * len(values[0])):
            old, new, change = (
                builder.gep(at, [word(index)]) for at in (before, after, differences)
            )
            value = builder.extract_value(args[4], [index % 2, index // 2])
            difference = builder.xor(value, context.unpack_value(builder, bits, old))
            context.pack_value(builder, bits, value, new)
            context.pack_value(builder, bits, difference, change)
            differs = builder.icmp_unsigned("!=", difference, value.type(0))
            changed = builder.or_(changed, builder.shl(builder.zext(differs, word), word(index)))
        return changed

    pair = types.UniTuple(types.UniTuple(words.dtype, len(values[0])), 2)
    return types.int64(words, types.int64, types.int64, changes, pair), emit
