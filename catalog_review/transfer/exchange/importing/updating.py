"""Merges records into the units that they continue. Call these inside a transaction."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, Model, Q
from django.utils import timezone

from catalog_review.catalog import privacy
from catalog_review.catalog.attributions import attribute
from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.ingest import COPIED, StoredUnit, add_source_fields
from catalog_review.catalog.models import Field, Fonds, Restriction, Revision, Unit
from catalog_review.catalog.visibility import not_withheld, public_units
from catalog_review.core.database import insert_rows, reserve_ids
from catalog_review.core.formats.headings import Authority
from catalog_review.core.formats.records import FieldRecord, UnitRecord
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event
from catalog_review.core.text.merge import Merge
from catalog_review.core.text.wording import wording, words
from catalog_review.flagging.review.models import Decision
from catalog_review.transfer.exchange.exporting.notes import is_revision_note
from catalog_review.transfer.exchange.importing.fonds import recount
from catalog_review.transfer.exchange.merging.fields import Known, judge, pair_fields
from catalog_review.transfer.exchange.models import Conflict, Import, UnitChange

# No copy or flag depends on these, and they often change for many units at once.
_PLACING = ("position", "container")
_DESCRIPTIVE = tuple(name for name in COPIED if name not in _PLACING)
_COMPARED = ("fonds_id", "parent_id", "path", "withdrawn", *_DESCRIPTIVE)
_descriptive = attrgetter(*_DESCRIPTIVE)
# A note shares words this short with any text.
SHORT_WORD = 3
UNDONE_NOTES = (
    "The file has notes that were added and then undone here, so they are back. Delete them in your"
    " catalogue if they are not wanted."
)


@dataclass(slots=True)
class MatchedUnit:
    record: UnitRecord
    unit_id: int
    place: StoredUnit
    parent_id: int | None


class _Details(NamedTuple):
    element: str
    occurrence: int | None
    identifier: str
    internal: bool
    withdrawn: bool
    markup: str
    own_label: str


@dataclass(slots=True)
class _Stored:
    known: Known
    details: _Details
    sequence: int
    disputed: str | None
    was_public: bool
    # The import that found the conflict.
    found_by: int | None
    is_withheld: bool
    # That of the imported wording, if it is a heading.
    authority: Authority | None
    # For a note that was added here, the fields whose flags it answered.
    about: set[int] = dataclasses.field(default_factory=set)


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
    # Field ids: those whose past, and those whose every version, is now for staff.
    past_withheld: list[int] = dataclasses.field(default_factory=list)
    wholly_withheld: list[int] = dataclasses.field(default_factory=list)
    no_longer_disputed: list[int] = dataclasses.field(default_factory=list)
    # By field id, for its imported wording.
    authorities: dict[int, Authority] = dataclasses.field(default_factory=dict)


def update_units(matches: list[MatchedUnit], item: Import, job: Job) -> None:
    """Adds to the import's counts, which the caller saves."""
    ids = [match.unit_id for match in matches]
    fields = _stored_fields(ids)
    units = Unit.objects.filter(pk__in=ids).values_list("pk", *_PLACING, *_COMPARED)
    stored = {pk: (position, container, tuple(rest)) for pk, position, container, *rest in units}
    writes = _Writes(item)
    changed, moved, updated, returned = [], [], [], []
    for match in matches:
        record, place, unit_id = match.record, match.place, match.unit_id
        position, container, before = stored[unit_id]
        values = (place.fonds_id, match.parent_id, place.path, False, *_descriptive(record))
        if values != before:
            Unit.objects.filter(pk=unit_id).update(**dict(zip(_COMPARED, values, strict=True)))
        if (record.position, record.container) != (position, container):
            moved.append((record.position, record.container, unit_id))
        details_before = len(writes.details)
        reworded = _merge_fields(match, fields[unit_id], writes)
        # New markup changes nothing that a reader sees, but flags depend on it.
        if reworded or values != before or len(writes.details) > details_before:
            changed.append(unit_id)
        if before[_COMPARED.index("withdrawn")]:
            returned.append(unit_id)
        # Neither coming over from another list, nor `extra`, changes what a reader sees.
        elif reworded or values[1:-1] != before[1:-1] or record.container != container:
            updated.append(unit_id)
    _set_columns(Unit, _PLACING, moved)
    _set_columns(Field, _Details._fields, writes.details)
    _settle_audiences(writes)
    inherit_wordings(writes.wordings, item.reason)
    add_source_fields(list(writes.new_fields), list(writes.new_fields.values()), item.reason)
    units_changed(changed, job)
    announce(Event.FLAGS_CHANGED, _attribute(writes.authorities).difference(changed), job)
    # An OAI-PMH record may have come over from another source's list.
    former = Fonds.objects.filter(pk__in={before[0] for _, _, before in stored.values()})
    recount(list(former.exclude(source=item.source).values_list("pk", flat=True)))
    list_changes(item, UnitChange.Kind.CHANGED, updated)
    list_changes(item, UnitChange.Kind.ADDED, returned)
    item.updated += len(updated) + len(returned)
    item.unchanged += len(matches) - len(updated) - len(returned)


def list_changes(item: Import, kind: str, unit_ids: Sequence[int]) -> None:
    if item.lists_changes:
        rows = [(item.pk, unit_id, str(kind)) for unit_id in unit_ids]
        insert_rows(UnitChange, ("made_by", "unit", "kind"), rows)


def withdraw_units(unit_ids: list[int], job: Job) -> None:
    Unit.objects.filter(pk__in=unit_ids).update(withdrawn=True)
    conflicts = Conflict.objects.filter(field__unit__in=unit_ids)
    # The next import finds these conflicts again. A note in doubt is known by staying withheld.
    privacy.release(list(conflicts.exclude(field__imported=None).values_list("field", flat=True)))
    conflicts.delete()
    units_changed(unit_ids, job)


def inherit_wordings(wordings: list[Inherited], reason: str) -> Sequence[int]:
    """Make each its field's current version and the base of merges. Returns the revisions' ids."""
    ids, now = reserve_ids(Revision, len(wordings)), timezone.now()
    rows = [(pk, *taken, reason, now) for pk, taken in zip(ids, wordings, strict=True)]
    insert_rows(Revision, ("id", *Inherited._fields, "reason", "recorded_at"), rows)
    _set_columns(Field, ("current_id", "imported_id"), [(pk, pk, field) for pk, field, *_ in rows])
    # A source may have reworded a description in order to take something down.
    privacy.withhold_past([taken.field for taken in wordings])
    return ids


def _attribute(authorities: dict[int, Authority]) -> set[int]:
    """Returns the ids of the units."""
    rows = Field.objects.filter(pk__in=authorities).values_list("pk", "imported", "unit")
    attribute({imported: authorities[pk] for pk, imported, _ in rows if imported})
    return {unit_id for _, _, unit_id in rows}


def _settle_audiences(writes: _Writes) -> None:
    privacy.release(writes.no_longer_disputed)
    privacy.withhold_past(writes.past_withheld)
    privacy.withhold(
        Revision.objects.filter(field__in=writes.wholly_withheld).values_list("pk", flat=True)
    )


def _set_columns(model: type[Model], columns: Sequence[str], rows: list[tuple[Any, ...]]) -> None:
    """Each row ends with its id. Many times faster than bulk_update."""
    assignments = ", ".join(f'"{column}" = %s' for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


def _stored_fields(unit_ids: list[int]) -> dict[int, list[_Stored]]:
    fields = Field.objects.filter(unit__in=unit_ids)
    # Keeps reviewers from revising a field between this reading and the merge.
    list(fields.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    fields = fields.annotate(
        was_public=public_units("unit__") & Q(internal=False), is_withheld=~not_withheld("current")
    )
    rows = fields.order_by(F("occurrence").asc(nulls_last=True), "pk").values_list(
        *("unit", "pk", "current__text", "imported__text", "current__author", "imported__author"),
        *("current__sequence", "imported__sequence", "conflict__theirs", "was_public"),
        *("conflict__found_by", "is_withheld"),
        *(f"imported__attribution__{name}" for name in Authority._fields),
        *_Details._fields,
    )
    by_unit, by_id, bases, notes = defaultdict(list), {}, {}, {}
    for unit_id, pk, text, base, author, base_author, sequence, since, *rest in rows:
        authority, details = Authority(*rest[4:7]) if rest[4] else None, _Details(*rest[7:])
        # Once the source has followed a removal, the heading is like one that it never had.
        base = base or None
        known = by_id[pk] = Known(pk, details.element, text, base, details.withdrawn)
        known.ours, known.base_is_ours = author is not None, base_author is not None
        disputed, was_public, found_by, is_withheld = rest[:4]
        stored = _Stored(
            known, details, sequence, disputed, was_public, found_by, is_withheld, authority
        )
        by_unit[unit_id].append(stored)
        if base is None:
            notes[pk] = stored
        if known.ours:
            bases[pk] = since or 0
    history = Revision.objects.filter(field__in=bases).order_by("sequence")
    for pk, field_id, sequence, text in history.values_list("pk", "field", "sequence", "text"):
        known, since = by_id[field_id], bases[field_id]
        if sequence != since:
            (known.since_base if sequence > since else known.before_base)[wording(text)] = pk
    restrictions = Restriction.objects.filter(revision__field__unit__in=unit_ids)
    for field_id, text in restrictions.values_list("revision__field", "revision__text"):
        by_id[field_id].restricted.add(wording(text))
    answers = Decision.objects.filter(result__field__in=notes)
    for note_id, field_id in answers.values_list("result__field", "flag__field"):
        notes[note_id].about.add(field_id)
    return by_unit


def _merge_fields(match: MatchedUnit, stored: list[_Stored], writes: _Writes) -> bool:
    records = match.record.fields
    if len(stored) == len(records) and _all_as_before(stored, records):
        return False
    if any(field.sequence > 1 or field.known.ours for field in stored):
        # Our own export's notes repeat what the history here already says.
        imported = {field.known.base for field in stored}
        records = [r for r in records if r.text in imported or not is_revision_note(r.text)]
    pairs, new = pair_fields([field.known for field in stored], records)
    changed = bool(new)
    undoing = writes.item.purpose == Import.Purpose.UNDO
    paired = [(field, record) for field, (_, record) in zip(stored, pairs, strict=True)]
    doubtful = _notes_in_doubt(paired, writes.item)
    for field, record in paired:
        verdict = judge(field.known, record.text if record else None, undoing)
        if field.known.id in doubtful:
            verdict = Merge.CONFLICT
        changed |= _apply(verdict, field, record, writes, match.record.written_year)
    if writes.item.purpose == Import.Purpose.REREAD and _is_called_public(stored, match.record):
        # These were internal only because the words that they are about were.
        notes = [field for field in stored if field.known.base is None and field.details.internal]
        writes.details += [(*f.details._replace(internal=False), f.known.id) for f in notes]
    if new:
        writes.new_fields[match.unit_id] = replace(match.record, fields=new)
    return changed


def _notes_in_doubt(paired: list[tuple[_Stored, FieldRecord | None]], item: Import) -> set[int]:
    """Unsent notes that may quote what the source has taken down. A person has to confirm them."""
    notes = [
        f for f, record in paired if f.known.base is None and not (record or f.known.withdrawn)
    ]
    if not notes:
        return set()
    dropped = {f.known.id: _taken_down(f, record) for f, record in paired}
    remaining = words(" ".join(r.text for _, r in paired if r and not r.internal))
    gone = {
        word for lost in dropped.values() for word in lost - remaining if len(word) > SHORT_WORD
    }

    def is_in_doubt(note: _Stored) -> bool:
        if note.is_withheld or note.disputed is not None:
            return note.found_by is None or note.found_by != item.undoes_id
        return any(map(dropped.get, note.about)) or bool(gone & words(note.known.current))

    return {note.known.id for note in notes if is_in_doubt(note)}


def _taken_down(field: _Stored, record: FieldRecord | None) -> frozenset[str]:
    """The words that the source has removed from a field, or made internal."""
    known = field.known
    if known.base is None or known.withdrawn:
        return frozenset()
    if record is None or (record.internal and not field.details.internal):
        return words(known.base)
    is_our_revision = wording(record.text) in known.since_base
    return frozenset() if is_our_revision else words(known.base) - words(record.text)


def _is_called_public(stored: list[_Stored], record: UnitRecord) -> bool:
    """Whether all of a unit's imported text, some of which was not public, now is."""
    private = [field for field in stored if field.known.base is not None and not field.was_public]
    is_unchanged = not any(
        f.details.withdrawn or (f.sequence > 1 and not f.known.ours) for f in private
    )
    is_public = not (record.internal or record.draft or any(f.internal for f in record.fields))
    return bool(private) and is_unchanged and is_public


def _all_as_before(stored: list[_Stored], records: list[FieldRecord]) -> bool:
    return {(f.known.base, f.disputed, f.details, f.authority) for f in stored} == {
        (record.text, None, _details_of(record), record.authority) for record in records
    }


def _details_of(record: FieldRecord) -> _Details:
    return _Details(
        record.element,
        record.occurrence,
        record.identifier,
        record.internal,
        False,
        record.markup,
        record.label,
    )


def _apply(
    verdict: Merge, field: _Stored, record: FieldRecord | None, writes: _Writes, year: int | None
) -> bool:
    """Returns whether a reader would see a difference."""
    known, before = field.known, field.details
    theirs = record.text if record else ""
    if record:
        details = _details_of(record)._replace(withdrawn=known.is_kept_out or known.is_removed_here)
        is_other = record.authority != field.authority or verdict is not Merge.KEEP
        if record.authority and is_other and verdict is not Merge.CONFLICT:
            writes.authorities[known.id] = record.authority
    else:
        gone = before.withdrawn or verdict is Merge.REMOVE
        details = before._replace(occurrence=None, withdrawn=gone)
    is_undone_note = before.withdrawn and known.base is None and not details.withdrawn
    if is_undone_note and UNDONE_NOTES not in writes.item.messages:
        writes.item.messages.append(UNDONE_NOTES)
    if details != before:
        writes.details.append((*details, known.id))
    if known.is_removed_here and known.base and not record:
        Field.objects.filter(pk=known.id).update(imported=F("current"))
    elif verdict is Merge.TAKE:
        writes.wordings.append(Inherited(known.id, field.sequence + 1, theirs, year))
    elif verdict is Merge.ACKNOWLEDGE:
        Field.objects.filter(pk=known.id).update(imported=known.since_base[wording(theirs)])
        if not field.was_public:
            writes.past_withheld.append(known.id)
    elif verdict is Merge.REWIND:
        Field.objects.filter(pk=known.id).update(imported=known.before_base.get(wording(theirs)))
    dispute_changed = _note_dispute(verdict is Merge.CONFLICT, field, theirs, writes, year)
    shown = attrgetter("element", "own_label", "internal", "withdrawn")
    return verdict is Merge.TAKE or dispute_changed or shown(details) != shown(before)


def _note_dispute(
    is_conflict: bool, field: _Stored, theirs: str, writes: _Writes, year: int | None
) -> bool:
    """Returns whether the conflict, or who may read the field, may have changed."""
    known, item = field.known, writes.item
    if field.disputed is not None:
        writes.no_longer_disputed.append(known.id)
    if is_conflict:
        item.conflicts += 1
        # What the source has dropped may be private, and our wording may retell it.
        dropped = words(known.base or known.current) - words(theirs)
        # A file from before our revision was taken up takes nothing down.
        is_old_file = known.base_is_ours and wording(theirs) in known.before_base
        if is_old_file and field.was_public and not field.is_withheld:
            dropped = frozenset()
        (writes.wholly_withheld if dropped else writes.past_withheld).append(known.id)
    if field.disputed == (theirs if is_conflict else None):
        return is_conflict and item.purpose == Import.Purpose.REREAD
    Conflict.objects.filter(field=known.id).delete()
    if is_conflict:
        Conflict.objects.create(field_id=known.id, theirs=theirs, written_year=year, found_by=item)
    return True
