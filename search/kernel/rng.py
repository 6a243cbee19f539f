"""Random numbers for kernels: SplitMix64, with its state in an array of one int64."""

import numpy as np

from search.compiler.jit import Array, inline
from search.kernel.bits import shr, signed, wrapping_add

_STEP = signed(0x9E3779B97F4A7C15)
_FIRST = signed(0xBF58476D1CE4E5B9)
_SECOND = signed(0x94D049BB133111EB)


def seeded(seed: int) -> np.ndarray:
    return np.array([signed(seed * 0xD1342543DE82EF95 + 1)], np.int64)


@inline
def mix(value: int) -> int:
    """Scramble an integer. Zero stays zero."""
    value = (value ^ shr(value, 30)) * _FIRST
    value = (value ^ shr(value, 27)) * _SECOND
    return value ^ shr(value, 31)


@inline
def random_below(rng: Array, bound: int) -> int:
    """An integer from 0 to `bound` - 1. The bound is under 2**31."""
    rng[0] = wrapping_add(rng[0], _STEP)
    return shr(shr(mix(rng[0]), 32) * bound, 32)
