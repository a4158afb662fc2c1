"""Query units' text, stated gender and reference codes for the audits."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from django.db.models import QuerySet

from catalog_review.catalog.models import Field, Unit
from catalog_review.flagging.people import queries

from ..gender import stated_gender
from ..results import AuditError


def current_units() -> QuerySet[Unit]:
    """Every unit that has not been withdrawn."""
    return Unit.objects.filter(withdrawn=False)


def texts_by_unit(
    elements: Sequence[str], units: QuerySet[Unit] | None = None
) -> Iterator[tuple[int, list[str]]]:
    """The present wording of some elements, for each unit that has any."""
    fields = Field.objects.filter(element__in=elements, withdrawn=False, unit__withdrawn=False)
    if units is not None:
        fields = fields.filter(unit__in=units)
    rows = fields.order_by("unit", "pk").values_list("unit", "current__text").iterator()
    for unit, own in groupby(rows, itemgetter(0)):
        yield unit, [text for _, text in own]


def stated_genders(units: QuerySet[Unit] | None = None) -> dict[int, str]:
    """The gender that each unit's title and scope note state, where they state just one."""
    texts = texts_by_unit(["title", "scope"], units)
    return {unit: gender for unit, own in texts if (gender := stated_gender("\n".join(own)))}


def units_named(names: Collection[str]) -> dict[str, int]:
    """The unit that has each of these reference codes or ids."""
    found: dict[str, int] = {}
    for unit, *own in current_units().values_list("pk", "reference_code", "identifier").iterator():
        for name in own:
            if name and name in names and found.setdefault(name, unit) != unit:
                raise AuditError(f"Several units are named “{name}”. Use an id that only one has.")
    if not found:
        raise AuditError("No id in the table is the reference code or id of a unit.")
    return found


def researched_genders() -> dict[int, str]:
    """The gender of each unit whose researched people all have the same one."""
    found = queries.researched_genders()
    return {unit: next(iter(genders)) for unit, genders in found.items() if len(genders) == 1}
