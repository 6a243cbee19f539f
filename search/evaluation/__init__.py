"""Scoring a position: by a network, by linear weights, or by a user's own function."""

from search.evaluation.description import Evaluation
from search.evaluation.linear import (
    CROWDING,
    SCORE_PER_MOVE,
    Terms,
    evaluate,
    expected_moves,
    folded,
    packed_weights,
    term,
    weights_from_moves,
)
from search.evaluation.scale import LOGIT_SCORE, MAX_EVALUATION

__all__ = [
    "CROWDING",
    "LOGIT_SCORE",
    "MAX_EVALUATION",
    "SCORE_PER_MOVE",
    "Evaluation",
    "Terms",
    "evaluate",
    "expected_moves",
    "folded",
    "packed_weights",
    "term",
    "weights_from_moves",
]
