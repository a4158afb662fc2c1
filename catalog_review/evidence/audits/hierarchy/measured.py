"""The measurements of one scheme, and their chart by level."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..permutation import verdict_of
from ..results import Bars, Conclusion, Link, ResultChart
from .categories import CategoryBias
from .items import Circulation, ItemBias
from .measures import Count
from .placing import TaggedScheme

OVERALL = "overall"


@dataclass
class Measured:
    """Lists hold the first group's figure, then the second's."""

    scheme: TaggedScheme
    item_groups: Sequence[str]
    items_in_node: np.ndarray
    topics: dict[str, CategoryBias] = field(default_factory=dict)
    items_per_node: dict[str, list[float | None]] = field(default_factory=dict)
    use_by_topic: dict[str, list[Circulation]] = field(default_factory=dict)
    items: ItemBias | None = None
    use_by_group: list[Circulation] = field(default_factory=list)

    def link(self, node: int) -> Link:
        """A category's name, leading to the unit or the branch."""
        category = self.scheme.tree.categories[node]
        return Link(category.name, category.unit, category.key, self.scheme.stored_as)


def against_baseline(count: Count, first: str) -> str:
    """The end of a sentence that gives the two groups' counts."""
    verdict = verdict_of(count.p)
    if verdict is Conclusion.TOO_THIN:
        return ", too few to test."
    if verdict is Conclusion.BIASED:
        return (
            f". That gives “{first}” {count.share:.0%} of the two, where {count.baseline:.0%} "
            "would be due."
        )
    return f", which chance can explain if {count.baseline:.0%} are due to “{first}”."


def depth_chart(
    title: str, groups: Sequence[str], by_depth: Sequence[tuple[float, int, int]]
) -> ResultChart:
    """Each group's share at each level. Depths between levels go to the nearest."""
    rows = np.array(by_depth)
    levels, level = np.unique(rows[:, 0].round(), return_inverse=True)
    counts = [np.bincount(level, rows[:, column]) for column in (1, 2)]
    shares = [(own / max(own.sum(), 1)).tolist() for own in counts]
    return ResultChart(
        title, "Level", [f"Level {n:g}" for n in levels], [*map(Bars, groups, shares)]
    )
