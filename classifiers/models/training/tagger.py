"""Fit the linguistic tagger from codes that people gave to whole descriptions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from classifiers.corpus import Row
from classifiers.engine.batch import Batch
from classifiers.engine.language import Language
from classifiers.models.features import WordHashes
from classifiers.models.tagger import (
    TABLE_SIZE,
    TAGGED_CODES,
    LinguisticTagger,
    candidate_features,
    logistic,
)
from classifiers.models.training.sampling import best_threshold, fonds_weights, inner_folds

_PENALTY = 1.0
# The chance that a description has the code for some reason other than a listed word.
_LEAK = 0.01
_THRESHOLDS = np.linspace(0.2, 0.48, 15)


def train_tagger(
    language: Language, rows: Sequence[Row], batch: Batch, hashes: WordHashes
) -> tuple[LinguisticTagger, np.ndarray]:
    """The tagger, and out-of-fold probabilities for every position of the batch."""
    positions, features = candidate_features(language, batch, hashes)
    owners = batch.owners[positions]
    folds = inner_folds(rows, 3)[owners]
    row_weights = fonds_weights(rows) * [not row.repeat for row in rows]
    held_out = np.zeros((len(batch.words), len(TAGGED_CODES)))
    weights, thresholds = [], []
    for column, code in enumerate(TAGGED_CODES):
        truth = np.array([code in row.codes for row in rows])
        for fold in range(3):
            fitted = _fit(features[folds != fold], owners[folds != fold], truth, row_weights)
            scores = fitted[features[folds == fold]].sum(axis=1)
            held_out[positions[folds == fold], column] = logistic(scores)
        by_row = np.zeros(len(rows))
        np.maximum.at(by_row, owners, held_out[positions, column])
        thresholds.append(best_threshold(by_row, truth, row_weights, _THRESHOLDS))
        weights.append(_fit(features, owners, truth, row_weights))
    tagger = LinguisticTagger(np.stack(weights, axis=1).astype(np.float32), np.array(thresholds))
    return tagger, held_out


def _fit(
    features: np.ndarray, owners: np.ndarray, truth: np.ndarray, row_weights: np.ndarray
) -> np.ndarray:
    """A noisy-or model: a description has the code if any one of its words earns it."""
    table = np.zeros(TABLE_SIZE)
    if not len(features):
        return table
    used, columns = np.unique(features, return_inverse=True)
    columns = columns.reshape(features.shape)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = weights[columns].sum(axis=1)
        hazard = _LEAK + np.bincount(owners, np.logaddexp(0, scores), len(truth))
        by_row = np.where(truth, -np.log(-np.expm1(-hazard)), hazard)
        slope = row_weights * np.where(truth, np.exp(-hazard) / np.expm1(-hazard), 1)
        by_word = np.repeat(slope[owners] * logistic(scores), features.shape[1])
        gradient = np.bincount(columns.ravel(), by_word, len(used)) + _PENALTY * weights
        return float(row_weights @ by_row + _PENALTY * weights @ weights / 2), gradient

    start = np.zeros(len(used))
    table[used] = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return table
