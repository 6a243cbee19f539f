"""The unit of score that every evaluation shares."""

from search.compiler.jit import Record, inline
from search.game.codes import NO_PROGRESS_PLIES

MAX_EVALUATION = 20_000  # well below every proven score
FADE_PLIES = 256  # each ply without progress takes one part in this many off a score


@inline
def bounded(score: int) -> int:
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, score))


@inline
def faded(state: Record, score: int) -> int:
    """A lead is worth less as the no-progress draw nears."""
    return bounded(score - score * min(state.clock, NO_PROGRESS_PLIES) // FADE_PLIES)
