"""Calm's XML export: a flat list of records whose reference numbers give the tree."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .dates import parse_years
from .headings import Authority
from .inheritance import inherit
from .labelled_notes import split_label, with_label
from .languages import language_codes
from .limits import MAX_DEPTH
from .markup.editor import Editor
from .markup.embedded import plain
from .markup.flow import Passage
from .markup.nodes import Node
from .markup.unknown import other_passage, other_passages
from .other_text import kept_for_staff, label_of
from .record_xml import RecordFormat, insert_with, mark_by_answers, wrap
from .records import AUTHORITY_RECORD, FieldRecord, FormatError, ReadLog, UnitRecord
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
_HEADING_TAGS = {"person": "PersonName", "place": "PlaceName", "body": "CorpName"}
_HEADING_TYPES = {tag.lower(): kind for kind, tag in _HEADING_TAGS.items()} | {
    "persname": "person",
    "corporatename": "body",
}
_ELEMENTS = (
    {tag.lower(): element for element, tag in _TAGS.items()}
    | {"custodhistory": "archival_history"}
    | dict.fromkeys(("term", "keyword", "personname", "placename"), "subject")
)
# These are numbered after the others, which earlier releases read alone.
_FURTHER_ELEMENTS = {
    "origination": "creator",
    "abstract": "abstract",
    "briefdescription": "abstract",
    "provenance": "archival_history",
    "findaids": "finding_aids",
    "pubinnote": "publication",
    "userestrictions": "reproduction",
} | dict.fromkeys(("corpname", "corporatename", "persname"), "subject")
_GENERAL_TAG, _INTERNAL_TAG = "Notes", "ArchNote"
# The public answers in each field by which archives choose what goes online.
_STATUS_FIELDS = {"cataloguestatus": TO_STATUS, "transmission": TO_PUBLISH}
_NOT_PROSE = _STATUS_FIELDS.keys() | set(
    "refno altrefno recordid recordtype rcn identity level date descdate repository repositorycode "
    "countrycode box boxno boxnumber accessstatus created modified code".split()
)
_KNOWN = _NOT_PROSE | _ELEMENTS.keys() | _FURTHER_ELEMENTS.keys()
# Calm fills these with the cataloguer's Windows login.
_LOGINS = ("creator", "modifier")
# In the Persons database, the first of these that a record has is its name.
_NAMES = ("personname", "corporatename", "surname")
_STAFF_DATABASES = re.compile("acc|deposit|user|reader|loan|conserv|condition|enquir|locat", re.I)


class _Calm(RecordFormat):
    record_names = ("DScribeRecord",)
    holds_internal = True

    def passages(self, record: Node, unread: list[Node]) -> list[Passage]:
        elements = _elements_of_authority(record) or _ELEMENTS
        passages: list[Passage] = []
        further: list[Passage] = []
        for node in record.elements():
            name = node.name.lower()
            if not node.children:
                continue
            if name in elements:
                internal = name == _INTERNAL_TAG.lower()
                for passage in self.passage(elements[name], node, internal or name == "notes"):
                    passage.internal = internal
                    passages.append(passage)
            elif name in _FURTHER_ELEMENTS:
                further += self.passage(_FURTHER_ELEMENTS[name], node)
            elif name in _NOT_PROSE or (name in _LOGINS and " " not in node.text()):
                unread.append(node)
            elif name in _LOGINS:
                [login] = self.passage("", node)
                further.append(other_passage(node, f"Record {node.name}", login.text, True))
                further[-1].marking = kept_for_staff(further[-1].label)
            elif name != "language" or not all(map(language_codes, node.text().split())):
                further += other_passages(node, label_of(node.name), self.dialect, unread)
        return passages + further

    def authority_of(self, passage: Passage) -> Authority:
        general = "name" if passage.element == "creator" else "subject"
        kind = _HEADING_TYPES.get(passage.node.name.lower(), general)
        return Authority(kind)

    def describe(self, record: Node, unit: UnitRecord) -> None:
        found: dict[str, list[str]] = {}
        for node in record.elements():
            if text := plain(node.text()):
                found.setdefault(node.name.lower(), []).append(text)
            if public := _STATUS_FIELDS.get(node.name.lower()):
                mark(unit, marking(node.name, text, public))

        mark_by_answers([n for n in record.elements() if n.name.lower() not in _KNOWN], unit)

        def first(*names: str) -> str:
            return next((found[name][0] for name in names if name in found), "")

        unit.identifier = first("recordid")
        unit.reference_code = first("refno", "altrefno")
        unit.level = first("level").lower()
        unit.dates = ", ".join(found.get("date", []))
        if _elements_of_authority(record):
            unit.identifier, unit.level = first("recordid", "code"), AUTHORITY_RECORD
        unit.year_from, unit.year_to = parse_years(unit.dates)
        codes = (code for value in found.get("language", []) for code in language_codes(value))
        unit.material_languages = list(dict.fromkeys(codes))
        box = first("box", "boxno", "boxnumber")
        unit.container = box if box.lower().startswith("box") else box and f"Box {box}"
        unit.written_year = parse_years(first("descdate"))[0]
        unit.extra["repository"] = first("repository")
        if _STAFF_DATABASES.match(database := _database(record)):
            mark(unit, f"From Calm’s {database[:40]} database")

    def add(self, new: FieldRecord, record: Node, passages: list[Passage], editor: Editor) -> None:
        elements = _elements_of_authority(record) or _ELEMENTS | _FURTHER_ELEMENTS
        tag = _TAGS.get(new.element, _GENERAL_TAG)
        if new.element == "subject":
            tag = _HEADING_TAGS.get(new.heading_type, tag)
        if new.internal:
            tag = _INTERNAL_TAG
        elif tag == _INTERNAL_TAG or elements.get(tag.lower()) != new.element:
            tag = _GENERAL_TAG
        is_plain = elements[tag.lower()] == new.element and not split_label(new.text)
        needs_label = not is_plain and tag in (_GENERAL_TAG, _INTERNAL_TAG)
        text = with_label(new.element, new.text) if needs_label else new.text
        like = [p.node for p in passages if p.element == new.element] + record.elements(tag)
        insert_with(like, wrap(record, tag, self.escaped(text, record, editor)), record, editor)


def _database(record: Node) -> str:
    return record.parent.get("Name") if record.parent else ""


def _elements_of_authority(record: Node) -> dict[str, str]:
    """Nothing for a record of the catalogue. A person's Title is one such as Lady."""
    if not _database(record).lower().startswith(("person", "name")):
        return {}
    filled = {node.name.lower() for node in record.elements() if node.text()}
    names = [name for name in _NAMES if name in filled][:1]
    notes = {"activity": "biography", "notes": "note", "archnote": "processing"}
    return dict.fromkeys(names, "title") | notes


_FORMAT = _Calm()
write = _FORMAT.write


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    codes: dict[int, str] = {}
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        for unit in _FORMAT.read(path, read_log):
            codes[unit.position] = _tree_code(unit.reference_code)
            spool.add(unit)
        yield from inherit(_depth_first(spool, _children(codes)))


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
