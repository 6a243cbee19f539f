"""Logistic regression of outcomes on features."""

import numpy as np
from scipy import optimize, sparse, special

from bench.tuning.samples import Samples
from search.evaluation import LOGIT_SCORE, Evaluation, Terms
from search.evaluation.weights import MAX_WEIGHT

# The prior, as standard deviations in units of score.
NEAR_RULES = 70  # a weight, about the one that the rules give
NEAR_RULES_MATERIAL = 400
NEAR_NEIGHBOUR = 15  # neighbours in a smooth table, about each other
NEAR_OTHER_STAGE = 80  # a feature's opening weight, about its ending weight
NEARER_START = 4  # weights that were tuned before are trusted this many times as closely
# Positions of one game are far from independent, so each counts as part of an observation.
WORTH_OF_A_POSITION = 0.8
MAX_STEPS = 150


def fit(
    samples: Samples, evaluation: Evaluation, start: np.ndarray | None = None
) -> tuple[np.ndarray, float]:
    """The most probable weights, and their mean log loss on the samples."""
    counts = samples.features.astype(np.float32)
    stages = np.stack([samples.phases, 1 - samples.phases], axis=1) / LOGIT_SCORE
    centre = (evaluation.from_rules if start is None else start).astype(float)
    prior = _prior_precision(evaluation.terms) * (1 if start is None else NEARER_START**2)
    # Scaling each weight by its curvature lets L-BFGS finish in a hundred steps or so.
    curvature = WORTH_OF_A_POSITION / 6 * (counts.power(2).T @ stages**2)
    scale = (curvature.ravel() + prior.diagonal()) ** -0.5

    def losses(shift: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits = np.einsum("ij,ij->i", counts @ (centre + shift.reshape(-1, 2)), stages)
        return logits, np.logaddexp(0, logits) - samples.outcomes * logits

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        shift = scaled * scale
        logits, loss = losses(shift)
        slope = counts.T @ (stages * (special.expit(logits) - samples.outcomes)[:, None])
        pull = prior @ shift
        value = WORTH_OF_A_POSITION * loss.sum() + shift @ pull / 2
        return value, (WORTH_OF_A_POSITION * slope.ravel() + pull) * scale

    options = {"maxiter": MAX_STEPS, "maxcor": 40}
    highest = np.full(centre.shape, np.inf)
    for name in evaluation.terms.penalties:
        evaluation.terms.table(highest, name)[:] = 0
    bounds = optimize.Bounds(-np.inf, (highest - centre).ravel() / scale)
    found = optimize.minimize(
        objective, np.zeros(centre.size), jac=True, bounds=bounds, options=options
    )
    shift = found.x * scale
    weights = np.clip(np.rint(centre + shift.reshape(-1, 2)), -MAX_WEIGHT, MAX_WEIGHT)
    return weights.astype(np.int32), float(losses(shift)[1].mean())


def _prior_precision(terms: Terms) -> sparse.csr_array:
    index = np.arange(2 * terms.size).reshape(-1, 2)
    spread = np.full(index.shape, float(NEAR_RULES))
    terms.table(spread, "material")[:] = NEAR_RULES_MATERIAL
    identity = sparse.eye_array(index.size, format="csr")
    rows = [sparse.diags_array(1 / spread.ravel())]
    rows.append((identity[index[:, 0]] - identity[index[:, 1]]) / NEAR_OTHER_STAGE)
    for name, shape in terms.shapes.items():
        for axis in range(len(shape) - terms.smooth[name], len(shape)):
            table = np.moveaxis(terms.table(index, name), axis, 0)
            rows.append(
                (identity[table[1:].ravel()] - identity[table[:-1].ravel()]) / NEAR_NEIGHBOUR
            )
    stacked = sparse.vstack(rows, "csr")
    return stacked.T @ stacked
