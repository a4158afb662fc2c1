"""Insert new units in batches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from catalog_review.catalog import indexing
from catalog_review.catalog.attributions import attribute
from catalog_review.catalog.models import Field, Fonds, Revision, Unit
from catalog_review.catalog.paths import child_path
from catalog_review.core.database import insert_rows, reserve_ids
from catalog_review.core.formats.records import UnitRecord
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event

COPIED = (
    "position",
    "container",
    "identifier",
    "reference_code",
    "level",
    "dates",
    "year_from",
    "year_to",
    "material_languages",
    "description_language",
    "internal",
    "draft",
    "extra",
)


@dataclass(frozen=True, slots=True)
class StoredUnit:
    """Where a stored unit is, for its children to find."""

    fonds_id: int
    unit_id: int | None = None
    path: str = ""


@transaction.atomic(savepoint=False)
def add_units(
    records: Sequence[UnitRecord],
    places: dict[int, StoredUnit],
    reason: str,
    job: Job | None = None,
) -> list[int]:
    """Store records, parents first, and queue their classification.

    `places` maps positions to places, and gains these records. It must hold each parent that is
    not in this batch and, for a top unit, `Place(fonds_id)` under the unit's own position.
    """
    unit_ids = list(reserve_ids(Unit, len(records)))
    copied = attrgetter(*COPIED)
    rows, entries = [], []
    for unit_id, record in zip(unit_ids, records, strict=True):
        if record.parent is None:
            above = StoredUnit(places[record.position].fonds_id)
        else:
            above = places[record.parent]
        path = child_path(above.path, unit_id)
        places[record.position] = StoredUnit(above.fonds_id, unit_id, path)
        title = indexing.public_title(record.fields)
        rows.append((unit_id, above.fonds_id, above.unit_id, path, title, False, *copied(record)))
        entries += indexing.search_entries(unit_id, record, record.fields)
    insert_rows(Unit, ("id", "fonds", "parent", "path", "title", "withdrawn", *COPIED), rows)
    add_source_fields(unit_ids, records, reason)
    indexing.store_entries(entries)
    for fonds_id, added in Counter(places[record.position].fonds_id for record in records).items():
        Fonds.objects.filter(pk=fonds_id).update(unit_count=F("unit_count") + added)
    announce(Event.TEXT_CHANGED, unit_ids, job)
    return unit_ids


def add_source_fields(unit_ids: Sequence[int], records: Sequence[UnitRecord], reason: str) -> None:
    found = [
        (unit_id, record.written_year, field)
        for unit_id, record in zip(unit_ids, records, strict=True)
        for field in record.fields
    ]
    ids = zip(reserve_ids(Field, len(found)), reserve_ids(Revision, len(found)), strict=True)
    now = timezone.now()
    fields, revisions, authorities = [], [], {}
    for (field_id, revision_id), (unit_id, year, field) in zip(ids, found, strict=True):
        details = (
            field.element,
            field.occurrence,
            field.identifier,
            field.internal,
            False,
            field.markup,
            field.label,
        )
        fields.append((field_id, unit_id, revision_id, revision_id, *details))
        revisions.append((revision_id, field_id, 1, field.text, reason, now, year))
        if authority := field.authority:
            authorities[revision_id] = authority
    details_names = (
        "element",
        "occurrence",
        "identifier",
        "internal",
        "withdrawn",
        "markup",
        "own_label",
    )
    insert_rows(
        Revision,
        ("id", "field", "sequence", "text", "reason", "recorded_at", "written_year"),
        revisions,
    )
    insert_rows(Field, ("id", "unit", "current", "imported", *details_names), fields)
    attribute(authorities)
