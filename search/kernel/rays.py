"""The attacks of many sliders at once: a Kogge-Stone fill, with one vector lane a direction.

LLVM maps the eight lanes onto whatever vectors the CPU has. There is no branch to mispredict.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler import llvm
from search.game.board import DIAGONAL, ORTHOGONAL, ray
from search.kernel.bits import bitboard

_WORD = ir.IntType(64)
_ALL = (*ORTHOGONAL, *DIAGONAL)
# Only AVX-512 rotates a lane. Elsewhere the directions up the board and those down it each have a
# vector, and are shifted.
_ROTATES = llvm.cpu_has("avx512f")
_UP = tuple((files, ranks) for files, ranks in _ALL if files + 8 * ranks > 0)
_VECTORS = (_ALL,) if _ROTATES else (_UP, tuple((-files, -ranks) for files, ranks in _UP))
_LANES = ir.VectorType(_WORD, len(_VECTORS[0]))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    return llvm.call(builder, f"llvm.{name}.v{_LANES.count}i64", result, args)


def _spread(builder: Any, straight: Any, slanted: Any) -> Any:
    lanes = ir.Constant(_LANES, None)
    for lane, direction in enumerate(_VECTORS[0]):
        value = straight if direction in ORTHOGONAL else slanted
        lanes = builder.insert_element(lanes, value, _WORD(lane))
    return lanes


def _attacks(builder: Any, directions: Any, straight: Any, slanted: Any, blockers: Any) -> Any:
    offsets = [files + 8 * ranks for files, ranks in directions]

    def moved(lanes: Any, steps: int) -> Any:
        if _ROTATES:
            places = ir.Constant(_LANES, [offset * steps % 64 for offset in offsets])
            return _call(builder, "fshl", _LANES, lanes, lanes, places)
        shift = builder.shl if offsets[0] > 0 else builder.lshr
        return shift(lanes, ir.Constant(_LANES, [abs(offset) * steps for offset in offsets]))

    # A step must not land where it would have had to wrap around the board.
    ends = [bitboard(s for at in range(64) for s in ray(at, x, y, 1)) for x, y in directions]
    landings, empty = ir.Constant(_LANES, ends), builder.not_(blockers)
    reached = _spread(builder, straight, slanted)
    passable = builder.and_(_spread(builder, empty, empty), landings)
    for steps in (1, 2, 4):
        reached = builder.or_(reached, builder.and_(passable, moved(reached, steps)))
        passable = builder.and_(passable, moved(passable, steps))
    return builder.and_(moved(reached, 1), landings)


@intrinsic
def slider_attacks(typing: Any, straight: Any, slanted: Any, blockers: Any) -> Any:
    """All squares that some rook-like or bishop-like piece attacks."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        found = reduce(builder.or_, (_attacks(builder, each, *args) for each in _VECTORS))
        return _call(builder, "vector.reduce.or", _WORD, found)

    return types.int64(*[types.int64] * 3), emit


@intrinsic
def count_slides(typing: Any, straight: Any, slanted: Any, blockers: Any, targets: Any) -> Any:
    """The number of their moves to `targets`. In one direction no two sliders share a square."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        attacks = [_attacks(builder, each, *args[:3]) for each in _VECTORS]
        moves = (builder.and_(each, _spread(builder, args[3], args[3])) for each in attacks)
        counts = reduce(builder.add, (_call(builder, "ctpop", _LANES, each) for each in moves))
        return _call(builder, "vector.reduce.add", _WORD, counts)

    return types.int64(*[types.int64] * 4), emit
