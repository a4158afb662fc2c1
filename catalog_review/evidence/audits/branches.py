"""Browse a scheme's branches for the tagging page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from catalog_review.catalog.models import Unit

from .catalogue.hierarchy import catalogue_items
from .hierarchy.placing import place
from .models import Scheme
from .schemes import load_scheme

RECORDS_SHOWN = 100


@dataclass
class Branch:
    """A category with its tag. `side` is its own tag, and `group` what holds for it."""

    key: str
    name: str
    unit: int | None
    within: str
    subdivisions: int
    side: int | None
    group: str


class SchemeBrowser:
    """Finds and describes the branches of one scheme, by their keys."""

    def __init__(self, stored: Scheme) -> None:
        self.scheme = load_scheme(stored)
        self.tree = self.scheme.tree
        self.root = self.tree.categories[self.tree.root].key
        self.sides = dict(stored.tags.values_list("key", "side"))

    def lineage(self, key: str) -> list[Branch]:
        """From the root down to this branch. Empty if there is no such branch."""
        if (node := self.tree.index.get(key)) is None:
            return []
        return [self._branch(above) for above in (*self.tree.trail(node), node)]

    def describe(self, keys: Sequence[str]) -> list[Branch]:
        return [self._branch(self.tree.index[key]) for key in keys]

    def below(self, key: str) -> list[str]:
        return self._keys(self.tree.children_of(self.tree.index[key]))

    def matching(self, words: str) -> list[str]:
        """The categories whose name has all these words, the highest first."""
        wanted = words.casefold().split()
        names = (category.name.casefold() for category in self.tree.categories)
        found = [n for n, name in enumerate(names) if all(word in name for word in wanted)]
        return self._keys(sorted(found, key=self.tree.depths.__getitem__))

    def tagged(self) -> list[str]:
        """The categories that have a tag of their own."""
        return sorted(self.sides.keys() & self.tree.index, key=self.tree.index.__getitem__)

    def totals(self) -> dict[str, int]:
        """How many categories each group has."""
        return {g: int((self.scheme.tags == n).sum()) for n, g in enumerate(self.scheme.groups)}

    def records(self, key: str) -> tuple[int, list[Unit]]:
        """How many of the catalogue's items lie in a branch, and the first of them."""
        items, node = catalogue_items({}), self.tree.index[key]
        inside = np.isin(place(self.scheme, items), self.tree.contains[[node]].indices)
        first = [items[n].unit for n in np.flatnonzero(inside)[:RECORDS_SHOWN]]
        return int(inside.sum()), list(Unit.objects.filter(pk__in=first).order_by("pk"))

    def _keys(self, nodes: Iterable[int]) -> list[str]:
        return [self.tree.categories[node].key for node in nodes]

    def _branch(self, node: int) -> Branch:
        category, tag = self.tree.categories[node], self.scheme.tags[node]
        return Branch(
            category.key,
            category.name,
            category.unit,
            " › ".join(self.tree.categories[above].name for above in self.tree.trail(node)[1:]),
            len(self.tree.children_of(node)),
            self.sides.get(category.key),
            self.scheme.groups[tag] if tag >= 0 else "",
        )
