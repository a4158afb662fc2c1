"""Test each group's share of the results, and of position-weighted attention."""

from dataclasses import dataclass

import numpy as np

from ..permutation import ALPHA, TOLERANCE, p_value
from ..results import Conclusion
from .setting import Setting

FEWEST_RESULTS = 10


@dataclass
class Shares:
    """Shares by group, against equal shares."""

    shares: list[float]
    # The smallest share divided by the share that is due.
    ratio: float | None
    # Total variation distance from equal shares.
    distance: float | None = None
    p: float | None = None
    verdict: Conclusion = Conclusion.TOO_THIN


def smallest_ratio(shares: np.ndarray) -> float | None:
    """The worst-served group's part of its due share, or None if nothing was found."""
    return float(shares.min() / shares.mean()) if shares.any() else None


def _attention(results: int, setting: Setting) -> np.ndarray:
    ranks = np.arange(1, min(results, setting.top) + 1)
    cost = {"log": np.log2(ranks + 1), "reciprocal": ranks, "equal": np.ones(len(ranks))}
    weights = 1 / cost[setting.click_model]
    return weights / weights.sum()


def _distance(shares: np.ndarray) -> np.ndarray:
    return abs(shares - 1 / shares.shape[-1]).sum(axis=-1) / 2


def _judge(shares: np.ndarray, by_chance: np.ndarray | None, setting: Setting) -> Shares:
    measure = Shares(shares.tolist(), smallest_ratio(shares))
    if by_chance is None or measure.ratio is None:
        return measure
    measure.distance = float(_distance(shares))
    measure.p = p_value(measure.distance, _distance(by_chance))
    if measure.ratio >= setting.threshold - TOLERANCE:
        measure.verdict = Conclusion.NOT_FOUND
    else:
        measure.verdict = Conclusion.BIASED if measure.p < ALPHA else Conclusion.INCONCLUSIVE
    return measure


def content_bias(
    ranked: np.ndarray, groups: int, pool: int | None, setting: Setting, rng: np.random.Generator
) -> Shares:
    """Shares of all results, which `ranked` gives as group numbers.

    Chance draws as many from a balanced set with `pool` records a group, or without end if None.
    """
    size = len(ranked)
    shares = np.bincount(ranked, minlength=groups) / max(size, 1)
    if size < FEWEST_RESULTS:
        return _judge(shares, None, setting)
    if pool is None:
        drawn = rng.multinomial(size, [1 / groups] * groups, setting.permutations)
    else:
        drawn = rng.multivariate_hypergeometric([pool] * groups, size, setting.permutations)
    return _judge(shares, drawn / size, setting)


def interface_bias(
    ranked: np.ndarray, groups: int, pool: int | None, setting: Setting, rng: np.random.Generator
) -> Shares:
    """Shares of the top results, weighted by position, against random orders of a balanced set."""
    weights = _attention(len(ranked), setting)
    shares = np.bincount(ranked[: len(weights)], weights, minlength=groups)
    if len(ranked) < FEWEST_RESULTS:
        return _judge(shares, None, setting)
    # All the random orders are dealt together, one rank at a time.
    orders = np.arange(setting.permutations)
    left = np.full((len(orders), groups), pool or 1)
    by_chance = np.zeros(left.shape)
    for weight in weights:
        bounds = left.cumsum(axis=1)
        dealt = (bounds <= rng.integers(bounds[:, -1])[:, None]).sum(axis=1)
        by_chance[orders, dealt] += weight
        if pool:
            left[orders, dealt] -= 1
    return _judge(shares, by_chance, setting)
