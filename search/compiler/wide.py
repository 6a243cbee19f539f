"""The 128-bit bitboard of a large board, as a type that numba compiles.

It has `&`, `|`, `^`, `~`, `<<`, `==` and a truth value, and no arithmetic. An integer that meets
one is widened with its sign, so 0 is no square and -1 is every square. In a numpy record or array
it is a field of 16 bytes, with the low word first.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable
from numba.np import numpy_support

WORD, BITS = ir.IntType(64), ir.IntType(128)
_STORED = ir.LiteralStructType([WORD, WORD], packed=True)  # numpy does not align it


class WideType(types.Type):
    """It is no `types.Integer`, because numba would narrow that to 64 bits."""

    bitwidth = 128

    def __init__(self) -> None:
        super().__init__("wide")

    def unify(self, context: Any, other: Any) -> Any:
        return self if _is_bits(other) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if _is_bits(other) else None


WIDE, _FIELD, _as_dtype = WideType(), np.dtype("V16"), numpy_support.as_dtype
numpy_support.FROM_DTYPE[_FIELD] = WIDE
numpy_support.as_dtype = lambda kind: _FIELD if kind == WIDE else _as_dtype(kind)


def _is_bits(value: Any) -> bool:
    return isinstance(value, WideType | types.Integer | types.Boolean)


def halves(builder: Any, bits: Any) -> tuple[Any, Any]:
    """The low word and the high one."""
    return builder.trunc(bits, WORD), builder.trunc(builder.lshr(bits, BITS(64)), WORD)


@register_model(WideType)
class _WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, wide: WideType) -> None:
        super().__init__(manager, wide, BITS)

    def get_data_type(self) -> Any:
        return _STORED

    def as_data(self, builder: Any, value: Any) -> Any:
        low, high = halves(builder, value)
        return builder.insert_value(builder.insert_value(_STORED(None), low, 0), high, 1)

    def from_data(self, builder: Any, value: Any) -> Any:
        low, high = (builder.zext(builder.extract_value(value, half), BITS) for half in (0, 1))
        return builder.or_(low, builder.shl(high, BITS(64)))


@lower_cast(types.Boolean, WideType)
@lower_cast(types.Integer, WideType)
def _widen(context: Any, builder: Any, source: Any, wide: Any, value: Any) -> Any:
    if isinstance(source, types.Literal):
        return BITS(int(source.literal_value))
    return builder.sext(context.cast(builder, value, source, types.int64), BITS)


def _define(result: Any, emit: Callable[..., Any], *functions: Any, operands: int = 2) -> None:
    """`emit` gets the builder and the operands, which are all widened."""

    def typed(*given: Any) -> Any:
        fits = WIDE in given and all(map(_is_bits, given))
        return result(*[WIDE] * operands) if fits else None

    typer = (lambda left, right: typed(left, right)) if operands == 2 else lambda one: typed(one)
    for function in functions:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[WideType] * operands)(
            lambda context, builder, call, args: emit(builder, *args)
        )


def _compared(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right=None: builder.icmp_unsigned(sign, left, right or BITS(0))


_define(WIDE, ir.IRBuilder.and_, operator.and_, operator.iand)
_define(WIDE, ir.IRBuilder.or_, operator.or_, operator.ior)
_define(WIDE, ir.IRBuilder.xor, operator.xor, operator.ixor)
_define(WIDE, ir.IRBuilder.shl, operator.lshift)
_define(WIDE, ir.IRBuilder.not_, operator.invert, operands=1)
_define(types.boolean, _compared("=="), operator.eq)
_define(types.boolean, _compared("!="), operator.ne)
_define(types.boolean, _compared("=="), operator.not_, operands=1)
_define(types.boolean, _compared("!="), bool, operands=1)
