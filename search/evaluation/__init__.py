"""Scoring a position: by a network, by linear weights, or by a user's own function."""

from typing import TYPE_CHECKING

from search.lazy import lazy_names

if TYPE_CHECKING:
    from search.evaluation.description import Evaluation
    from search.evaluation.linear import evaluate, packed_weights, weights_from_moves
    from search.evaluation.terms import Terms
    from search.game.codes import LOGIT_SCORE
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "LOGIT_SCORE",
    "Evaluation",
    "Terms",
    "evaluate",
    "packed_weights",
    "weights_from_moves",
]
