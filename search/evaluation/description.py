"""What a game tells the evaluations about itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from search.evaluation.terms import Terms, terms_of_planes


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A game's features, and the weights and networks that are shipped for it."""

    terms: Terms
    from_rules: np.ndarray
    """Linear weights, of shape (features, 2), that come from the rules alone."""
    tuned_file: Path | None
    """The shipped weights: this game's own, or those of the game that it is a variant of."""
    planes: tuple[str, ...]
    """A name for each bitboard of `rules.planes`."""
    untuned: tuple[str, ...] = ()
    """The tables that the shipped weights do not speak for, which come from the rules."""
    variant: str | None = None
    """Games with the same variant take each other's networks. By default it is the family."""
    network_file: Path | None = None
    related_network_file: Path | None = None
    """The network of a similar game, from whose weights `train` sets out."""
    bot_settings: Mapping[str, float] = field(default_factory=dict)
    """Where this game is played better with other values than the bots' own defaults."""
    offsets: np.ndarray | None = None
    """For a game with changed pieces: what to add to the linear weights of the unchanged game.

    Its tables and planes may be longer than that game's, with the added kinds last.
    """


def plain_evaluation(planes: tuple[str, ...], variant: str) -> Evaluation:
    """For a game that says only what its planes are: every piece is worth a pawn."""
    terms = terms_of_planes(len(planes) - 1)
    weights = np.zeros((terms.size, 2), np.int32)
    terms.table(weights, "material")[:] = 100
    return Evaluation(terms, weights, None, planes=planes, variant=variant)
