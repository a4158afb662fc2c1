"""Keyset pagination of a unit's children."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog_review.catalog.models import Unit

WINDOW = 100


@dataclass(frozen=True)
class Window:
    units: list[Unit]
    has_earlier: bool
    has_later: bool


def window(siblings: QuerySet[Unit], after: Unit | None, before: Unit | None) -> Window:
    """The siblings that follow or precede one of them, or else the first."""
    units = siblings.annotate(has_children=Exists(Unit.objects.filter(parent=OuterRef("pk"))))
    units = units.order_by("position", "pk")
    if before:
        earlier = Q(position__lt=before.position) | Q(pk__lt=before.pk)
        found = list(units.filter(earlier, position__lte=before.position).reverse()[: WINDOW + 1])
        return Window([*reversed(found[:WINDOW])], len(found) > WINDOW, True)
    if after:
        later = Q(position__gt=after.position) | Q(pk__gt=after.pk)
        units = units.filter(later, position__gte=after.position)
    found = list(units[: WINDOW + 1])
    return Window([*found[:WINDOW]], after is not None, len(found) > WINDOW)
