"""Whether a position is a check. It stands alone so that no change of drawing recompiles it."""

from search.compiler.jit import Array, kernel
from search.game import rules


@kernel
def in_check(packed: Array) -> bool:
    return rules.in_check(packed[0])
