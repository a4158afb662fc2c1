"""Inner folds, row weights and thresholds that favour collections the model has not seen."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifiers.corpus import Row

# A fonds with more rows than this counts for less than its size.
_TYPICAL_FONDS = 300


def inner_folds(rows: Sequence[Row], count: int) -> np.ndarray:
    """A fold for each row. Fonds stay whole, unless there are too few of them."""
    sizes = Counter(row.fonds for row in rows)
    if len(sizes) < 2 * count:
        return np.arange(len(rows)) % count
    fold_of = {fonds: rank % count for rank, (fonds, _) in enumerate(sizes.most_common())}
    return np.array([fold_of[row.fonds] for row in rows])


def fonds_weights(rows: Sequence[Row]) -> np.ndarray:
    """Keep the habits of one or two very large fonds from becoming the model's."""
    sizes = Counter(row.fonds for row in rows)
    return np.array([min(1, _TYPICAL_FONDS / sizes[row.fonds]) ** 0.4 for row in rows])


def best_threshold(
    scores: np.ndarray, truth: np.ndarray, weights: np.ndarray, choices: np.ndarray
) -> float:
    """The choice with the best weighted F1, smoothed over its neighbours. Ties go to the middle."""
    flagged = scores > choices[:, None]
    f1 = 2 * (flagged @ (weights * truth)) / (flagged @ weights + weights @ truth + 1e-9)
    smoothed = np.convolve(np.pad(f1, 2, mode="edge"), np.ones(5), mode="valid")
    best = np.flatnonzero(smoothed >= smoothed.max() - 1e-9)
    return float(choices[best[len(best) // 2]])
