"""A correction: what the decisions on one code add to the shipped model's log odds."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy  # Its parts load when first used, which spares every command their time.

from classifiers.models.adaptation.cases import THRESHOLD, Cases, columns

# Undecided descriptions of which the shipped model is sure hold the rest of a fonds where it was.
# Without them, agreeing with flag after flag would teach "flag everything".
ANCHOR_WEIGHT = 0.1
SURE = 2.0
MOST_WEIGHTS = 10_000


@dataclass(frozen=True)
class Correction:
    ids: np.ndarray
    weights: np.ndarray

    def shifts(self, cases: Cases) -> np.ndarray:
        return columns(cases.matrix, self.ids) @ self.weights

    @classmethod
    def fit(cls, code: str, cases: Cases, answers: np.ndarray, anchors: Cases) -> Self:
        """Logistic regression that starts from the shipped model and moves only on evidence."""
        anchors = anchors.take(np.flatnonzero(abs(anchors.log_odds[code] - THRESHOLD) > SURE))
        ids = np.unique(cases.matrix.indices)
        matrix = columns(scipy.sparse.vstack([cases.matrix, anchors.matrix], format="csr"), ids)
        transposed = matrix.T.tocsr()
        offsets = np.r_[cases.log_odds[code], anchors.log_odds[code]]
        targets = np.r_[answers, scipy.special.expit(anchors.log_odds[code])]
        firmness = np.r_[np.ones(len(cases)), np.full(len(anchors), ANCHOR_WEIGHT)]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = offsets + matrix @ weights
            value = firmness @ log_loss(odds, targets) + weights @ weights / 2
            return value, transposed @ (firmness * (scipy.special.expit(odds) - targets)) + weights

        weights = np.zeros(len(ids))
        if len(ids):
            weights = scipy.optimize.minimize(
                loss, weights, jac=True, method="L-BFGS-B", tol=1e-5
            ).x
        kept = np.sort(np.argsort(-np.abs(weights), kind="stable")[:MOST_WEIGHTS])
        return cls(ids[kept], weights[kept].round(4))


def log_loss(log_odds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, log_odds) - targets * log_odds
