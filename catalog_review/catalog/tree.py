"""Keyset pagination of a hierarchy: a unit's children, and its descendants in reading order.

Neither paths nor positions give the reading order. A path is made of ids, and a spreadsheet may
list a child anywhere. So the tree is walked, and a page costs the same in a fonds of any size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import WIDTH


@dataclass(frozen=True)
class Tree:
    """The units of one fonds that a reader may see. Each comes with `has_children`."""

    units: QuerySet[Unit]
    fonds_id: int

    @cached_property
    def _ordered(self) -> QuerySet[Unit]:
        below = Exists(self.units.filter(parent=OuterRef("pk")))
        return self.units.annotate(has_children=below).order_by("position", "pk")

    def children(self, parent_id: int | None) -> QuerySet[Unit]:
        if parent_id:
            return self._ordered.filter(parent=parent_id)
        # Asked for a null parent, SQLite may read the top units of every fonds.
        return self._ordered.alias(size=Length("path")).filter(fonds=self.fonds_id, size=WIDTH)

    def later_siblings(self, unit: Unit, inclusive: bool = False) -> QuerySet[Unit]:
        later = Q(position__gt=unit.position) | Q(pk__gt=unit.pk - inclusive)
        return self.children(unit.parent_id).filter(later, position__gte=unit.position)

    def earlier_siblings(self, unit: Unit) -> QuerySet[Unit]:
        """The nearest first."""
        earlier = Q(position__lt=unit.position) | Q(pk__lt=unit.pk)
        return self.children(unit.parent_id).filter(earlier, position__lte=unit.position).reverse()

    def first(self, root_id: int | None, limit: int) -> list[int]:
        """The ids of the first units below a root, or of the fonds, in reading order."""
        return self._walk(self.children(root_id), limit)

    def starting_at(self, line: Sequence[Unit], limit: int) -> list[int]:
        """From the last unit of a line, which leads down from a child of the root."""
        found: list[int] = []
        for unit in reversed(line):
            siblings = self.later_siblings(unit, inclusive=unit == line[-1])
            found += self._walk(siblings, limit - len(found))
        return found

    def before(self, line: Sequence[Unit], limit: int) -> list[int]:
        """What precedes the last unit of such a line, the nearest first."""
        found: list[int] = []
        for unit in reversed(line):
            if unit != line[-1]:
                found.append(unit.pk)
            found += self._walk(self.earlier_siblings(unit), limit - len(found), backwards=True)
        return found[:limit]

    def following(self, line: Sequence[Unit]) -> Unit | None:
        """The unit that is read after all that lies within the last of a line."""
        nearest = (self.later_siblings(unit).first() for unit in reversed(line))
        return next(filter(None, nearest), None)

    def _walk(self, siblings: QuerySet[Unit], limit: int, backwards: bool = False) -> list[int]:
        found: list[int] = []
        for pk, has_children in siblings.values_list("pk", "has_children")[: max(limit, 0)]:  # type: ignore[misc]
            if len(found) >= limit:
                break
            below: list[int] = []
            if has_children:
                children = self.children(pk).reverse() if backwards else self.children(pk)
                below = self._walk(children, limit - len(found), backwards)
            found += [*below, pk] if backwards else [pk, *below]
        return found[: max(limit, 0)]
