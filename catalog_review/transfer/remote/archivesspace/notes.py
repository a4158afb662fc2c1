"""Match a field to a record's notes, and add or remove notes."""

from hashlib import sha256

from catalog_review.catalog.models import Field
from catalog_review.core.formats.archivesspace.content import as_content
from catalog_review.core.formats.archivesspace.notes import ELEMENT_OF_TYPE, type_of
from catalog_review.core.formats.archivesspace.parts import check_length
from catalog_review.core.formats.archivesspace.records import (
    AGENTS,
    SUBJECTS,
    Json,
    Rejected,
    kind_of,
)
from catalog_review.core.formats.ead.vocabulary import TYPED_NOTES
from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.transfer.remote.archivesspace.locating import id_forms

_TYPES = {element: type for type, element in reversed(ELEMENT_OF_TYPE.items())}
_SINGLE_PART = ("abstract", "physdesc")


def identified_note(field: Field, record: Json) -> Json | None:
    ids = [*id_forms(field.identifier), _persistent_id(field)]
    return next((n for n in record.get("notes", ()) if n.get("persistent_id") in ids), None)


def notes_like(field: Field, record: Json) -> list[Json]:
    """Those of its type, but for any that were added for another field."""
    element = "note" if field.element in TYPED_NOTES else field.element
    others = field.unit.fields.filter(imported=None).exclude(pk=field.pk)
    taken = set(map(_persistent_id, others))
    return [
        note
        for note in record.get("notes", ())
        if ELEMENT_OF_TYPE.get(type_of(note), OTHER) == element
        and note.get("persistent_id") not in taken
    ]


def add_note(field: Field, text: str, record: Json) -> None:
    if (kind := kind_of(record["uri"])) == SUBJECTS:
        raise Rejected("A subject has no notes in ArchivesSpace. Put this in its scope note.")
    if kind in AGENTS:
        # Every version takes this kind of note on an agent.
        note = new_note("bioghist", text, publish=not field.internal)
        note["jsonmodel_type"] = f"note_{note.pop('type')}"
    else:
        note = new_note(_TYPES.get(field.element, "odd"), text, publish=not field.internal)
    note["persistent_id"] = _persistent_id(field)
    if field.element in TYPED_NOTES or (kind in AGENTS and field.element != "biography"):
        note["label"] = ELEMENTS[field.element]
    record.setdefault("notes", []).append(note)


def remove_note(note: Json, record: Json) -> None:
    record["notes"] = [other for other in record["notes"] if other is not note]


def new_note(type: str, text: str, publish: bool) -> Json:
    check_length(content := as_content(text))
    note: Json = {"type": type, "publish": publish}
    if type == "bibliography":
        return note | {"jsonmodel_type": "note_bibliography", "content": [content], "items": []}
    if type in _SINGLE_PART:
        return note | {"jsonmodel_type": "note_singlepart", "content": [content]}
    subnote = {"jsonmodel_type": "note_text", "content": content, "publish": publish}
    return note | {"jsonmodel_type": "note_multipart", "subnotes": [subnote]}


def _persistent_id(field: Field) -> str:
    """The same for every try, so that a note is never added twice."""
    first = field.revisions.get(sequence=1)
    return sha256(f"{field.pk} {first.recorded_at.isoformat()}".encode()).hexdigest()[:32]
