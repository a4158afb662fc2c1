"""Browse the archive's own arrangement for the tagging page, reading only what the page shows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Length

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.paths import ids_in
from catalog_review.core.database import id_list

from .branches import RECORDS_SHOWN, Branch
from .catalogue.hierarchy import FLAT_LIST, WHOLE_ARCHIVE, branch_units, has_children
from .catalogue.units import current_units
from .hierarchy.tree import ROOT
from .models import Scheme

_KEY = re.compile(rf"({FLAT_LIST})?([1-9][0-9]{{0,17}})")
# The key and name of each branch from the root down.
Lineage = list[tuple[str, str]]


class ArrangementBrowser:
    """Answers as `SchemeBrowser` would for the tree that `arrangement` gives."""

    root = ROOT

    def __init__(self, stored: Scheme) -> None:
        self.groups = stored.groups
        self.sides = dict(stored.tags.values_list("key", "side"))

    def lineage(self, key: str) -> list[Branch]:
        return self.describe([above for above, _ in _lineages([key]).get(key, ())])

    def describe(self, keys: Sequence[str]) -> list[Branch]:
        lineages, sizes = _lineages(keys), _subdivisions(keys)
        return [self._branch(lineages[key], sizes[key]) for key in keys if key in lineages]

    def below(self, key: str) -> list[str]:
        if key == ROOT:
            wholes = branch_units().filter(pk__in=Fonds.objects.values("unit"))
            return _list_keys(_flat_lists()) + _unit_keys(wholes)
        units, lists = _ids([key])
        return _unit_keys(branch_units().filter(Q(parent=units[0]) if units else _tops_of(lists)))

    def matching(self, words: str) -> list[str]:
        """It passes over a series with nothing in it, to read a fraction of the titles."""
        named = (_has(word, "title") | _has(word, "reference_code") for word in words.split())
        in_title = reduce(and_, (_has(word, "title") for word in words.split()))
        units = current_units().filter(*named, pk__in=Unit.objects.values("parent"))
        return _list_keys(_flat_lists().filter(in_title)) + _unit_keys(units, Length("path"))

    def tagged(self) -> list[str]:
        units, lists = map(id_list, _ids(self.sides))
        keys = _list_keys(_flat_lists().filter(pk__in=lists))
        return (
            [ROOT] * (ROOT in self.sides) + keys + _unit_keys(branch_units().filter(pk__in=units))
        )

    def totals(self) -> dict[str, int]:
        """Only the branches with a tag of their own, as those below may be a million units."""
        sides = Counter(self.sides[key] for key in self.tagged())
        return {group: sides[side] for side, group in enumerate(self.groups)}

    def records(self, key: str) -> tuple[int, list[Unit]]:
        """Only a flat list is asked, as a unit has a page of its own."""
        leaves = current_units().filter(~has_children(), fonds__in=_ids([key])[1])
        return leaves.count(), list(leaves.order_by("position")[:RECORDS_SHOWN])

    def _branch(self, lineage: Lineage, subdivisions: int) -> Branch:
        key, name = lineage[-1]
        nearest = next((self.sides[k] for k, _ in reversed(lineage) if k in self.sides), -1)
        return Branch(
            key,
            name,
            int(key) if key.isdigit() else None,
            " › ".join(above for _, above in lineage[1:-1]),
            subdivisions,
            self.sides.get(key),
            self.groups[nearest] if nearest >= 0 else "",
        )


def _lineages(keys: Sequence[str]) -> dict[str, Lineage]:
    """Of those keys that are branches."""
    units, lists = _ids(keys)
    places = list(branch_units().filter(pk__in=units).values_list("path", "fonds"))
    above = Unit.objects.filter(pk__in=id_list({pk for path, _ in places for pk in ids_in(path)}))
    names = {
        pk: f"{code} {title or 'Untitled'}".strip()
        for pk, code, title in above.values_list("pk", "reference_code", "title")
    }
    top = [(ROOT, WHOLE_ARCHIVE)]
    flat = _flat_lists().filter(pk__in={*lists, *(fonds for _, fonds in places)})
    of_list = {
        pk: [*top, (f"{FLAT_LIST}{pk}", name)] for pk, name in flat.values_list("pk", "title")
    }
    of_units = (
        of_list.get(fonds, top) + [(str(pk), names[pk]) for pk in ids_in(path)]
        for path, fonds in places
    )
    return {lineage[-1][0]: lineage for lineage in (top, *of_list.values(), *of_units)}


def _subdivisions(keys: Sequence[str]) -> Counter[str]:
    """The root's are not counted, as no page shows them."""
    units, lists = _ids(keys)
    sizes: Counter[str] = Counter()
    for prefix, column, below in (
        ("", "parent", Q(parent__in=units)),
        (FLAT_LIST, "fonds", _tops_of(lists)),
    ):
        counted = branch_units().filter(below).values_list(column).annotate(Count("pk"))
        sizes.update({f"{prefix}{pk}": count for pk, count in counted})
    return sizes


def _ids(keys: Iterable[str]) -> tuple[list[int], list[int]]:
    """Of the units, and of the flat lists, that these keys name."""
    found = [match.groups() for match in map(_KEY.fullmatch, keys) if match]
    return [int(pk) for flat, pk in found if not flat], [int(pk) for flat, pk in found if flat]


def _flat_lists() -> QuerySet[Fonds]:
    return Fonds.objects.filter(unit=None, withdrawn=False)


def _tops_of(lists: list[int]) -> Q:
    return Q(fonds__in=lists, parent=None)


def _list_keys(lists: QuerySet[Fonds]) -> list[str]:
    return [f"{FLAT_LIST}{pk}" for pk in lists.order_by("pk").values_list("pk", flat=True)]


def _unit_keys(units: QuerySet[Unit], *first_by: Length) -> list[str]:
    ordered = units.order_by(*first_by, "fonds", "position")
    return list(map(str, ordered.values_list("pk", flat=True)))


def _has(word: str, column: str) -> Q:
    """SQLite's LIKE ignores the case of ASCII letters only."""
    if word.isascii():
        return Q(**{f"{column}__icontains": word})
    return Q(**{f"{column}__iregex": re.escape(word)})
