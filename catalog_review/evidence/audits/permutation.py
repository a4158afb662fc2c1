"""Permutation tests on counts, whose cost does not grow with the number of items."""

from collections.abc import Callable

import numpy as np

from .results import Conclusion

ALPHA = 0.05
# Sums in another order differ in their last digits; such results are ties.
TOLERANCE = 1e-9
CELLS_AT_ONCE = 2_000_000

Statistic = Callable[[np.ndarray], np.ndarray]


def permutation_test(
    first: np.ndarray,
    totals: np.ndarray,
    statistic: Statistic,
    repeats: int,
    rng: np.random.Generator,
    width: int = 0,
) -> tuple[float, np.ndarray]:
    """The statistic as observed, and after each shuffle of two group labels.

    `first` counts the first group in each cell and `totals` both groups. Shuffling the labels and
    counting again is one multivariate hypergeometric draw, so single things are never moved.
    `statistic` maps rows of counts to one value a row, using up to `width` numbers a row.
    """
    step = max(1, CELLS_AT_ONCE // max(len(totals), width))
    shuffled = [
        statistic(rng.multivariate_hypergeometric(totals, first.sum(), min(step, repeats - done)))
        for done in range(0, repeats, step)
    ]
    return float(statistic(first[None])[0]), np.concatenate(shuffled)


def p_value(observed: float, shuffled: np.ndarray) -> float:
    """The share of shuffles at least as large, counting the observed one so that p is never 0."""
    return (1 + int((shuffled >= observed - TOLERANCE).sum())) / (1 + len(shuffled))


def verdict_of(p: float | None) -> Conclusion:
    """A test's verdict. Tests give no p where the data is too thin."""
    if p is None:
        return Conclusion.TOO_THIN
    return Conclusion.BIASED if p < ALPHA else Conclusion.NOT_FOUND
