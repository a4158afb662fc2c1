"""The columns of Omeka's and DSpace's tables, which are named after Dublin Core."""

import re
from collections.abc import Callable, Iterable

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import kept_for_staff, label_of
from catalog_review.core.formats.tables.columns import GROUP_ROLES, Column, by_name, labels_of
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.guessing import Sample
from catalog_review.core.formats.tables.usual_columns import hidden_by_heading, usual_role

OMEKA_HEADER = re.compile(r"\s*(dublin core\s*:|dc(terms)?:)", re.I)
DSPACE_HEADER = re.compile(r"\s*dc(terms)?\.[a-z]")
_VOCABULARY = re.compile(
    r"^\s*(?:(dublin core|dc|dcterms)|item type metadata|bibo|foaf|schema|local)\s*[:.]", re.I
)
# A language or data type, as in "dc.title[en]", "dcterms:title @fr" or "dcterms:title:literal".
_SUFFIX = re.compile(r"\s*(\[[^\[\]]*\]|[@^§:].*)$")
_TERMS = by_name(
    {
        "title": "title, alternative, alternative title, title.alternative",
        "creator": "creator, contributor, contributor.author",
        "scope": "description",
        "abstract": "abstract, description.abstract",
        "subject": "subject, coverage, spatial, spatial coverage, coverage.spatial, subject.lcsh, "
        "subject.other, subject.mesh",
        "dates": "date, created, date created, issued, date issued",
        "reference": "identifier, identifier.other",
        "extent": "extent, format.extent",
        "language": "language, language.iso",
        "reproduction": "rights",
        "access": "access rights",
        "archival_history": "provenance",
        "related": "relation",
        "written": "date.accessioned",
        "": "date.available, date.updated, modified, identifier.uri, rights.uri, type, "
        "format.mimetype",
    }
)
_OMEKA = by_name(
    {
        "id": "item id, omeka id, o:id",
        "collection": "collection, o:item_set[dcterms:title]",
        "subject": "tags",
        "": "item uri, itemType, featured, file, files, url",
    }
)
# Its collection is a handle, which names nothing.
_DSPACE = by_name({"id": "id", "": "collection, action, dspace.entity.type"})
_LISTS = ("subject", "creator", "language", "dates", "reference", "collection")


def omeka_columns(
    header: list[str], values_of: Callable[[int], Iterable[str]], sample: Sample
) -> list[Column]:
    """Omeka Classic's export puts ^^ between values. Otherwise a | is usual, in lists only."""
    has_carets = any("^^" in cell for cells in sample for cell in cells)
    columns = []
    for index, label in enumerate(labels_of(header)):
        role, name = _meaning(header[index], _OMEKA, values_of(index))
        separator = "^^" if has_carets else "|" if role in _LISTS else ""
        if header_key(label) == "tags" and not any(separator in cell for cell in sample[index]):
            separator = ","
        column = Column(index, label, role, separator, own_name=name, takes_notes=role == "scope")
        columns.append(hidden_by_heading(column))
    return columns


def dspace_columns(header: list[str], values_of: Callable[[int], Iterable[str]]) -> list[Column]:
    columns = []
    for index, label in enumerate(labels_of(header)):
        role, name = _meaning(header[index], _DSPACE, values_of(index))
        # DSpace logs here who submitted an item, and shows that to administrators only.
        marking = kept_for_staff(name) if name == "Description provenance" else ""
        column = Column(
            index,
            label,
            role,
            "||",
            bool(marking),
            marking,
            own_name=name,
            takes_notes=role == "scope",
        )
        columns.append(hidden_by_heading(column))
    return columns


def _meaning(heading: str, own: dict[str, str], values: Iterable[str]) -> tuple[str, str]:
    """The role, and the name without its vocabulary."""
    heading = heading[:200]
    vocabulary = _VOCABULARY.match(heading)
    term = _SUFFIX.sub("", heading[vocabulary.end() :]) if vocabulary else heading
    name = label_of(term.replace(".", " "))
    if (role := own.get(header_key(heading))) is not None:
        return role, name
    if vocabulary:
        return _TERMS.get(header_key(term), OTHER) if vocabulary[1] else OTHER, name
    # Omeka's other own columns hold settings, or repeat a property.
    if heading.startswith("o:") and header_key(heading) != "oispublic":
        return "", name
    role = usual_role(heading, values)
    return OTHER if role in ("", "parent", "depth", *GROUP_ROLES) else role, name
