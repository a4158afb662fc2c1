"""Dublin Core records, as OAI-PMH gives them."""

from collections.abc import Iterator
from pathlib import Path

from .dates import parse_years
from .flat import FlatFormat
from .languages import language_codes
from .markup import oai
from .markup.nodes import Node
from .records import ReadLog, UnitRecord

_NAMESPACE = "http://purl.org/dc/elements/1.1/"


def _spell(record: Node, tag: str, content: str) -> str:
    # The namespace may be declared on each element, or under any prefix.
    declared = any(n.get("xmlns:dc") == _NAMESPACE for n in (record, *record.ancestors()))
    declaration = "" if declared else f' xmlns:dc="{_NAMESPACE}"'
    return f"<dc:{tag}{declaration}>{content}</dc:{tag}>"


_FORMAT = FlatFormat(
    record_names={"dc"},
    elements={
        "title": "title",
        "creator": "creator",
        "contributor": "creator",
        "description": "scope",
        "abstract": "abstract",
        "provenance": "archival_history",
        "format": "extent",
        "extent": "extent",
        "subject": "subject",
        "coverage": "subject",
        "relation": "related",
        "rights": "reproduction",
    },
    tags={"title": "title", "creator": "creator", "subject": "subject", "reproduction": "rights"},
    general_tag="description",
    spell=_spell,
    heading_tags={"place": "coverage"},
)
write = _FORMAT.write


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    for record in oai.read(path, _FORMAT.record_names, read_log):
        if record.name == "dc" and not oai.is_deleted(record):
            yield _unit(record)


def _unit(record: Node) -> UnitRecord:
    def values(name: str) -> list[str]:
        return [text for node in record.elements(name) if (text := node.text())]

    identifiers = values("identifier")
    oai_identifier = oai.identifier_of(record)
    dates = ", ".join(values("date"))
    year_from, year_to = parse_years(dates)
    extra = {
        "oai_identifier": oai_identifier,
        "repository": record.text("publisher"),
        "authors": values("creator"),
    }
    languages = [code for value in values("language") for code in language_codes(value)]
    return UnitRecord(
        position=record.index,
        parent=None,
        fields=_FORMAT.fields(record),
        identifier=oai_identifier or next(iter(identifiers), ""),
        reference_code=next((code for code in identifiers if "://" not in code), ""),
        dates=dates,
        year_from=year_from,
        year_to=year_to,
        material_languages=list(dict.fromkeys(languages)),
        extra={key: value for key, value in extra.items() if value},
    )
