"""Read items, and assign each to a category of a scheme."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..results import AuditError, and_list
from ..tables import group_name, read_rows, several, tidy_name, whole_number, yes_or_no
from .call_numbers import LccRanges, dewey_path, lcc_path, tree_from
from .tree import NEITHER, UNTAGGED, Tree

ARRANGEMENT, LCC, DEWEY, UPLOADED = "arrangement", "lcc", "dewey", "uploaded"
CALL_NUMBER_NAMES = {LCC: "Library of Congress call numbers", DEWEY: "Dewey call numbers"}
NO_GROUP = "neither"
MAX_ITEMS = 5_000_000
_PATHS: dict[str, Callable[[str], list[str]]] = {LCC: lcc_path, DEWEY: dewey_path}
_ALIASES = {
    "id": ["reference code", "reference", "identifier"],
    "group": ["gender", "author gender"],
    "category": ["class", "subject"],
    "lcc": ["lc call number", "call number"],
    "dewey": ["ddc"],
    "circulating": ["in circulation"],
    "loans": ["checkouts", "times borrowed"],
}


@dataclass(slots=True)
class Item:
    """A book or a unit of description, with whatever can place it."""

    name: str = ""
    group: str = ""
    # Its category in the archive's own arrangement.
    branch: str = ""
    # Ids, codes or labels in an uploaded scheme, and in a second one if they differ.
    categories: Sequence[str] = ()
    second_categories: Sequence[str] | None = None
    lcc: str = ""
    dewey: str = ""
    circulating: float = math.nan
    loans: float = math.nan
    unit: int | None = None


@dataclass
class TaggedScheme:
    """A tree whose categories carry their own tags, and the two groups to compare."""

    name: str
    kind: str
    tree: Tree
    groups: Sequence[str]
    stored_as: int | None = None

    @cached_property
    def tags(self) -> np.ndarray:
        """0 or 1 for each category in a group, by its own tag or by inheritance."""
        numbers = {"": UNTAGGED} | {group: n for n, group in enumerate(self.groups)}
        own = [numbers.get(category.group, NEITHER) for category in self.tree.categories]
        return self.tree.inherit(np.array(own))

    def needed_tags(self) -> dict[str, int]:
        """The tags that inheritance would not give anyway, by category key."""
        parents, tags = self.tree.parents, self.tags
        tagged_parents = parents @ (tags != UNTAGGED)
        inherited = np.zeros(len(tags), dtype=bool)
        for tag in (0, 1, NEITHER):
            inherited |= (
                (tags == tag) & (tagged_parents > 0) & (parents @ (tags == tag) == tagged_parents)
            )
        return {
            category.key: int(tags[n])
            for n, category in enumerate(self.tree.categories)
            if category.group and not inherited[n]
        }

    def topics(self) -> dict[str, np.ndarray]:
        """Which categories belong to each topic. Topics are inherited like tags."""
        names = list(dict.fromkeys(c.topic for c in self.tree.categories if c.topic))
        numbers = {name: n for n, name in enumerate(names)}
        own = np.array([numbers.get(c.topic, UNTAGGED) for c in self.tree.categories])
        topics = self.tree.inherit(own)
        return {name: topics == n for name, n in numbers.items()}


def two_groups(names: Iterable[str], chosen: Sequence[str] = ()) -> list[str]:
    """The groups to compare: those chosen, or else those present, the larger first."""
    counts = Counter(name for name in names if name not in ("", NO_GROUP, "unknown"))
    present = sorted(counts, key=lambda name: (-counts[name], name))
    if present and (absent := [name for name in chosen if name not in counts]):
        raise AuditError(f"Nothing is in “{absent[0]}”. The groups are {and_list(present[:10])}.")
    if len(present) > 2 and not chosen:
        raise AuditError(
            f"There are {len(present)} groups ({', '.join(present[:10])}). "
            "Name the two to compare, or correct the spelling."
        )
    return list(chosen or present)


def read_items(path: Path) -> list[Item]:
    """Items from a table with a column that places them, or that names units of the catalogue."""
    items = []
    for line, row in read_rows(path, [], [*_ALIASES, "second category"], _ALIASES):
        if not row.keys() & {"id", "category", "lcc", "dewey"}:
            raise AuditError("A table of items needs a column named id, category, lcc or dewey.")
        second = row.get("second category")
        items.append(
            Item(
                name=row.get("id", ""),
                group=group_name(row.get("group", "")),
                categories=tuple(several(row.get("category", ""))),
                second_categories=None if second is None else tuple(several(second)),
                lcc=row.get("lcc", ""),
                dewey=row.get("dewey", ""),
                circulating=yes_or_no(row, "circulating", line),
                loans=whole_number(row, "loans", line),
            )
        )
        if len(items) > MAX_ITEMS:
            raise AuditError(f"A table may have up to {MAX_ITEMS:,} items.")
    if not items:
        raise AuditError("The table of items has no rows.")
    return items


def call_number_tree(kind: str, call_numbers: Iterable[str]) -> Tree:
    """The tree that LCC or Dewey call numbers give by themselves."""
    return tree_from(call_numbers, _PATHS[kind], CALL_NUMBER_NAMES[kind])


def place(scheme: TaggedScheme, items: Sequence[Item], second: bool = False) -> np.ndarray:
    """Each item's category, or -1 where the scheme has no place for it."""
    index = scheme.tree.index
    if scheme.kind == ARRANGEMENT:
        nodes = [index.get(item.branch, -1) for item in items]
    elif scheme.kind == UPLOADED:
        nodes = _place_in_upload(scheme.tree, items, second)
    else:
        node_of = cache(lambda number: index.get("".join(_PATHS[scheme.kind](number)[-1:]), -1))
        nodes = [node_of(getattr(item, scheme.kind)) for item in items]
    return np.array(nodes, dtype=int)


def _place_in_upload(tree: Tree, items: Sequence[Item], second: bool) -> list[int]:
    named: dict[str, int] = {}
    for attribute in ("label", "code"):
        names = [tidy_name(getattr(category, attribute)) for category in tree.categories]
        # A name that several categories share places nothing.
        uses = Counter(names)
        named |= {name: n for n, name in enumerate(names) if name and uses[name] == 1}
    by_call_number = cache(LccRanges(tree).place)

    def node_of(item: Item) -> int:
        own = item.second_categories
        for name in own if second and own is not None else item.categories:
            node = tree.index.get(name, named.get(tidy_name(name)))
            if node is not None:
                return node
        node = by_call_number(item.lcc)
        return -1 if node is None else node

    return [node_of(item) for item in items]
