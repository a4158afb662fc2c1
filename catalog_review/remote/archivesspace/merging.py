"""Apply a unit's revisions to its record's JSON. The preview and the sending both come here."""

from hashlib import sha256

from catalog_review.catalog.models import Field, Restriction
from catalog_review.exchange.exporting.changes import change_of
from catalog_review.exchange.exporting.notes import revision_note
from catalog_review.exchange.models import ExportPolicy
from catalog_review.formats.ead.vocabulary import NOTES, TYPED_NOTES
from catalog_review.formats.elements import ELEMENTS
from catalog_review.remote.archivesspace.client import Json, Rejected
from catalog_review.remote.archivesspace.locating import id_forms
from catalog_review.remote.archivesspace.wording import Wording, as_content, comparable
from catalog_review.remote.models import Entry, Outcome

# ArchivesSpace names its types of note after EAD's elements.
_ELEMENTS = NOTES | {"abstract": "abstract", "physdesc": "extent", "materialspec": "note"}
_TYPES = {element: type for type, element in reversed(_ELEMENTS.items())}
_SINGLE_PART = ("abstract", "physdesc")
_SHARED = "ArchivesSpace keeps this in an agent or subject record that other descriptions share."
_ELSEWHERE = "This is not in a note in ArchivesSpace, or it has changed there."


def merge(entries: list[Entry], record: Json) -> list[Entry]:
    """Set each entry's outcome and change the record. Returns the entries that changed it."""
    for entry in entries:
        try:
            entry.outcome = _apply(entry, record)
        except Rejected as obstacle:
            entry.outcome, entry.explanation = Outcome.BY_HAND, str(obstacle)
    applied = [entry for entry in entries if entry.outcome == Outcome.READY]
    if applied:
        _add_processing_note(applied, record)
    return applied


def _apply(entry: Entry, record: Json) -> Outcome:
    field, text = entry.revision.field, entry.revision.text
    if field.element in ("creator", "subject"):
        raise Rejected(_SHARED)
    wordings, is_identified = _candidates(field, record)
    # An earlier revision of ours may have arrived although its reply was lost.
    since = entry.replaces.sequence if entry.replaces else 0
    versions = field.revisions.filter(sequence__gte=since, sequence__lt=entry.revision.sequence)
    ours = {comparable(version.text) for version in versions} if since or is_identified else set()
    replaceable = [wording for wording in wordings if comparable(wording.text) in ours]
    present = [wording for wording in wordings if comparable(wording.text) == comparable(text)]
    if replaceable and replaceable[0].text != text:
        replaceable[0].revise(text)
        return Outcome.READY
    if present:
        return Outcome.PRESENT
    if not entry.replaces and not is_identified:
        _add(field, text, record)
        return Outcome.READY
    if field.element == "extent" and not is_identified:
        raise Rejected(_ELSEWHERE)
    entry.theirs = "\n\n".join(wording.text for wording in wordings)
    return Outcome.CONFLICT


def _candidates(field: Field, record: Json) -> tuple[list[Wording], bool]:
    """The wordings that may be the field, and whether an id has told which one it is."""
    if field.element == "title":
        return [Wording(record)], bool(record.get("title"))
    notes = [note for note in record.get("notes", ()) if _is_editable(note)]
    ids = [*id_forms(field.identifier), _persistent_id(field)]
    named = [note for note in notes if note.get("persistent_id") in ids]
    if named:
        return [Wording(named[0])], True
    element = "note" if field.element in TYPED_NOTES else field.element
    return [Wording(note) for note in notes if _ELEMENTS.get(note.get("type")) == element], False


def _is_editable(note: Json) -> bool:
    return note.get("jsonmodel_type") in ("note_multipart", "note_singlepart")


def _persistent_id(field: Field) -> str:
    """The same for every try, so that a note is never added twice."""
    first = field.revisions.get(sequence=1)
    return sha256(f"{field.pk} {first.recorded_at.isoformat()}".encode()).hexdigest()[:32]


def _add(field: Field, text: str, record: Json) -> None:
    if field.element == "title":
        record["title"] = as_content(text)
        return
    note = _note(_TYPES.get(field.element, "odd"), text, publish=not field.internal)
    note["persistent_id"] = _persistent_id(field)
    if field.element in TYPED_NOTES:
        note["label"] = ELEMENTS[field.element]
    record.setdefault("notes", []).append(note)


def _add_processing_note(applied: list[Entry], record: Json) -> None:
    fields = [entry.revision.field for entry in applied]
    changes = [
        change_of(field, Restriction.objects.filter(revision=field.imported_id).exists())
        for field in fields
    ]
    text = revision_note(changes, ExportPolicy.current().keep_earlier_wording)
    publish = not fields[0].unit.internal
    try:
        note = _note("processinfo", text, publish)
    except Rejected:
        text = revision_note(changes, keep_earlier_wording=False)
        note = _note("processinfo", text, publish)
    notes = record.setdefault("notes", [])
    if not any(_is_editable(old) and _contents(old) == _contents(note) for old in notes):
        notes.append(note)
    applied[-1].processing_note = text


def _contents(note: Json) -> list[str]:
    return [subnote.get("content") for subnote in note.get("subnotes", ())]


def _note(type: str, text: str, publish: bool) -> Json:
    note: Json = {"type": type, "publish": publish}
    if type in _SINGLE_PART:
        return note | {"jsonmodel_type": "note_singlepart", "content": [as_content(text)]}
    subnote = {"jsonmodel_type": "note_text", "content": as_content(text), "publish": publish}
    return note | {"jsonmodel_type": "note_multipart", "subnotes": [subnote]}
