"""Merge a unit's changes into its record's JSON, for both the preview and the sending."""

from copy import deepcopy

from catalog_review.catalog.models import Revision
from catalog_review.core.formats.archivesspace.content import as_content
from catalog_review.core.formats.archivesspace.properties import properties_of
from catalog_review.core.formats.archivesspace.rebasing import comparable
from catalog_review.core.formats.archivesspace.records import (
    FETCHED,
    SHARED,
    Json,
    Rejected,
    kind_of,
)
from catalog_review.core.formats.archivesspace.wording import StoredPassage, StoredText
from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.headings import HEADING_ELEMENTS
from catalog_review.core.formats.text import PARAGRAPH
from catalog_review.core.text.merge import Merge, three_way
from catalog_review.transfer.exchange.exporting.changes import UnsentChange
from catalog_review.transfer.remote.archivesspace import (
    linked,
    notes,
    processing_notes,
    renaming,
    title_copies,
)
from catalog_review.transfer.remote.archivesspace.client import SUPPRESSED
from catalog_review.transfer.remote.archivesspace.holdings import replaceable_versions
from catalog_review.transfer.remote.models import Task, TransferItem, TransferOutcome

_DIGITAL_OBJECT = "This is the title of a digital object, which is a record of its own."
_ELSEWHERE = "This is not in a note in ArchivesSpace, or it has changed there."
_EDITED = "This note has been changed in ArchivesSpace since it was sent. Remove it there."
_NOT_OURS = "ArchivesSpace has a note with this wording that was not sent from here."
_WENT_BACK = "ArchivesSpace had this revision, but has gone back to what the last import says."


def merge(entries: list[TransferItem], record: Json) -> list[TransferItem]:
    """Set each entry's outcome and change the record. Returns the entries that changed it."""
    changes: dict[int, UnsentChange] = {}
    is_shared = kind_of(record["uri"]) in SHARED
    as_fetched = deepcopy(record) if is_shared else record
    for number, entry in enumerate(entries):
        entry.settle(TransferOutcome.PRESENT)
        try:
            if is_shared and renaming.is_renaming(entry):
                renaming.rename(entry, record, as_fetched)
            elif entry.task != Task.UNQUOTE and entry.revision.field.element in HEADING_ELEMENTS:
                if linked.relink(entry, record):
                    entry.outcome = TransferOutcome.READY
                    if entry.task == Task.REVISE:
                        changes[number] = processing_notes.change_made_by(entry, is_published=True)
            elif entry.task == Task.TAKE_BACK:
                _take_back(entry, record)
            elif entry.task == Task.UNQUOTE:
                if processing_notes.remove_quotation(entry.revision, record):
                    entry.outcome = TransferOutcome.READY
            elif change := _revise(entry, record):
                entry.outcome, changes[number] = TransferOutcome.READY, change
        except Rejected as obstacle:
            entry.settle(TransferOutcome.BY_HAND, str(obstacle))
    applied = [entry for entry in entries if entry.outcome == TransferOutcome.READY]
    if record.get("suppressed"):
        for entry in applied:
            entry.settle(TransferOutcome.BY_HAND, SUPPRESSED)
        return []
    # Agents and subjects have no processing notes.
    if is_shared:
        return applied
    if changes:
        text = processing_notes.add_processing_note(list(changes.values()), record)
        entries[max(changes)].processing_note = text
    for entry in entries:
        if (
            _is_title(entry)
            and entry.replaces
            and entry.outcome in (TransferOutcome.READY, TransferOutcome.PRESENT)
        ):
            old, new = entry.replaces.text, entry.revision.text
            entry.leftovers = title_copies.leftovers(old, new, record)
    return applied


def _revise(entry: TransferItem, record: Json) -> UnsentChange | None:
    """None if the record stays as it is."""
    field, text = entry.revision.field, entry.revision.text
    candidates, is_identified = _candidates(entry, record)
    versions = replaceable_versions(entry)
    entry.replaces = versions[0]
    # Earlier words of a new note prove nothing about a note that is not known to be it.
    bases = filter(None, versions if versions[0] or is_identified else ())
    base = next(((v, found) for v in bases if (found := _find(v.text, candidates))), None)
    ours = None if base else _find(text, candidates)
    is_still_absent = None in versions and not is_identified and not ours
    verdict = three_way(
        ours_changed=True, theirs_changed=not (base or is_still_absent), agree=bool(ours)
    )
    if verdict is Merge.KEEP:
        return _replace(entry, *base, record) if base else _add(entry, record)
    if verdict is Merge.ACKNOWLEDGE:
        # The title has been revised there, but perhaps not its copies.
        if ours and _revise_copies(entry, record):
            return processing_notes.change_made_by(entry, ours.is_published)
        return None
    if not is_identified:
        if linked.has_digital_object(record, text):
            return None
        if any(linked.has_digital_object(record, known.text) for known in filter(None, versions)):
            raise Rejected(_DIGITAL_OBJECT)
        if field.element in ("extent", OTHER):
            raise Rejected(_ELSEWHERE)
    entry.outcome = TransferOutcome.CONFLICT
    entry.theirs = PARAGRAPH.join(stored.text for stored in candidates)
    return None


def _add(entry: TransferItem, record: Json) -> UnsentChange:
    _note_replaced(entry, None)
    if _is_title(entry):
        record["title"] = as_content(entry.revision.text)
    else:
        notes.add_note(entry.revision.field, entry.revision.text, record)
    return processing_notes.change_made_by(entry, is_published=False)


def _replace(
    entry: TransferItem, version: Revision, wording: StoredPassage, record: Json
) -> UnsentChange | None:
    changed = wording.revise(version.text, entry.revision.text)
    _note_replaced(entry, version)
    if _revise_copies(entry, record) or changed:
        return processing_notes.change_made_by(entry, wording.is_published)
    entry.explanation = ""
    return None


def _note_replaced(entry: TransferItem, version: Revision | None) -> None:
    expected = entry.replaces
    if expected and expected.text == entry.revision.text and not expected.inherited:
        entry.explanation = _WENT_BACK
    entry.replaces = version


def _revise_copies(entry: TransferItem, record: Json) -> bool:
    if _is_title(entry) and entry.replaces:
        entry.copies = title_copies.revise_copies(entry.replaces.text, entry.revision.text, record)
    return bool(entry.copies)


def _take_back(entry: TransferItem, record: Json) -> None:
    field = entry.revision.field
    candidates, _ = _candidates(entry, record)
    ours = set(map(comparable, field.revisions.values_list("text", flat=True)))
    is_unchanged = any(comparable(stored.text) in ours for stored in candidates)
    if note := notes.identified_note(field, record):
        if not is_unchanged or note.get("publish") == field.internal:
            raise Rejected(_EDITED)
        notes.remove_note(note, record)
        processing_notes.remove_mention(field.label, record)
        entry.outcome = TransferOutcome.READY
    elif is_unchanged:
        raise Rejected(_NOT_OURS)


def _candidates(entry: TransferItem, record: Json) -> tuple[list[StoredText], bool]:
    """Where the field may be, and whether an id has told which one it is."""
    field = entry.revision.field
    if _is_title(entry):
        return [StoredText(record, "title")], bool(record.get("title"))
    if note := notes.identified_note(field, record):
        return [StoredText(note)], True
    alike = [StoredText(note) for note in notes.notes_like(field, record)]
    if field.element != OTHER:
        return alike, False
    others = [
        (found.label, StoredText(found.holder, found.key, bool(found.is_published)))
        for found in properties_of(record)
    ]
    named = [stored for label, stored in others if label == field.own_label]
    # An export adds words of its own to some, so a label from EAD proves nothing.
    if named and field.unit.fonds.source.format == FETCHED:
        return named, True
    return alike + [stored for _, stored in others], False


def _find(text: str, candidates: list[StoredText]) -> StoredPassage | None:
    return next(filter(None, (stored.find(text) for stored in candidates)), None)


def _is_title(entry: TransferItem) -> bool:
    return entry.task == Task.REVISE and entry.revision.field.element == "title"
