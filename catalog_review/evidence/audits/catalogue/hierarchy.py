"""Read the catalogue's arrangement as categories and items."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from catalog_review.catalog.models import Fonds, Unit

from ..hierarchy.placing import Item
from ..hierarchy.tree import ROOT, Category, Tree
from .units import current_units, texts_by_unit, units_named

WHOLE_ARCHIVE = "The whole archive"
# With its id, the key of a fonds that has no unit for the whole.
FLAT_LIST = "fonds-"
# These are branches even where nothing has been listed below them yet.
BRANCH_LEVELS = [
    start + level
    for start in ("", "sub", "sub-")
    for level in ("fonds", "series", "collection", "recordgrp", "grp")
]


def has_children() -> Exists:
    return Exists(current_units().filter(parent=OuterRef("pk")))


def branch_units() -> QuerySet[Unit]:
    # SQLite would call Python to match a pattern against each unit.
    units = current_units().alias(lower_level=Lower("level"))
    return units.filter(Q(lower_level__in=BRANCH_LEVELS) | has_children())


def key_above(parent: int | None, fonds: int, fonds_unit: int | None) -> str:
    if parent:
        return str(parent)
    # A flat list has no unit for the whole, so its fonds stands in.
    return ROOT if fonds_unit else f"{FLAT_LIST}{fonds}"


def arrangement() -> Tree:
    """Fonds, series and every other unit with units below it."""
    flat = Fonds.objects.filter(unit=None, withdrawn=False).order_by("pk")
    categories = [Category(ROOT, WHOLE_ARCHIVE)]
    categories += [Category(f"{FLAT_LIST}{fonds.pk}", fonds.title, [ROOT]) for fonds in flat]
    columns = "pk", "title", "reference_code", "parent", "fonds", "fonds__unit"
    rows = branch_units().order_by("fonds", "position").values_list(*columns)
    categories += [
        Category(str(unit), title or "Untitled", [key_above(*above)], code, unit=unit)
        for unit, title, code, *above in rows.iterator()
    ]
    # An import that is under way may have withdrawn a parent before it moves the children.
    keys = {category.key for category in categories}
    for category in categories[1:]:
        if category.parents[0] not in keys:
            category.parents = [ROOT]
    return Tree(categories)


def call_numbers(kind: str) -> list[str]:
    """The first LCC or Dewey call number of each unit that has one."""
    rows = current_units().filter(extra__has_key=kind).values_list("extra", flat=True)
    return [number for extra in rows.iterator() for number in extra[kind][:1]]


def catalogue_items(groups: Mapping[int, str]) -> list[Item]:
    """The units with none below them. Their access points place them in an uploaded scheme."""
    subjects = dict(texts_by_unit(["subject"]))
    branches = set(branch_units().values_list("pk", flat=True))
    leaves = current_units().filter(~has_children()).order_by("pk")
    rows = leaves.values_list("pk", "extra", "parent", "fonds", "fonds__unit")
    return [
        Item(
            group=groups.get(unit, ""),
            branch=str(unit) if unit in branches else key_above(parent, fonds, fonds_unit),
            categories=subjects.get(unit, ()),
            lcc="".join(extra.get("lcc", ())[:1]),
            dewey="".join(extra.get("dewey", ())[:1]),
            unit=unit,
        )
        for unit, extra, parent, fonds, fonds_unit in rows.iterator()
    ]


def with_table(table: Sequence[Item]) -> tuple[list[Item], int]:
    """The catalogue's items with what a table adds, and how many rows match no item."""
    units = units_named({row.name for row in table})
    rows = {units[row.name]: row for row in table if row.name in units}
    items, matched = catalogue_items({}), 0
    for n, item in enumerate(items):
        if item.unit in rows:
            row = rows[item.unit]
            matched += 1
            items[n] = replace(
                row,
                branch=item.branch,
                categories=row.categories or item.categories,
                lcc=row.lcc or item.lcc,
                dewey=row.dewey or item.dewey,
            )
    return items, len(table) - matched
