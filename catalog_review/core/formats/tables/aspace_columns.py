"""The columns of ArchivesSpace's bulk import and bulk update spreadsheets."""

import re

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import label_of
from catalog_review.core.formats.tables.columns import Column, by_name, labels_of
from catalog_review.core.formats.tables.grid import header_key

# The sheet holds unpublished notes like any others.
NOTES_OF_UPDATE = "Notes in a bulk update spreadsheet, which does not say which are published"

# Field codes of the bulk import template, without the number that repeats a group.
_CODES = by_name(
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
        "container": "type, indicator",
    }
)

# The bulk update sheet's paths, likewise.
_PATHS = (
    {key.replace("n", "note", 1) + "content": role for key, role in _CODES.items() if key[0] == "n"}
    | {key: _CODES[key] for key in ("refid", "title", "level", "publish")}
    | by_name(
        {
            "reference": "component_id",
            "internal_note": "repository_processing_note",
            "dates": "dates/expression",
            "start": "dates/begin",
            "end": "dates/end",
            "extent": "extents/container_summary",
            "language": "language_and_script/language",
            "accruals": "note/accruals/content",
            "copies": "note/altformavail/content",
            "physical": "note/phystech/content",
            "container": "instances/top_container_type, instances/top_container_indicator, "
            "instances/sub_container_type, instances/sub_container_indicator",
        }
    )
)
_NAMES = {
    "langmaterial": "Language of Material",
    "prefercite": "Preferred Citation",
    "physloc": "Physical Location",
    "dimensions": "Dimensions",
    "physicaldetails": "Physical Details",
    "digitalobjecttitle": "Digital Object Title",
    "caption": "Caption",
}
# Ids, flags and values from ArchivesSpace's own lists.
_SETTINGS = re.compile(
    r"archivesspace field.*|p_.*|(l|(non)?rep)_.*(?<!caption)|date.*|other_level"
    r"|.*(id|uri|version|flag|publish|type|role|relator|source|barcode|portion|number|script"
    r"|begin|end)"
)


def import_columns(header: list[str]) -> list[Column]:
    codes = {name.strip().lower(): index for index, name in enumerate(header)}
    columns = []
    for index, label in enumerate(labels_of(header)):
        code = header[index].strip().lower()
        role, name = _meaning(code, _CODES)
        is_digital = name in ("Digital Object Title", "Caption")
        flag = "digital_object_publish" if is_digital else "p_" + code.removeprefix("n_")
        agent_role = code.replace("_agent_header", "_agent_role") if "_header" in code else None
        columns.append(
            Column(
                index,
                label,
                role,
                internal=role == "internal_note",
                publish_index=codes.get(flag),
                role_index=codes.get(agent_role) if agent_role else None,
                own_name=name,
            )
        )
    return columns


def update_columns(header: list[str]) -> list[Column]:
    paths = [name.strip().lower() for name in header]
    # The ref_id is the one that EAD exports have too, but it may be left out of the sheet.
    roles = _PATHS if "ref_id" in paths else _PATHS | {"id": "id"}
    columns = []
    for index, (label, path) in enumerate(zip(labels_of(header), paths, strict=True)):
        role, name = _meaning(path, roles)
        marking = NOTES_OF_UPDATE if path.startswith(("note", "digital_object")) else ""
        internal = role == "internal_note" or bool(marking)
        columns.append(Column(index, label, role, "", internal, marking, own_name=name))
    return columns


def _meaning(code: str, roles: dict[str, str]) -> tuple[str, str]:
    """The role, and for other text its name."""
    code = re.sub(r"[_/]\d+", "", code)
    key = header_key(code)
    if key in roles or _SETTINGS.fullmatch(code):
        return roles.get(key, ""), ""
    name = next((name for part, name in _NAMES.items() if part in key), "")
    if code.endswith("/label"):
        name = "Note Label"
    return OTHER, name or label_of(code.replace("/", " "))
