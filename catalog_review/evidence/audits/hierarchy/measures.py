"""Significance tests for counts and means. Pairs are (first group, second group)."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from ..permutation import p_value, permutation_test

# With fewer, not even the most extreme of the possible shuffles is sure to give p < 0.05.
FEWEST_IN_GROUP = 4
FEWEST_EXPECTED = 5


@dataclass
class Count:
    """Two counts against the share that is due to the first group."""

    counts: tuple[int, int]
    share: float | None
    baseline: float
    p: float | None = None
    p_shuffled: float | None = None


@dataclass
class Means:
    """The two groups' means, and the test of their difference."""

    means: tuple[float | None, float | None]
    p: float | None = None


@dataclass
class Histogram:
    """How often each value occurs in each group."""

    values: np.ndarray
    first: np.ndarray
    second: np.ndarray

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray) -> "Histogram":
        """Count the values of two groups."""
        values, cell = np.unique(np.concatenate([first, second]), return_inverse=True)
        parts = np.split(cell, [len(first)])
        return cls(values, *(np.bincount(part, minlength=len(values)) for part in parts))

    @property
    def totals(self) -> np.ndarray:
        """Both groups together."""
        return self.first + self.second

    @property
    def means(self) -> tuple[float | None, float | None]:
        """Each group's mean value, where it has members."""
        first, second = (
            float(counts @ self.values / counts.sum()) if counts.any() else None
            for counts in (self.first, self.second)
        )
        return first, second

    @property
    def too_thin(self) -> bool:
        """Whether a group is too small for a permutation test to say anything."""
        return min(self.first.sum(), self.second.sum()) < FEWEST_IN_GROUP

    def rows(self) -> list[tuple[float, int, int]]:
        """Each value with its two counts."""
        columns = self.values.tolist(), self.first.tolist(), self.second.tolist()
        return list(zip(*columns, strict=True))


def compare_counts(
    first: int, second: int, baseline: float, repeats: int, rng: np.random.Generator
) -> Count:
    """Test two counts by labelling at random, and by the exact limit of that test."""
    total = first + second
    count = Count((first, second), first / total if total else None, baseline)
    if total * min(baseline, 1 - baseline) >= FEWEST_EXPECTED:
        due = total * baseline
        count.p = float(binomtest(first, total, baseline).pvalue)
        count.p_shuffled = p_value(
            abs(first - due), abs(rng.binomial(total, baseline, repeats) - due)
        )
    return count


def compare_means(histogram: Histogram, repeats: int, rng: np.random.Generator) -> Means:
    """Test the difference of two means, on both sides."""
    values, totals = histogram.values, histogram.totals

    def gap(first: np.ndarray) -> np.ndarray:
        second = totals - first
        return abs(first @ values / first.sum(axis=1) - second @ values / second.sum(axis=1))

    means = Means(histogram.means)
    if not histogram.too_thin:
        means.p = p_value(*permutation_test(histogram.first, totals, gap, repeats, rng))
    return means
