"""What a guided search does at its roots: noise before it, and a policy and a move after.

Gumbel selection is that of Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by
planning with Gumbel" (ICLR 2022). Arrays are (games, moves), padded to the widest root.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from search.game.codes import DRAW, LOSS, WIN
from search.mcts.guidance import Guidance
from search.mcts.puct import VISIT_OFFSET
from search.mcts.tree import ROOT

_TINY = 1e-30
_FAR = 1 << 20  # more plies than any proof has


class Searched(NamedTuple):
    """What a search of several games found. A row of moves is padded with -1 in `legal`."""

    actions: np.ndarray
    """(games,): the action to play."""
    values: np.ndarray
    """(games,): from -1 to 1, for the side to move."""
    legal: np.ndarray
    """(games, moves): the actions that were searched."""
    policies: np.ndarray
    """(games, moves): the policy to learn, over `legal`."""
    visits: np.ndarray
    """(games, moves)"""

    def dense_policies(self, actions: int) -> np.ndarray:
        """(games, actions): the policies over the whole action space."""
        dense = np.zeros((len(self.legal), actions), np.float32)
        games, moves = np.nonzero(self.legal >= 0)
        dense[games, self.legal[games, moves]] = self.policies[games, moves]
        return dense


@lru_cache(maxsize=8)
def halving_schedule(simulations: int, considered: int) -> np.ndarray:
    """For each simulation and number of moves: the visits that the move to try has had."""
    schedule = np.zeros((simulations, considered + 1), np.int32)
    for moves in range(1, considered + 1):
        rounds, left, visits, due = max((moves - 1).bit_length(), 1), moves, 0, list[int]()
        while len(due) < simulations:
            for _ in range(max(1, simulations // (rounds * left))):
                due += [visits] * left
                visits += 1
            left = max(left // 2, min(moves, 2))
        schedule[:, moves] = due[:simulations]
    return schedule


class Roots:
    """The roots of trees that have been evaluated, and are now to be searched."""

    def __init__(
        self, trees: np.ndarray, actions: np.ndarray, guidance: Guidance, rng: np.random.Generator
    ) -> None:
        self._guidance, self._rng, self._nodes = guidance, rng, trees[:, ROOT]
        counts = self._nodes["children"]
        self._real = real = np.arange(counts.max()) < counts[:, None]
        self._children = trees[:, ROOT + 1 : ROOT + 1 + real.shape[1]]
        self._legal = np.where(real, actions[:, : real.shape[1]], -1).astype(np.int64)
        self._own_values = -self._nodes["total"] / np.maximum(self._nodes["visits"], 1)
        self.earlier = self._children["visits"].copy()
        """The visits that each move has from a tree that was kept."""
        self._priors = np.where(real, self._children["prior"], 0).astype(np.float64) + _TINY
        self.draws = np.empty((0, 0))
        """For Gumbel selection: each move's logit, plus its noise."""
        if guidance.root == "gumbel":
            self.draws = np.log(self._priors) + (
                rng.gumbel(size=real.shape) if guidance.noise else 0
            )
        elif guidance.noise:
            noise = _normalised((rng.gamma(guidance.alpha, size=real.shape) + _TINY) * real)
            self._children["prior"] = self._priors + guidance.noise_share * (noise - self._priors)

    def conclude(self) -> Searched:
        guidance, children = self._guidance, self._children
        visits = np.where(self._real, children["visits"], 0)
        proofs = np.where(self._real, children["proof"], 0)
        means = np.where(proofs, _PROOF_VALUES[proofs], children["total"] / np.maximum(visits, 1))
        worthy = self._worthy(proofs)
        if guidance.root == "gumbel":
            means = np.where((visits > 0) | (proofs > 0), means, self._mixed_values(visits, means))
            merits = (VISIT_OFFSET + visits.max(1, keepdims=True)) * guidance.value_scale / 2
            merits = merits * means
            policies = _softmax(np.where(worthy, np.log(self._priors) + merits, -np.inf))
            ties = self.draws + merits
        else:
            means = np.where((visits > 0) | (proofs > 0), means, self._own_values[:, None])
            policies = _normalised(np.where(worthy, visits + 1e-9 * self._priors, 0))
            ties = means + 1e-9 * self._priors
        # Of several wins at once only one has been visited, and it is no better for that.
        won = self._nodes["proof"] == LOSS
        policies[won] = _normalised(worthy[won])

        if guidance.temperature:
            with np.errstate(divide="ignore"):
                scores = np.log(policies) / guidance.temperature + self._rng.gumbel(size=ties.shape)
        else:
            ranks = np.where(worthy, visits - self.earlier * (guidance.root == "gumbel"), -1)
            scores = np.where(ranks == ranks.max(1, keepdims=True), ties, -np.inf)
        actions = self._legal[np.arange(len(scores)), scores.argmax(1)]
        values = np.clip((policies * means).sum(1), -1, 1).astype(np.float32)
        return Searched(actions, values, self._legal, policies.astype(np.float32), visits)

    def _worthy(self, proofs: np.ndarray) -> np.ndarray:
        """The quickest proven wins, else the moves not proven lost, else the slowest losses."""
        plies = self._children["plies"]
        ranks = np.where(proofs == WIN, _FAR - plies, np.where(proofs == LOSS, plies - _FAR, 0))
        ranks[~self._real] = -2 * _FAR
        return ranks == ranks.max(1, keepdims=True)

    def _mixed_values(self, visits: np.ndarray, means: np.ndarray) -> np.ndarray:
        """The worth of an untried move: between the evaluator's value and the tried moves'."""
        tried, total = self._priors * (visits > 0), visits.sum(1)
        searched = (tried * means).sum(1) / np.maximum(tried.sum(1), _TINY)
        return ((self._own_values + total * searched) / (1 + total))[:, None]


_PROOF_VALUES = np.zeros(DRAW + 1)
_PROOF_VALUES[[WIN, LOSS]] = 1, -1


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(1, keepdims=True)


def _softmax(logits: np.ndarray) -> np.ndarray:
    return _normalised(np.exp(logits - logits.max(1, keepdims=True)))
