"""The columns of a box list, by the names that people and systems usually give them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.core.formats.status import says_internal
from catalog_review.core.formats.tables.atom_columns import ATOM
from catalog_review.core.formats.tables.columns import GROUP_ROLES, Column, by_name, labels_of
from catalog_review.core.formats.tables.containers import CONTAINERS, HOLDERS, NUMBERED_CONTAINER
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.guessing import Sample, is_wordy, with_guesses
from catalog_review.core.formats.tables.privacy_headings import privacy_role

USUAL = (
    {key: role for key, role in ATOM.items() if role != "container"}
    | {header_key(label): role for role, label in ELEMENTS.items() if role != OTHER}
    | by_name(
        {
            "id": "id, record id, unit key, component id, ref id, uuid, system id, priref",
            "parent": "parent, parent ref, parent reference, parent reference code, parent code, "
            "parent ref no, parent identifier, part of, is part of, part of reference",
            "reference": "ref, ref no, ref number, ref code, reference, reference no, code, "
            "reference number, reference codes, unit id, call number, call no, shelfmark, "
            "shelf mark, classmark, catalogue number, catalog number, catalogue reference, "
            "cat no, item number, item no, item ref, finding number, cote, signatur, "
            "object number, citable reference",
            "title": "unit title, item title, folder title, file title, name, caption, heading, "
            "title of item, title description, folder title description, "
            "item name, folder name, titre, titel, intitulé, título",
            "level": "level, description level, level of arrangement, level type, niveau",
            "depth": "depth, hierarchy, level number",
            "collection": "collection, collection name, collection title, fonds, fonds title",
            "series": "series, series title, series name, record series, série",
            "subseries": "subseries, subseries title, subseries name, sous-série",
            "subsubseries": "subsubseries, subsubseries title, subsubseries name",
            "repository": "held by",
            "dates": "date, dates, unit date, date range, covering dates, covering date, year, "
            "years, date created, creation date, dates of creation, date of creation, "
            "inclusive dates, date expression, datum, laufzeit, fecha, dates extrêmes",
            "start": "start date, date from, from, begin, begin date, start year, earliest date, "
            "start, begin year, year begin, year from, production date start",
            "end": "end date, date to, to, end, end year, latest date, year end, year to, "
            "production date end",
            "creator": "name of creator, name of creators, creator name, author, origination",
            "extent": "extent, extents, extent value, quantity, physical description, "
            "extent and form, extent and medium of the unit of description",
            "biography": "biography, biographical history, biographical note, bioghist, "
            "admin history, administrative history, administrative biographical history, "
            "administrative and biographical history, admin biog history, biography history, "
            "biographical historical note, historical note, creator history",
            "archival_history": "custodial history, custodhist, provenance",
            "acquisition": "immediate source of acquisition, acqinfo, "
            "immediate source of acquisition or transfer",
            "scope": "scope, scope content, scope note, scope and content note, description, "
            "scope and contents note, content, contents, summary, details, item description, "
            "folder description, text, beschreibung, content description, descrip, "
            "présentation du contenu",
            "appraisal": "appraisal destruction and scheduling information",
            "arrangement": "system of arrangement, arrangement note",
            "access": "access, access restrictions, restrictions, conditions governing access",
            "reproduction": "copyright, rights, use restrictions, "
            "conditions governing reproduction",
            "physical": "condition, phystech, physical characteristics and technical requirements",
            "originals": "originals, originalsloc, existence and location of originals",
            "copies": "copies, existence and location of copies",
            "related": "related materials, related units",
            "note": "notes, general notes, comments, comment, remarks",
            "internal_note": "internal note, internal notes, staff note, staff notes, "
            "private note, private notes",
            "content_warning": "content warnings, content advice, content advisory",
            "subject": "subject, subjects, keywords, access points, index terms, tags, "
            "subject headings, subject terms, geographic location, geographic coverage",
            "publication": "publn note",
            "processing": "processing, processing note, processing notes, processinfo, "
            "archivists note, archivists notes, arch note",
            "language": "languages, language of material, language of materials, "
            "language scripts of material",
            "description_language": "language of description",
            "written": "date of description, dates of description, date catalogued",
            "status": "status, audience, visibility, catalogue status, catalog status, "
            "record status, description status, publish status, publishing status",
            "publish": "publish, published, public, is public, o is public, online, display, "
            "display online, show online, visible, transmission, web include",
            "internal": "internal, internal only, staff only, private, confidential, suppressed",
        }
    )
)
# Where a system means something else by a name, or holds no prose under it. A system is known by
# a pattern that its header matches, with a tab after each name.
CONTENTDM = re.compile(r"contentdm|\b(cdmid|dmrecord)\t", re.I)
_SYSTEMS = {
    CONTENTDM: {
        "id": "CONTENTdm number, cdmid, dmrecord",
        # The day on which the record was made.
        "written": "date created, dmcreated",
        "": "date modified, dmmodified, CONTENTdm file name, CONTENTdm file path, OCLC number, "
        "reference URL, format, type, is part of",
    },
    # Calm. Its Creator is the cataloguer's login, and AccessStatus is about the material.
    re.compile(
        r"^(?=.*\bRefNo\t).*\b(AltRefNo|AdminHistory|CatalogueStatus|RecordID|RecordType|ArchNote"
        r"|CreatorName|AccessStatus|AccessConditions|CustodialHistory|Modifier)\t"
    ): {"": "Creator, Modifier, Created, Modified, AccessStatus, RecordType", "subject": "Term"},
    # PastPerfect. Its Status is the object's.
    re.compile(r"^(?=.*\bOBJECTID\t).*\b(OBJNAME|DESCRIP)\t", re.I): {
        "reference": "OBJECTID",
        "subject": "PEOPLE, STERMS",
        "": "STATUS",
    },
    # Discovery, of The National Archives. The context repeats the titles of the units above.
    re.compile(r"\bCitable Reference\t", re.I): {
        "level": "Catalogue level",
        "": "Context Description, Score",
    },
}
_TITLE_STAND_INS = {"description", "itemdescription", "folderdescription", "contents", "content"}
_ABOVE_SERIES = ("recordgroup", "subfonds", "subgroup")
_TITLE_WORD = re.compile("title|desc")
_NOTE_WORD = re.compile(r"\b(note|comment|remark)s?\b", re.I)
_ARCHIVISTS_OWN = re.compile(
    r"\b(archivist|catalogu?er)['’]?s?['’]? (note|comment|remark)|^arch ?note$", re.I
)


def usual_role(name: str, values: Iterable[str] = ()) -> str:
    """The role of a box list's column. Ignores ISAD(G) numbers and remarks in brackets."""
    name = name[:200]
    role = USUAL.get(header_key(re.sub(r"^\s*(\d\.)+\d\s+|\([^()]*\)", "", name)), "")
    if role in ("", "note") and is_for_staff(name) and (role or _NOTE_WORD.search(name)):
        return "internal_note"
    return role or privacy_role(name, values)


def is_for_staff(heading: str) -> bool:
    return says_internal(heading) or bool(_ARCHIVISTS_OWN.search(heading))


def box_list_columns(
    header: list[str],
    chosen: dict[str, str],
    values_of: Callable[[int], Iterable[str]],
    sample: Sample,
) -> list[Column]:
    """Columns by their usual names, unless a person has chosen a role for the label."""
    keys = [header_key(name) for name in header]
    roles = [usual_role(name, values_of(index)) or OTHER for index, name in enumerate(header)]
    for pattern, names in _SYSTEMS.items():
        if is_from(pattern, header):
            own = by_name(names)
            roles = [own.get(key, role) for key, role in zip(keys, roles, strict=True)]
    _settle_titles(roles, keys)
    _settle_containers(roles, keys, sample)
    _settle_groups(roles, keys, sample)
    corrections = {header_key(label): role for label, role in chosen.items()}
    columns = []
    for index, label in enumerate(labels_of(header)):
        role = corrections.get(header_key(label), roles[index])
        # Boxes and folders are read even from a list that leaves them out.
        is_container = not role and roles[index] == "container"
        columns.append(Column(index, label, "container" if is_container else role))
    free = {column.index for column in columns if header_key(column.label) not in corrections}
    return list(map(hidden_by_heading, with_guesses(columns, free, sample)))


def is_from(system: re.Pattern[str], header: list[str]) -> bool:
    names = "".join(" ".join(name[:40].split()) + "\t" for name in header[:300])
    return bool(system.search(names))


def hidden_by_heading(column: Column) -> Column:
    """A column headed "Description (staff only)" must not pass for public text, in any role."""
    if (column.role in ELEMENTS or column.role in GROUP_ROLES) and is_for_staff(column.label):
        return replace(column, internal=True, marking=f"The column “{column.label}”")
    return replace(column, internal=True) if column.role == "internal_note" else column


def _settle_titles(roles: list[str], keys: list[str]) -> None:
    titles = [index for index, role in enumerate(roles) if role == "title"]
    if any("title" in keys[index] for index in titles):
        # Beside a title, a name or a caption is something else.
        for index in titles:
            roles[index] = "title" if "title" in keys[index] else OTHER
    elif not titles and (found := [key for key in keys if key in _TITLE_STAND_INS]):
        roles[keys.index(found[0])] = "title"
    elif (
        "subject" in keys
        and not any(_TITLE_WORD.search(key) for key in keys)
        and {"title", "scope"}.isdisjoint(roles)
    ):
        roles[keys.index("subject")] = "title"


def _settle_containers(roles: list[str], keys: list[str], sample: Sample) -> None:
    """A file or item number is a place only within a box."""
    found = [
        index
        for index, key in enumerate(keys)
        if key in CONTAINERS and roles[index] == OTHER and not is_wordy(sample[index])
    ]
    has_holders = any(keys[index].startswith(HOLDERS) for index in found)
    for index, key in enumerate(keys):
        if (has_holders and index in found) or NUMBERED_CONTAINER.match(key):
            roles[index] = "container"


def _settle_groups(roles: list[str], keys: list[str], sample: Sample) -> None:
    """A list with rows for its series needs no further units for them."""
    levels = {header_key(v) for i, role in enumerate(roles) if role == "level" for v in sample[i]}
    has_tree = "series" in levels or "parent" in roles or "depth" in roles
    for group in GROUP_ROLES:
        found = [index for index, role in enumerate(roles) if role == group]
        # Of "Series" and "Series title", the one with the words.
        best = max(found, key=lambda index: len("".join(sample[index])), default=None)
        for index in found:
            roles[index] = group if index == best and not has_tree else OTHER
    larger = [i for i, key in enumerate(keys) if key in _ABOVE_SERIES and is_wordy(sample[i])]
    if larger and not has_tree and GROUP_ROLES[-1] not in roles:
        nested = larger[:1] + [roles.index(role) for role in GROUP_ROLES if role in roles]
        for index, role in zip(nested, GROUP_ROLES, strict=False):
            roles[index] = role
    wordy = {key: i for i, key in enumerate(keys) if roles[i] == OTHER and is_wordy(sample[i])}
    file = wordy.get("file", wordy.get("folder"))
    # Each level has a column of its own for its titles.
    if (
        file is not None
        and "item" in wordy
        and not has_tree
        and {"title", GROUP_ROLES[-1]}.isdisjoint(roles)
    ):
        roles[file], roles[wordy["item"]] = GROUP_ROLES[-1], "title"
