"""Fit, threshold and calibrate the Omission and Stereotype SVMs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from classifiers.corpus import Row
from classifiers.models.svm import (
    FIRST_RULE,
    WEIGHED_CODES,
    Features,
    Svms,
    is_wording,
    rule_effects,
    rule_id,
    with_floor,
)
from classifiers.models.tagged import TaggedBatch
from classifiers.models.training.sampling import best_threshold, fonds_weights, inner_folds

_COST = 0.1
_POSITIVE_WEIGHT = 2.0
# A larger scale makes a weight cheaper, so what carries over to other collections is used first.
_RULE_SCALE, _TRAIT_SCALE, _WORDING_SCALE = 3.0, 0.6, 3.0
_FOLDS = 3
_THRESHOLDS = np.linspace(-0.3, 0.0, 13)


def train_svms(rows: Sequence[Row], tagged: TaggedBatch) -> Svms:
    rules = {m.rule.name for parse in tagged.parses for m in parse.matches if m.rule.weighed}
    features = Features(tagged, rules)
    used, columns = np.unique(features.ids, return_inverse=True)
    is_rule = used >= FIRST_RULE
    scale = np.select([is_rule, is_wording(used)], [_RULE_SCALE, _WORDING_SCALE], _TRAIT_SCALE)
    scale *= np.bincount(columns) > 1
    matrix = csr_matrix((features.values * scale[columns], (features.rows, columns)))
    matrix.eliminate_zeros()
    row_weights, folds = fonds_weights(rows), inner_folds(rows, _FOLDS)
    penalty, is_always = rule_effects(tagged)
    learnt = np.zeros((len(used), len(WEIGHED_CODES)), dtype=np.float32)
    intercepts, calibration = [], []
    for column, code in enumerate(WEIGHED_CODES):
        truth = np.array([code in row.codes for row in rows])
        held_out = np.zeros(len(rows))
        for fold in range(_FOLDS):
            rest = folds != fold
            fitted, intercept = _fit(matrix[rest], truth[rest], row_weights[rest])
            held_out[~rest] = matrix[~rest] @ fitted + intercept
        held_out -= penalty[:, column]
        always = is_always[:, column]
        ranked = np.where(always, np.inf, held_out)
        threshold = best_threshold(ranked, truth, row_weights, _THRESHOLDS)
        calibration.append(_calibrate(with_floor(held_out - threshold, always), truth, row_weights))
        fitted, intercept = _fit(matrix, truth, row_weights)
        learnt[:, column] = fitted * scale
        intercepts.append(intercept - threshold)
    weights = np.zeros((FIRST_RULE, len(WEIGHED_CODES)), dtype=np.float32)
    weights[used[~is_rule]] = learnt[~is_rule]
    rule_weights = {
        name: dict(zip(WEIGHED_CODES, learnt[used == rule_id(name)][0].tolist(), strict=True))
        for name in rules
    }
    return Svms(weights, np.array(intercepts), np.array(calibration).T, rule_weights)


def _fit(matrix: csr_matrix, truth: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    if len(set(truth)) < 2:
        return np.zeros(matrix.shape[1]), 1.0 if truth.any() else -1.0
    svm = LinearSVC(
        C=_COST, class_weight={True: _POSITIVE_WEIGHT}, dual=True, tol=0.1, random_state=0
    )
    svm.fit(matrix, truth, sample_weight=weights)
    return svm.coef_[0], float(svm.intercept_[0])


def _calibrate(margins: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Platt scaling. One made-up row at each end keeps it defined when a code never occurs."""
    fitted = LogisticRegression().fit(
        np.append(np.tanh(margins), [-1, 1])[:, None],
        np.append(truth, [False, True]),
        sample_weight=np.append(weights, [1, 1]),
    )
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
