"""Match a field to a record's notes, and add or remove notes."""

from hashlib import sha256

from catalog_review.catalog.models import Field
from catalog_review.core.formats.ead.vocabulary import NOTES, TYPED_NOTES
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.transfer.remote.archivesspace.client import Json
from catalog_review.transfer.remote.archivesspace.content import as_content
from catalog_review.transfer.remote.archivesspace.locating import id_forms
from catalog_review.transfer.remote.archivesspace.parts import check_length

# ArchivesSpace names its types of note after EAD's elements. The first for each is written.
_ELEMENTS = (
    NOTES
    | {"abstract": "abstract", "materialspec": "note", "index": "note"}
    | dict.fromkeys(("physdesc", "physfacet", "dimensions"), "extent")
)
_TYPES = {element: type for type, element in reversed(_ELEMENTS.items())}
_SINGLE_PART = ("abstract", "physdesc")


def type_of(note: Json) -> str:
    return note.get("type") or note["jsonmodel_type"].removeprefix("note_")


def label_of(note: Json) -> str:
    return ELEMENTS[_ELEMENTS.get(type_of(note), "note")]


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
        if _ELEMENTS.get(type_of(note)) == element and note.get("persistent_id") not in taken
    ]


def add_note(field: Field, text: str, record: Json) -> None:
    note = new_note(_TYPES.get(field.element, "odd"), text, publish=not field.internal)
    note["persistent_id"] = _persistent_id(field)
    if field.element in TYPED_NOTES:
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
