"""The element and label of each kind of note."""

from ..ead.vocabulary import NOTES
from ..elements import ELEMENTS, OTHER
from ..other_text import label_of
from .records import Json

# ArchivesSpace names its types of note after EAD's elements. The first for each is written.
ELEMENT_OF_TYPE = (
    NOTES
    | {"abstract": "abstract", "materialspec": "note", "index": "note"}
    | dict.fromkeys(("physdesc", "physfacet", "dimensions"), "extent")
)
# A general note with one of these labels.
_ELEMENT_OF_LABEL = {
    "content warning": "content_warning",
    "content advisory": "content_warning",
    "context note": "context_note",
    "rules or conventions": "rules",
}
_NAMES = {
    "prefercite": "Preferred Citation",
    "physloc": "Physical Location",
    "langmaterial": "Language of Materials",
}


def type_of(note: Json) -> str:
    return note.get("type") or note["jsonmodel_type"].removeprefix("note_")


def element_of(note: Json) -> str:
    kind = type_of(note)
    if (
        kind in ("odd", "bioghist")
        and (label := note.get("label", "").lower()) in _ELEMENT_OF_LABEL
    ):
        return _ELEMENT_OF_LABEL[label]
    return ELEMENT_OF_TYPE.get(kind, OTHER)


def name_of(note: Json) -> str:
    """What its kind is called, whatever its label."""
    if (element := element_of(note)) != OTHER:
        return ELEMENTS[element]
    return _NAMES.get(type_of(note)) or label_of(type_of(note)).title()
