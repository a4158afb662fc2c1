"""Calm's XML export: a flat list of records whose reference numbers give the tree."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .dates import parse_years
from .flat import FlatFormat
from .inheritance import inherit
from .languages import language_codes
from .limits import MAX_DEPTH
from .markup import oai
from .markup.nodes import Node
from .records import FormatError, ReadLog, UnitRecord
from .spool import Spool
from .status import TO_PUBLISH, TO_STATUS, mark, marking

_TAGS = {
    "title": "Title",
    "creator": "CreatorName",
    "extent": "Extent",
    "biography": "AdminHistory",
    "archival_history": "CustodialHistory",
    "acquisition": "Acquisition",
    "scope": "Description",
    "appraisal": "Appraisal",
    "accruals": "Accruals",
    "arrangement": "Arrangement",
    "access": "AccessConditions",
    "reproduction": "Copyright",
    "physical": "PhysicalDescription",
    "finding_aids": "FindingAids",
    "originals": "Originals",
    "copies": "Copies",
    "related": "RelatedMaterial",
    "publication": "PublnNote",
    "note": "Notes",
    "subject": "Subject",
    "processing": "ArchNote",
    "rules": "Rules",
}
_FORMAT = FlatFormat(
    record_names={"DScribeRecord"},
    elements={tag.lower(): element for element, tag in _TAGS.items()}
    | {"custodhistory": "archival_history", "creator": "creator"}
    | dict.fromkeys(("term", "keyword", "personname", "placename"), "subject"),
    tags=_TAGS,
    general_tag="Notes",
    spell=lambda record, tag, content: f"<{record.prefix}{tag}>{content}</{record.prefix}{tag}>",
    heading_tags={"person": "PersonName", "place": "PlaceName"},
    internal_tag="ArchNote",
)
write = _FORMAT.write
# The public answers in each field by which archives choose what goes online.
_STATUS_FIELDS = {"cataloguestatus": TO_STATUS, "transmission": TO_PUBLISH}


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    codes: dict[int, str] = {}
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        for record in oai.read(path, _FORMAT.record_names, read_log):
            if record.name == "DScribeRecord" and not oai.is_deleted(record):
                unit = _unit(record)
                codes[unit.position] = _tree_code(unit.reference_code)
                spool.add(unit)
        yield from inherit(_depth_first(spool, _children(codes)))


def _unit(record: Node) -> UnitRecord:
    found: dict[str, list[str]] = {}
    for node in record.elements():
        if text := node.text():
            found.setdefault(node.name.lower(), []).append(text)

    def first(name: str) -> str:
        return found.get(name, [""])[0]

    dates = ", ".join(found.get("date", []))
    year_from, year_to = parse_years(dates)
    languages = [code for value in found.get("language", []) for code in language_codes(value)]
    extra = {"repository": first("repository"), "oai_identifier": oai.identifier_of(record)}
    box = first("box") or first("boxno") or first("boxnumber")
    unit = UnitRecord(
        position=record.index,
        parent=None,
        fields=_FORMAT.fields(record),
        identifier=first("recordid"),
        reference_code=first("refno") or first("altrefno"),
        level=first("level").lower(),
        dates=dates,
        year_from=year_from,
        year_to=year_to,
        material_languages=list(dict.fromkeys(languages)),
        container=box if box.lower().startswith("box") else box and f"Box {box}",
        written_year=parse_years(first("descdate"))[0],
        extra={key: value for key, value in extra.items() if value},
    )
    for node in record.elements():
        if public := _STATUS_FIELDS.get(node.name.lower()):
            mark(unit, marking(node.name, node.text(), public))
    return unit


def _tree_code(reference_code: str) -> str:
    parts = [part.strip() for part in reference_code.casefold().split("/") if part.strip()]
    if len(parts) > MAX_DEPTH:
        raise FormatError(
            f"The reference number {reference_code[:40]}… is nested deeper than the limit of "
            f"{MAX_DEPTH} levels."
        )
    return "/".join(parts)


def _children(codes: dict[int, str]) -> dict[int | None, list[int]]:
    """Put each record under its nearest ancestor that the file has."""
    by_code = {code: position for position, code in reversed(codes.items()) if code}
    children: dict[int | None, list[int]] = {}
    for position, code in codes.items():
        while (code := code.rpartition("/")[0]) and code not in by_code:
            pass
        children.setdefault(by_code.get(code), []).append(position)
    return children


def _depth_first(
    spool: Spool, children: dict[int | None, list[int]], parent: int | None = None
) -> Iterator[UnitRecord]:
    for position in children.get(parent, ()):
        unit = spool.get(position)
        unit.parent = parent
        yield unit
        yield from _depth_first(spool, children, position)
