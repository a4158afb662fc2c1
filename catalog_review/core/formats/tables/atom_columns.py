"""The columns of AtoM's CSV files, of descriptions and of authority records."""

import re

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import kept_for_staff
from catalog_review.core.formats.records import ATOM_ARCHIVISTS_NOTES
from catalog_review.core.formats.tables.columns import Column, by_name, labels_of
from catalog_review.core.formats.tables.grid import header_key

# The columns whose text an update in AtoM replaces, by element.
ATOM_REPLACED = {
    "title": "title",
    "extent": "extentAndMedium",
    "archival_history": "archivalHistory",
    "acquisition": "acquisition",
    "scope": "scopeAndContent",
    "appraisal": "appraisal",
    "accruals": "accruals",
    "arrangement": "arrangement",
    "access": "accessConditions",
    "reproduction": "reproductionConditions",
    "physical": "physicalCharacteristics",
    "finding_aids": "findingAids",
    "originals": "locationOfOriginals",
    "copies": "locationOfCopies",
    "related": "relatedUnitsOfDescription",
    "rules": "rules",
}
ATOM = by_name(ATOM_REPLACED) | by_name(
    {
        "id": "legacyId",
        "parent": "parentId",
        "reference": "identifier, referenceCode",
        "title": "alternateTitle",
        "level": "levelOfDescription",
        "repository": "repository",
        "creator": "eventActors, creators",
        "biography": "eventActorHistories, creatorHistories",
        "publication": "publicationNote",
        "note": "generalNote, radNoteGeneral, radOtherTitleInformation, radNoteCast, "
        "radTitleStatementOfResponsibility, radTitleAttributionsAndConjectures, radNoteCredits, "
        "radTitleVariationsInTitle, radNoteAccompanyingMaterial, radNoteSignaturesInscriptions",
        "subject": "subjectAccessPoints, placeAccessPoints, nameAccessPoints, genreAccessPoints",
        "processing": "archivistNote, revisionHistory",
        "language": "language",
        "description_language": "culture",
        "status": "publicationStatus",
        "dates": "eventDates, creationDates, creatorDates",
        "start": "eventStartDates, creationDatesStart, creatorDatesStart",
        "end": "eventEndDates, creationDatesEnd, creatorDatesEnd",
        "container": "physicalObjectName, physicalObjectType",
    }
)
_PIPED = re.compile(
    r"event|creat|radnote|radgeneral|radtitle(attrib|variat|contin|source|parallel|.*note)|language$|.*accesspoints"
    r"|(general|archivist|publication)note|.*formsofname|actoroccupation|.*accesspoint(scope|histor)"
)

_AUTHORITY = by_name(
    {
        "title": "authorizedFormOfName",
        "biography": "history",
        "dates": "datesOfExistence",
        "reference": "descriptionIdentifier",
        "description_language": "culture",
        "status": "status",
        "rules": "rules",
        "processing": "revisionHistory, maintenanceNotes",
        "subject": "subjectAccessPoints, placeAccessPoints, actorOccupations",
    }
)
# Ids, paths and AtoM's own fixed terms.
_SETTINGS = re.compile(
    r".*(slug|identifiers?|identifierlabels|checksum|path|uri|numbers?|types?|ofdescription)"
    r"|script|descriptionstatus|levelofdetail|typeofentity|physicalobject.*"
)
# People add these to the template.
_ADDED = by_name({"scope": "description", "creator": "creator", "dates": "date, dates"})


def atom_columns(header: list[str]) -> list[Column]:
    roles = ATOM | _ADDED
    # An export has both. The reference code is the whole one.
    if "referencecode" in map(header_key, header):
        roles["identifier"] = ""
    return [_column(index, label, roles) for index, label in enumerate(labels_of(header))]


def authority_columns(header: list[str]) -> list[Column]:
    return [_column(index, label, _AUTHORITY) for index, label in enumerate(labels_of(header))]


def is_piped(atom_column: str) -> bool:
    return bool(_PIPED.match(header_key(atom_column)))


def _column(index: int, label: str, roles: dict[str, str]) -> Column:
    key = header_key(Column(index, label).heading)
    markings = {
        "archivistnote": ATOM_ARCHIVISTS_NOTES,
        "maintenancenotes": kept_for_staff("Maintenance Notes"),
    }
    return Column(
        index,
        label,
        roles.get(key, "" if _SETTINGS.fullmatch(key) else OTHER),
        "|" if is_piped(key) else "",
        own_name="Structures / Genealogy" if key == "internalstructures" else "",
        marking=markings.get(key, ""),
        takes_notes=key == "generalcontext",
    )
