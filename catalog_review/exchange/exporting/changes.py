"""The revisions that a source does not have yet. Every way out starts from this list."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Field, Source, Unit
from catalog_review.errors import Refused
from catalog_review.exchange.models import Import


@dataclass(frozen=True, slots=True)
class Change:
    field: Field
    text: str
    # What the source has now. Blank for an addition.
    earlier: str
    revised_on: date
    # Whether the earlier wording may be repeated in a note beside the unit.
    quotable: bool

    @property
    def element(self) -> str:
        return self.field.element

    @property
    def is_addition(self) -> bool:
        return self.field.occurrence is None


def unsent_fields() -> QuerySet[Field]:
    """Fields that differ from their source. One in conflict waits until a person resolves it."""
    return Field.objects.filter(
        Q(imported=None) | ~Q(current=F("imported")),
        Q(imported=None) | ~Q(current__text=F("imported__text")),
        withdrawn=False,
        unit__withdrawn=False,
        conflict=None,
    )


def changes_by_unit(source: Source) -> Iterator[tuple[Unit, list[Change]]]:
    if source.imports.filter(state=Import.State.STORING).exists():
        raise Refused(f"{source.name} is still being imported. Try again when that has finished.")
    fields = (
        unsent_fields()
        .filter(unit__fonds__source=source)
        .select_related("unit", "current", "imported")
        .annotate(restricted=F("imported__restriction"))
        .order_by("unit__position", "unit", "pk")
    )
    for unit, group in groupby(fields.iterator(1000), lambda field: field.unit):
        yield unit, [change_of(field, bool(field.restricted)) for field in group]


def change_of(field: Field, restricted: bool) -> Change:
    earlier = field.imported.text if field.imported else ""
    # A note is as public as its unit, so it cannot quote a field that is less so.
    exposed = field.internal and not field.unit.internal
    quotable = bool(earlier) and not restricted and not exposed
    day = timezone.localdate(field.current.recorded_at)
    return Change(field, field.current.text, earlier, day, quotable)
