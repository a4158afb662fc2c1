"""What each column of a catalogue spreadsheet holds, judged by its header."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.records import ATOM_ARCHIVISTS_NOTES
from catalog_review.core.formats.status import says_internal
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.privacy_headings import privacy_role

# What a column can hold, besides one of the descriptive elements.
FACTS = {
    "reference": "Reference code",
    "level": "Level of description",
    "dates": "Dates",
    "start": "Start date",
    "end": "End date",
    "id": "Id",
    "parent": "Parent's id or reference code",
    "depth": "Depth in the hierarchy (1, 2, 3)",
    "collection": "Name or id of the collection",
    "repository": "Repository",
    "language": "Language of the material",
    "description_language": "Language of the description",
    "written": "Date of the description",
    "status": "Publication status or audience",
    "publish": "Published (yes or no)",
    "internal": "Internal (yes or no)",
    "internal_note": "Note for staff only",
}
ROLES = ELEMENTS | FACTS


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    # The header, made unique and never blank.
    label: str
    role: str = ""
    # AtoM puts several values in one cell, with | between them.
    piped: bool = False
    internal: bool = False
    # What a person can overrule if only its heading made it internal.
    marking: str = ""
    # ArchivesSpace says in another column whether this note is published.
    publish_index: int | None = None

    @property
    def element(self) -> str:
        if self.role == "internal_note":
            return "note"
        return self.role if self.role in ELEMENTS else ""


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {header_key(name): role for role, text in names.items() for name in text.split(",")}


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
ATOM = _by_name(ATOM_REPLACED) | _by_name(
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
    }
)
ATOM_PIPED = re.compile(
    r"event|creat|radnote|radtitle(attrib|variat)|language$|.*accesspoints"
    r"|(general|archivist|publication)note"
)

# Field codes of the bulk import template, without the number that repeats a group.
ASPACE = _by_name(
    {
        "id": "ref_id",
        "collection": "ead, res_uri, collection_id",
        "reference": "unit_id",
        "title": "title",
        "depth": "hierarchy",
        "level": "level",
        "publish": "publish",
        "internal_note": "processing_note",
        "language": "l_lang",
        "dates": "expression",
        "start": "begin",
        "end": "end",
        "extent": "container_summary",
        "subject": "subject_term, people_agent_header, families_agent_header, "
        "corporate_entities_agent_header",
        "abstract": "n_abstract",
        "access": "n_accessrestrict",
        "acquisition": "n_acqinfo",
        "arrangement": "n_arrangement",
        "biography": "n_bioghist",
        "archival_history": "n_custodhist",
        "note": "n_odd",
        "physical": "n_physdesc, n_physfacet",
        "processing": "n_processinfo",
        "related": "n_relatedmaterial, n_separatedmaterial",
        "scope": "n_scopecontent",
        "reproduction": "n_userestrict",
    }
)

USUAL = (
    ATOM
    | {header_key(label): role for role, label in ELEMENTS.items()}
    | _by_name(
        {
            "id": "id, record id, unit key, component id, ref id, uuid, system id",
            "parent": "parent, parent ref, parent reference, parent reference code, parent code, "
            "parent ref no, parent identifier, part of, is part of",
            "reference": "ref, ref no, ref number, ref code, reference, reference no, code, "
            "reference number, reference codes, unit id, call number, call no, shelfmark, "
            "shelf mark, classmark, catalogue number, catalog number, catalogue reference, "
            "cat no, item number, item no, item ref, finding number, cote, signatur",
            "title": "unit title, item title, folder title, file title, name, caption, heading, "
            "title of item, title description, folder title description, "
            "item name, folder name, titre, titel, intitulé, título",
            "level": "level, description level, level of arrangement",
            "depth": "depth, hierarchy",
            "collection": "collection, collection name, collection title, fonds, fonds title",
            "dates": "date, dates, unit date, date range, covering dates, covering date, year, "
            "years, date created, creation date, dates of creation, date of creation, "
            "inclusive dates, date expression, datum, laufzeit, fecha",
            "start": "start date, date from, from, begin, begin date, start year, earliest date",
            "end": "end date, date to, to, end, end year, latest date",
            "creator": "name of creator, name of creators, creator name, author, origination",
            "extent": "extent, quantity, physical description, extent and form, "
            "extent and medium of the unit of description",
            "biography": "biography, biographical history, biographical note, bioghist, "
            "admin history, administrative history, administrative biographical history, "
            "administrative and biographical history, admin biog history, biography history, "
            "biographical historical note, historical note",
            "archival_history": "custodial history, custodhist, provenance",
            "acquisition": "immediate source of acquisition, acqinfo, "
            "immediate source of acquisition or transfer",
            "scope": "scope, scope content, scope note, scope and content note, description, "
            "scope and contents note, content, contents, summary, details, item description, "
            "folder description, text, beschreibung",
            "appraisal": "appraisal destruction and scheduling information",
            "arrangement": "system of arrangement",
            "access": "access, access restrictions, restrictions, conditions governing access",
            "reproduction": "copyright, rights, use restrictions, "
            "conditions governing reproduction",
            "physical": "condition, physical characteristics and technical requirements",
            "originals": "originals, existence and location of originals",
            "copies": "copies, existence and location of copies",
            "related": "related materials, related units",
            "note": "notes, general notes, comments, comment, remarks",
            "internal_note": "internal note, internal notes, staff note, staff notes, "
            "private note, private notes",
            "content_warning": "content warnings, content advice, content advisory",
            "subject": "subject, subjects, keywords, access points, index terms, tags",
            "processing": "processing, processing note, processing notes, processinfo, "
            "archivists note, archivists notes",
            "language": "languages, language of material, language of materials, "
            "language scripts of material",
            "description_language": "language of description",
            "written": "date of description, dates of description, date catalogued",
            "status": "status, audience, visibility, catalogue status, catalog status, "
            "record status, description status, publish status, publishing status",
            "publish": "publish, published, public, is public, o is public, online, display, "
            "display online, show online, visible, transmission",
            "internal": "internal, internal only, staff only, private, confidential, suppressed",
        }
    )
)
# They say where a unit is on the shelf. The largest comes first.
_HOLDERS = ("box", "carton", "container", "bundle", "volume", "folder")
CONTAINERS = [
    name + number for name in (*_HOLDERS, "file", "item") for number in ("", "no", "number")
]
_TITLE_STAND_INS = {"description", "itemdescription", "folderdescription", "contents", "content"}
_NOTE_WORD = re.compile(r"\b(note|comment|remark)s?\b", re.I)
_ARCHIVISTS_OWN = re.compile(r"\b(archivist|catalogu?er)['’]?s?['’]? (note|comment|remark)", re.I)


def usual_role(name: str, values: Iterable[str] = ()) -> str:
    """The role of a box list's column. Ignores ISAD(G) numbers and remarks in brackets."""
    name = name[:200]
    role = USUAL.get(header_key(re.sub(r"^\s*(\d\.)+\d\s+|\([^()]*\)", "", name)), "")
    if role in ("", "note") and _is_for_staff(name) and (role or _NOTE_WORD.search(name)):
        return "internal_note"
    return role or privacy_role(name, values)


def _is_for_staff(heading: str) -> bool:
    return says_internal(heading) or bool(_ARCHIVISTS_OWN.search(heading))


def box_list_columns(
    header: list[str], chosen: dict[str, str], values_of: Callable[[int], Iterable[str]]
) -> list[Column]:
    """Columns by their usual names, unless a person has chosen a role for the label."""
    roles = [usual_role(name, values_of(index)) for index, name in enumerate(header)]
    keys = [header_key(name) for name in header]
    if any(role == "title" and "title" in key for role, key in zip(roles, keys, strict=True)):
        # Beside a title, a name or a caption is something else.
        pairs = zip(roles, keys, strict=True)
        roles = ["note" if role == "title" and "title" not in key else role for role, key in pairs]
    elif "title" not in roles and (found := [key for key in keys if key in _TITLE_STAND_INS]):
        roles[keys.index(found[0])] = "title"
    corrections = {header_key(label): role for label, role in chosen.items()}
    columns = []
    for index, label in enumerate(_labels(header)):
        role = corrections.get(header_key(label), roles[index])
        # "Description (staff only)" must not pass for public text, whatever it is read as.
        by_heading = role in ELEMENTS and _is_for_staff(label)
        marking = f"The column “{label}”" if by_heading else ""
        internal = by_heading or role == "internal_note"
        columns.append(Column(index, label, role, internal=internal, marking=marking))
    return columns


def container_columns(columns: list[Column]) -> list[Column]:
    """In one order, whatever the file's. A file or item number is a place only within a box."""
    by_key = {header_key(column.label): column for column in columns}
    found = [(key, by_key[key]) for key in CONTAINERS if key in by_key]
    holders = [column for key, column in found if key.startswith(_HOLDERS)]
    return [column for _, column in found if column in holders or (holders and not column.role)]


def atom_columns(header: list[str]) -> list[Column]:
    keys = [header_key(name) for name in header]
    # An export has both. The reference code is the whole one.
    unwanted = "identifier" if "referencecode" in keys else None
    return [
        Column(
            index,
            label,
            "" if key == unwanted else ATOM.get(key, ""),
            is_piped(key),
            marking=ATOM_ARCHIVISTS_NOTES if key == "archivistnote" else "",
        )
        for index, (label, key) in enumerate(zip(_labels(header), keys, strict=True))
    ]


def is_piped(atom_column: str) -> bool:
    return bool(ATOM_PIPED.match(header_key(atom_column)))


def aspace_columns(header: list[str]) -> list[Column]:
    codes = [name.strip().lower() for name in header]
    columns = []
    for index, (label, code) in enumerate(zip(_labels(header), codes, strict=True)):
        role = ASPACE.get(header_key(re.sub(r"\d", "", code)), "")
        flag = "p_" + code.removeprefix("n_")
        columns.append(
            Column(
                index,
                label,
                role,
                internal=role == "internal_note",
                publish_index=codes.index(flag) if flag in codes else None,
            )
        )
    return columns


def _labels(header: list[str]) -> list[str]:
    labels = []
    seen = set()
    for number, name in enumerate(header, 1):
        label = " ".join(name.split())
        if not header_key(label) or header_key(label) in seen:
            label = f"{label} (column {number})".strip()
        seen.add(header_key(label))
        labels.append(label)
    return labels
