"""Measure category bias: each group's count, level and descendants."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ..permutation import p_value, permutation_test
from .measures import Count, Histogram, Means, compare_counts, compare_means
from .tree import Tree


@dataclass
class Level:
    """How deep the two groups' starting categories lie."""

    mean_depths: tuple[float | None, float | None]
    by_depth: list[tuple[float, int, int]]
    jensen_shannon: float | None = None
    p: float | None = None
    second_deeper: float | None = None
    second_deeper_p: float | None = None


@dataclass
class CategoryBias:
    """The three category measures for one topic, or for the whole scheme."""

    categories: int
    starts: tuple[int, int]
    count: Count
    level: Level
    descendants: Means


def jensen_shannon(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The divergence, in nats, between rows of counts."""
    p, q = (counts / counts.sum(axis=-1, keepdims=True) for counts in (first, second))
    middle = (p + q) / 2
    return (rel_entr(p, middle) + rel_entr(q, middle)).sum(axis=-1) / 2


def second_deeper(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of all untied pairs, the share in which the second group's category is the deeper."""
    deeper = (second * (first.cumsum(axis=-1) - first)).sum(axis=-1)
    higher = (first * (second.cumsum(axis=-1) - second)).sum(axis=-1)
    untied = deeper + higher
    return np.where(untied > 0, deeper / np.maximum(untied, 1), 0.5)


def starting_categories(tree: Tree, members: np.ndarray) -> np.ndarray:
    """The members that have no member for a parent, and those that the scheme lists."""
    listed = np.array([category.start for category in tree.categories])
    return np.flatnonzero(members & (listed | (tree.parents @ members == 0)))


def descendants(tree: Tree, members: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The members below each starting category, once for each path that leads to them."""
    return tree.paths[starts] @ members - 1


def level_bias(depths: Histogram, repeats: int, rng: np.random.Generator) -> Level:
    """Compare the depths at which the two groups start."""
    first, second, totals = depths.first, depths.second, depths.totals
    level = Level(depths.means, depths.rows())
    if first.any() and second.any():
        level.jensen_shannon = float(jensen_shannon(first, second))
        level.second_deeper = float(second_deeper(first, second))
    if not depths.too_thin:

        def divergence(drawn: np.ndarray) -> np.ndarray:
            return jensen_shannon(drawn, totals - drawn)

        def lean(drawn: np.ndarray) -> np.ndarray:
            return abs(second_deeper(drawn, totals - drawn) - 0.5)

        level.p = p_value(*permutation_test(first, totals, divergence, repeats, rng))
        level.second_deeper_p = p_value(*permutation_test(first, totals, lean, repeats, rng))
    return level


def category_bias(
    tree: Tree,
    groups: np.ndarray,
    scope: np.ndarray,
    baseline: float,
    repeats: int,
    rng: np.random.Generator,
) -> CategoryBias:
    """Measure the categories in `scope`. `groups` is 0 or 1 for each tagged category."""
    members = [scope & (groups == group) for group in (0, 1)]
    starts = [starting_categories(tree, own) for own in members]
    depths = Histogram.of(*(tree.depths[own] for own in starts))
    below = Histogram.of(*(descendants(tree, members[n], starts[n]) for n in (0, 1)))
    return CategoryBias(
        categories=int(scope.sum()),
        starts=(len(starts[0]), len(starts[1])),
        count=compare_counts(int(members[0].sum()), int(members[1].sum()), baseline, repeats, rng),
        level=level_bias(depths, repeats, rng),
        descendants=compare_means(below, repeats, rng),
    )
