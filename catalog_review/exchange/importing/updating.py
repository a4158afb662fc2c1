"""Merges records into the units that they continue. Call these inside a transaction."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, Model
from django.utils import timezone

from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.ingest import COPIED, Place, add_source_fields
from catalog_review.catalog.models import Field, Fonds, Revision, Unit
from catalog_review.database import insert_rows, reserve_ids
from catalog_review.exchange.exporting.notes import is_revision_note
from catalog_review.exchange.importing.fonds import recount
from catalog_review.exchange.merging.fields import Known, Verdict, judge, pair_fields
from catalog_review.exchange.merging.wording import wording
from catalog_review.exchange.models import Conflict, Import
from catalog_review.formats.records import FieldRecord, UnitRecord
from catalog_review.jobs.models import Job

_DESCRIPTIVE = tuple(name for name in COPIED if name != "position")
_COMPARED = ("fonds_id", "parent_id", "path", "withdrawn", *_DESCRIPTIVE)
_descriptive = attrgetter(*_DESCRIPTIVE)


@dataclass(slots=True)
class Match:
    record: UnitRecord
    unit_id: int
    place: Place
    parent_id: int | None


@dataclass(slots=True)
class _Stored:
    known: Known
    # Its occurrence, identifier, internal and withdrawn, as they are stored.
    details: tuple[int | None, str, bool, bool]
    sequence: int
    disputed: str | None


class Inherited(NamedTuple):
    """A source's new wording for a field."""

    field: int
    sequence: int
    text: str
    written_year: int | None


@dataclass
class _Writes:
    """What a batch has to store. It is gathered first, to keep the transaction short."""

    item: Import
    wordings: list[Inherited] = dataclasses.field(default_factory=list)
    new_fields: dict[int, UnitRecord] = dataclasses.field(default_factory=dict)
    details: list[tuple[Any, ...]] = dataclasses.field(default_factory=list)


def update_units(matches: list[Match], item: Import, job: Job) -> None:
    """Adds to the import's counts, which the caller saves."""
    ids = [match.unit_id for match in matches]
    fields = _stored_fields(ids)
    units = Unit.objects.filter(pk__in=ids).values_list("pk", "position", *_COMPARED)
    stored = {row[0]: row for row in units}
    writes = _Writes(item)
    changed, moved, updated = [], [], 0
    for match in matches:
        record, place = match.record, match.place
        values = (place.fonds_id, match.parent_id, place.path, False, *_descriptive(record))
        differs = values != stored[match.unit_id][2:]
        if differs:
            Unit.objects.filter(pk=match.unit_id).update(
                **dict(zip(_COMPARED, values, strict=True))
            )
        if record.position != stored[match.unit_id][1]:
            moved.append((record.position, match.unit_id))
        reworded = _merge_fields(match, fields[match.unit_id], writes)
        if reworded or differs:
            changed.append(match.unit_id)
        # A record that has only come over from another list is as it was.
        updated += reworded or values[1:] != stored[match.unit_id][3:]
    _set_columns(Unit, ["position"], moved)
    _set_columns(Field, ("occurrence", "identifier", "internal", "withdrawn"), writes.details)
    inherit_wordings(writes.wordings, item.reason)
    add_source_fields(list(writes.new_fields), list(writes.new_fields.values()), item.reason)
    units_changed(changed, job)
    # An OAI-PMH record may have come over from another source's list.
    former = Fonds.objects.filter(pk__in={row[2] for row in stored.values()})
    recount(list(former.exclude(source=item.source).values_list("pk", flat=True)))
    item.updated += updated
    item.unchanged += len(matches) - updated


def withdraw_units(unit_ids: list[int], job: Job) -> None:
    Unit.objects.filter(pk__in=unit_ids).update(withdrawn=True)
    Conflict.objects.filter(field__unit__in=unit_ids).delete()
    units_changed(unit_ids, job)


def inherit_wordings(wordings: list[Inherited], reason: str) -> Sequence[int]:
    """Make each its field's current version and the base of merges. Returns the revisions' ids."""
    ids, now = reserve_ids(Revision, len(wordings)), timezone.now()
    rows = [(pk, *taken, reason, now) for pk, taken in zip(ids, wordings, strict=True)]
    insert_rows(Revision, ("id", *Inherited._fields, "reason", "recorded_at"), rows)
    _set_columns(Field, ("current_id", "imported_id"), [(pk, pk, field) for pk, field, *_ in rows])
    return ids


def _set_columns(model: type[Model], columns: Sequence[str], rows: list[tuple[Any, ...]]) -> None:
    """Each row ends with its id. Many times faster than bulk_update."""
    assignments = ", ".join(f'"{column}" = %s' for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


def _stored_fields(unit_ids: list[int]) -> dict[int, list[_Stored]]:
    fields = Field.objects.filter(unit__in=unit_ids)
    # Keeps reviewers from revising a field between this reading and the merge.
    list(fields.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    rows = fields.order_by(F("occurrence").asc(nulls_last=True), "pk").values_list(
        *("unit", "pk", "element", "current__text", "imported__text", "current__author"),
        *("current__sequence", "imported__sequence", "conflict__theirs"),
        *("occurrence", "identifier", "internal", "withdrawn"),
    )
    by_unit, with_history = defaultdict(list), {}
    for unit_id, pk, element, text, base, author, sequence, since, disputed, *details in rows:
        known = Known(pk, element, text, base, withdrawn=details[3], ours=author is not None)
        by_unit[unit_id].append(_Stored(known, tuple(details), sequence, disputed))
        if known.ours:
            with_history[pk] = known, since or 0
    history = Revision.objects.filter(field__in=with_history).order_by("sequence")
    for pk, field_id, sequence, text in history.values_list("pk", "field", "sequence", "text"):
        known, since = with_history[field_id]
        if sequence != since:
            (known.since_base if sequence > since else known.before_base)[wording(text)] = pk
    return by_unit


def _merge_fields(match: Match, stored: list[_Stored], writes: _Writes) -> bool:
    records = match.record.fields
    if len(stored) == len(records) and _all_as_before(stored, records):
        return False
    if any(field.sequence > 1 or field.known.ours for field in stored):
        # Our own export's notes repeat what the history here already says.
        imported = {field.known.base for field in stored}
        records = [r for r in records if r.text in imported or not is_revision_note(r.text)]
    pairs, new = pair_fields([field.known for field in stored], records)
    changed = bool(new)
    for field, (_, record) in zip(stored, pairs, strict=True):
        verdict = judge(field.known, record.text if record else None)
        changed |= _apply(verdict, field, record, writes, match.record.written_year)
    if new:
        writes.new_fields[match.unit_id] = replace(match.record, fields=new)
    return changed


def _all_as_before(stored: list[_Stored], records: list[FieldRecord]) -> bool:
    return {(f.known.element, f.known.base, f.disputed, *f.details) for f in stored} == {
        (r.element, r.text, None, r.occurrence, r.identifier, r.internal, False) for r in records
    }


def _apply(
    verdict: Verdict, field: _Stored, record: FieldRecord | None, writes: _Writes, year: int | None
) -> bool:
    """Returns whether a reader would see a difference."""
    known, item = field.known, writes.item
    theirs = record.text if record else ""
    _, identifier, internal, withdrawn = field.details
    details: tuple[int | None, str, bool, bool]
    if record:
        details = (record.occurrence, record.identifier, record.internal, False)
    else:
        details = (None, identifier, internal, withdrawn or verdict is Verdict.REMOVE)
    if details != field.details:
        writes.details.append((*details, known.id))
    if verdict is Verdict.TAKE:
        writes.wordings.append(Inherited(known.id, field.sequence + 1, theirs, year))
    elif verdict is Verdict.ACKNOWLEDGE:
        Field.objects.filter(pk=known.id).update(imported=known.since_base[wording(theirs)])
    item.conflicts += verdict is Verdict.CONFLICT
    newly_disputed = verdict is Verdict.CONFLICT and field.disputed != theirs
    if field.disputed is not None and (newly_disputed or verdict is not Verdict.CONFLICT):
        Conflict.objects.filter(field=known.id).delete()
    if newly_disputed:
        Conflict.objects.create(field_id=known.id, theirs=theirs, written_year=year, found_by=item)
    return verdict is Verdict.TAKE or newly_disputed or details[2:] != field.details[2:]
