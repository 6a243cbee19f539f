"""The one call through which every search scores a position, and the memory behind it."""

# mypy: disable-error-code="empty-body"

from pathlib import Path
from typing import Any

import numpy as np

from search.compiler.dispatch import dispatched, tagged_type
from search.compiler.jit import Record, inline
from search.evaluation import nnue
from search.evaluation.linear import linear_score
from search.evaluation.scale import faded

MAX_FEATURES = 1024  # of a linear evaluation
FULL_TRUST = 1024  # the `trust` at which the linear score counts in full
POLICY_FIELD = ("policy", "i8")  # every evaluator has the address of a policy's weights


@dispatched
def static_score(evaluator: Record, state: Record, source: int, frame: int) -> int:
    """The score for the side to move.

    A network keeps its sums in `frame`, and works them out from those in `source`. Any frame that
    was filled will do, `frame` itself too. The nearer its position, the less work there is.
    """


@inline
def _linear_plus_network(evaluator: Record, state: Record, source: int, frame: int) -> int:
    # Either part may be absent. That is found as it runs, so one compiled search serves all.
    score = 0
    if evaluator.trust:
        score = linear_score(state, evaluator.weights) * evaluator.trust // FULL_TRUST
    if evaluator.hidden:
        score += nnue.network_score(evaluator, state, source, frame)
    return faded(state, score)


BUILT_IN: np.dtype[Any] = tagged_type(
    "evaluator",
    [*nnue.FIELDS, ("weights", "i8", (MAX_FEATURES,)), ("trust", "i8"), POLICY_FIELD],
    [Path(__file__)],
    {static_score: _linear_plus_network},
)
