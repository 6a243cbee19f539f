"""The attacks of many sliders at once: a Kogge-Stone fill, with one vector lane a direction.

LLVM maps the eight lanes onto whatever vectors the CPU has. There is no branch to mispredict.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiler import llvm
from search.game.board import DIAGONAL, ORTHOGONAL, ray
from search.kernel.bits import bitboard

_DIRECTIONS = (*ORTHOGONAL, *DIAGONAL)
_WORD = ir.IntType(64)
_LANES = ir.VectorType(_WORD, len(_DIRECTIONS))
# A step is a rotation, and must not land where it would have had to wrap around the board.
_STEPS = [files + 8 * ranks for files, ranks in _DIRECTIONS]
_LANDINGS = [bitboard(s for start in range(64) for s in ray(start, *d, 1)) for d in _DIRECTIONS]


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    return llvm.call(builder, f"llvm.{name}.v8i64", result, args)


def _spread(builder: Any, straight: Any, slanted: Any) -> Any:
    lanes = ir.Constant(_LANES, None)
    for lane in range(len(_DIRECTIONS)):
        value = straight if lane < len(ORTHOGONAL) else slanted
        lanes = builder.insert_element(lanes, value, _WORD(lane))
    return lanes


def _attacks(builder: Any, straight: Any, slanted: Any, blockers: Any) -> Any:
    def moved(lanes: Any, steps: int) -> Any:
        places = ir.Constant(_LANES, [step * steps % 64 for step in _STEPS])
        return _call(builder, "fshl", _LANES, lanes, lanes, places)

    landings = ir.Constant(_LANES, _LANDINGS)
    empty = builder.not_(blockers)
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
        return _call(builder, "vector.reduce.or", _WORD, _attacks(builder, *args))

    return types.int64(*[types.int64] * 3), emit


@intrinsic
def count_slides(typing: Any, straight: Any, slanted: Any, blockers: Any, targets: Any) -> Any:
    """The number of their moves to `targets`. In one direction no two sliders share a square."""

    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        moves = builder.and_(_attacks(builder, *args[:3]), _spread(builder, args[3], args[3]))
        return _call(builder, "vector.reduce.add", _WORD, _call(builder, "ctpop", _LANES, moves))

    return types.int64(*[types.int64] * 4), emit
