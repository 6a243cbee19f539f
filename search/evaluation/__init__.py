"""Scoring a position: by a network, by linear weights, or by a user's own function."""

from typing import TYPE_CHECKING

from search.lazy import lazy_names

if TYPE_CHECKING:
    from search.evaluation.description import Evaluation
    from search.evaluation.linear import (
        CROWDING,
        SCORE_PER_MOVE,
        evaluate,
        expected_moves,
        packed_weights,
        weights_from_moves,
    )
    from search.evaluation.scale import MAX_EVALUATION
    from search.evaluation.terms import Terms, folded, term
    from search.game.codes import LOGIT_SCORE
else:
    __getattr__ = lazy_names(__name__)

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
