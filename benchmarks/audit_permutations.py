"""Time the hierarchy audit's permutation tests against shuffling the labels one by one.

    python -m benchmarks.audit_permutations [SCHEME]

SCHEME is a tagged scheme such as the LCC outline. Without it, one of that size is invented.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from catalog_review.evidence.audits.hierarchy.audit import audit_hierarchy
from catalog_review.evidence.audits.hierarchy.items import item_bias
from catalog_review.evidence.audits.hierarchy.placing import UPLOADED, TaggedScheme, two_groups
from catalog_review.evidence.audits.hierarchy.schemes import read_scheme
from catalog_review.evidence.audits.hierarchy.tree import Category, Tree

ITEMS = 1_000_000
PERMUTATIONS = 1_000
PLAIN_PERMUTATIONS = 20


def invented(size: int) -> list[Category]:
    """Six children a category, with 36 branches tagged in turn."""
    categories = [Category(str(n), "", [str((n - 1) // 6)] if n else []) for n in range(size)]
    for n in range(7, 43):
        categories[n].group = "ab"[n % 2]
    return categories


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_items(tree: Tree) -> None:
    rng = np.random.default_rng(0)
    nodes, groups = rng.integers(len(tree), size=ITEMS), (rng.random(ITEMS) < 0.2).astype(int)

    def plain_shuffles() -> None:
        # Only the shuffling and counting, without the statistics: this flatters the plain way.
        for _ in range(PLAIN_PERMUTATIONS):
            tree.contains @ np.bincount(nodes, rng.permutation(groups), len(tree))

    drawn = seconds(lambda: item_bias(tree, nodes, groups, 0.5, PERMUTATIONS, rng))
    plain = seconds(plain_shuffles) * PERMUTATIONS / PLAIN_PERMUTATIONS
    print(
        f"{ITEMS:,} items in {len(tree):,} categories, {PERMUTATIONS:,} permutations: "
        f"{drawn:.1f} s of CPU, {plain / drawn:.1f} times as fast as shuffling the labels"
    )


def main() -> None:
    categories = read_scheme(Path(sys.argv[1])) if sys.argv[1:] else invented(7_000)
    scheme = TaggedScheme("", UPLOADED, Tree(categories), two_groups(c.group for c in categories))
    spent = seconds(lambda: audit_hierarchy([scheme]))
    print(f"{len(categories):,} categories, 10,000 permutations a test: {spent:.2f} s of CPU")
    time_items(scheme.tree)
    time_items(Tree(invented(200_000)))


if __name__ == "__main__":
    main()
