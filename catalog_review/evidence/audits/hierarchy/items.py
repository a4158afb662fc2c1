"""Measure item bias: each group's count, level and distribution."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from ..permutation import TOLERANCE, p_value, permutation_test
from .measures import Count, Histogram, Means, compare_counts, compare_means
from .tree import Tree

FEWEST_ITEMS_IN_NODE = 100
FEWEST_ELIGIBLE_NODES = 5
WIDEST_GAPS = 15


@dataclass
class Spread:
    """The entropy, in bits, of each group's items over one category's children."""

    node: int
    items: tuple[int, int]
    entropies: tuple[float, float]


@dataclass
class Distribution:
    """In how many eligible categories each group's items are the more evenly spread."""

    eligible: int = 0
    flatter: tuple[int, int] = (0, 0)
    ratio: float | None = None
    # The first group's lead in a mean shuffle. A larger group looks flatter by chance alone.
    lead_by_chance: float | None = None
    p: float | None = None
    widest_gaps: list[Spread] = field(default_factory=list)


@dataclass
class ItemBias:
    """The three item measures."""

    count: Count
    level: Means
    by_depth: list[tuple[float, int, int]]
    distribution: Distribution


@dataclass
class Circulation:
    """How much a set of items is used."""

    items: int
    circulating: float | None
    borrowed: float | None
    mean_loans: float | None


def item_bias(
    tree: Tree,
    nodes: np.ndarray,
    groups: np.ndarray,
    baseline: float,
    repeats: int,
    rng: np.random.Generator,
    fewest_items: int = FEWEST_ITEMS_IN_NODE,
) -> ItemBias:
    """Measure items, each in one category. `groups` is 0, 1, or negative where not known."""
    first, second = nodes[groups == 0], nodes[groups == 1]
    depths = Histogram.of(tree.depths[first], tree.depths[second])
    counts = [np.bincount(own, minlength=len(tree)) for own in (first, second, nodes)]
    large = tree.contains @ counts[2] >= fewest_items
    candidates = np.flatnonzero(large & (tree.children.sum(axis=1) >= 2))
    return ItemBias(
        count=compare_counts(len(first), len(second), baseline, repeats, rng),
        level=compare_means(depths, repeats, rng),
        by_depth=depths.rows(),
        distribution=_distribution(tree, candidates, counts[0], counts[1], repeats, rng),
    )


def _distribution(
    tree: Tree,
    candidates: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    repeats: int,
    rng: np.random.Generator,
) -> Distribution:
    family = tree.children[candidates]
    used = np.flatnonzero((family.sum(axis=0) > 0) & (tree.contains @ (first + second) > 0))
    if not len(used):
        return Distribution()
    family = family[:, used]
    holds, first, totals = _merge_alike(tree.contains[used], first, first + second)
    child_totals = (holds @ totals)[:, None]

    def spreads(drawn: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Item counts and entropies, by group, category and draw."""
        own = holds @ drawn.T
        counts = own, child_totals - own
        sizes = np.array([family @ count for count in counts])
        weighted = np.array([family @ xlogy(count, count) for count in counts])
        divisor = np.maximum(sizes, 1)
        return sizes, (np.log(divisor) - weighted / divisor) / np.log(2)

    def gaps(drawn: np.ndarray) -> np.ndarray:
        sizes, entropies = spreads(drawn)
        gap = entropies[0] - entropies[1]
        return gap * (sizes.all(axis=0) & (abs(gap) > TOLERANCE))

    sizes, entropies = (array[..., 0] for array in spreads(first[None]))
    gap = gaps(first[None])[:, 0]
    flatter = int((gap > 0).sum()), int((gap < 0).sum())
    found = Distribution(int(sizes.all(axis=0).sum()), flatter)
    found.ratio = flatter[0] / flatter[1] if flatter[1] else None
    # A gap that rests on a handful of items is mostly chance, so weigh it by the smaller group.
    weight = abs(gap) * np.sqrt(sizes.min(axis=0))
    found.widest_gaps = [
        Spread(
            int(candidates[n]),
            (int(sizes[0, n]), int(sizes[1, n])),
            (max(0.0, float(entropies[0, n])), max(0.0, float(entropies[1, n]))),
        )
        for n in np.argsort(-weight, kind="stable")[:WIDEST_GAPS]
        if weight[n]
    ]
    if found.eligible >= FEWEST_ELIGIBLE_NODES:
        lead, shuffled = permutation_test(
            first, totals, lambda drawn: np.sign(gaps(drawn)).sum(axis=0), repeats, rng, len(used)
        )
        found.lead_by_chance = float(shuffled.mean())
        found.p = min(1.0, 2 * min(p_value(lead, shuffled), p_value(-lead, -shuffled)))
    return found


def _merge_alike(
    holds: sparse.csr_array, first: np.ndarray, totals: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """Pool the categories that lie in the same branches, as a shuffle cannot tell them apart."""
    occupied = np.flatnonzero(totals)
    columns = holds[:, occupied].tocsc()
    columns.sort_indices()
    pools: dict[bytes, int] = {}
    pool = np.array(
        [
            pools.setdefault(columns.indices[start:end].tobytes(), len(pools))
            for start, end in zip(columns.indptr, columns.indptr[1:], strict=False)
        ]
    )
    _, examples = np.unique(pool, return_index=True)
    first, totals = (np.bincount(pool, count[occupied]).astype(int) for count in (first, totals))
    return columns[:, examples].tocsr(), first, totals


def circulation(circulating: np.ndarray, loans: np.ndarray) -> Circulation:
    """The share that can be borrowed, the share of those that were, and how often. NaN: unknown."""

    def mean(values: np.ndarray) -> float | None:
        return float(values.mean()) if len(values) else None

    known = ~np.isnan(circulating)
    lendable = loans[(circulating != 0) & ~np.isnan(loans)]
    return Circulation(
        items=int((known | ~np.isnan(loans)).sum()),
        circulating=mean(circulating[known]),
        borrowed=mean(lendable > 0),
        mean_loans=mean(lendable[lendable > 0]),
    )
