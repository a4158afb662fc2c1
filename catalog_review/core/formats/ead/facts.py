"""Read the metadata of an EAD unit or header: codes, dates, languages, status, containers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..dates import Years, parse_years
from ..languages import language_codes
from ..markup.flow import Passage, text_of
from ..markup.nodes import Node
from ..status import TO_STATUS, marking
from ..text import one_line
from .vocabulary import DIALECT, is_heading_or_internal, is_internal, type_of

_MACHINE_IDS = frozenset({"aspace_uri", "ark", "ark-superseded", "uri", "url", "barcode"})
# The date of an export says nothing about when the wording was written.
_EXPORTED = re.compile(r"produced using|generated|export|gegenereerd|produit au moyen", re.I)
_CATALOGUED = re.compile(
    r"\b(?:catalogu?ed|compiled|described|processed|prepared|listed)\b"
    r"(?:(?!revis)[^\n]){0,100}?\b(19\d\d|20\d\d)\b",
    re.I,
)


@dataclass(slots=True)
class Header:
    finding_aid_id: str = ""
    title: str = ""
    publisher: str = ""
    language: str = ""
    written_year: int | None = None
    marking: str = ""
    # What it says of the program that wrote it.
    creation: str = ""


def header_of(archdesc: Node) -> Node | None:
    ead = archdesc.parent
    return (ead.find("eadheader") or ead.find("control")) if ead else None


def read_header(header: Node | None) -> Header:
    if header is None:
        return Header()
    identity = header.find("eadid") or header.find("recordid")
    languages = [
        code
        for node in header.descendants("langusage", "languagedeclaration")
        for code in languages_in(node)
    ]
    stated = header.find("publicationstatus")
    status = stated.get("value") if stated else header.get("findaidstatus")
    return Header(
        finding_aid_id=(identity.text() or identity.get("identifier") or identity.get("url"))
        if identity
        else "",
        title=line_of(header.find("filedesc", "titlestmt", "titleproper")),
        publisher=line_of(header.find("filedesc", "publicationstmt", "publisher")),
        language=languages[0] if languages else "",
        written_year=min(filter(None, map(_first_year, _writing_dates(header))), default=None),
        marking=status and marking("Status of the finding aid", status, TO_STATUS),
        creation=" ".join(n.text() for n in header.descendants("creation", "maintenanceevent")),
    )


def _writing_dates(header: Node) -> Iterator[Node]:
    for node in header.descendants("publicationstmt", "creation", "maintenanceevent"):
        if node.name == "maintenanceevent":
            values = {child.get("value") for child in node.elements()}
            if values >= {"created", "human"}:
                yield from node.elements("eventdatetime")
        elif node.name == "publicationstmt" or not _EXPORTED.search(node.text()):
            yield from node.descendants("date")


def _first_year(date: Node) -> int | None:
    return parse_years(date.get("normal") or date.get("standarddatetime") or date.text())[0]


def line_of(node: Node | None) -> str:
    """Return the public text of an element on one line."""
    text = text_of(node, DIALECT, is_heading_or_internal) if node else ""
    return one_line(text) if "\n" in text else text


def public_parts(node: Node, *names: str) -> list[Node]:
    """Return the descendants with these names, outside anything internal."""
    found = []
    for child in node.children:
        if isinstance(child, str) or (child.attributes and is_internal(child)):
            continue
        if child.name in names:
            found.append(child)
        elif len(child.children) != 1 or not isinstance(child.children[0], str):
            found += public_parts(child, *names)
    return found


def languages_in(node: Node) -> list[str]:
    names = [part.get("langcode") or part.text() for part in public_parts(node, "language")]
    return [code for name in names or [line_of(node)] for code in language_codes(name)]


def reference_code(unitids: list[Node]) -> str:
    """Prefer the untyped code, since typed ones are mostly former or system numbers."""
    for unitid in sorted(unitids, key=lambda node: bool(type_of(node))):
        if type_of(unitid) not in _MACHINE_IDS and (code := line_of(unitid)):
            return code
    return ""


def dates_of(nodes: list[Node]) -> tuple[str, Years]:
    """Return the dates as written, and the span of years of all of them."""
    written, structured, years = [], [], []
    for node in nodes:
        if node.name == "unitdate":
            text, normal = line_of(node), node.get("normal")
            written.append(text or normal)
        else:
            parts = public_parts(node, "datesingle", "fromdate", "todate")
            text = "-".join(line_of(part) or part.get("standarddate") for part in parts)
            normal = "/".join(part.get("standarddate") for part in parts)
            structured.append(text)
        span = parse_years(normal)
        years += [year for year in (span if span[0] else parse_years(text)) if year]
    dates = ", ".join(dict.fromkeys(filter(None, written or structured)))
    return dates, (min(years), max(years)) if years else (None, None)


def year_catalogued(passages: list[Passage]) -> int | None:
    """Return the year in a processing note such as "Catalogued by A. Reid, 1987"."""
    for passage in passages:
        if passage.element == "processing" and not passage.internal:
            found = _CATALOGUED.search(passage.text)
            # A change note may quote earlier wording, with years of its own.
            if found and "revis" not in passage.text[: found.start()].lower():
                return int(found[1])
            for date in public_parts(passage.node, "date"):
                if year := _first_year(date):
                    return year
    return None


def status_marking(note: Node) -> str:
    """AtoM exports a record's publication status as a note."""
    is_status = type_of(note) == "publicationstatus"
    return marking("Publication status", note.text(), TO_STATUS) if is_status else ""


def _container_type(node: Node) -> str:
    kind = type_of(node) or node.get("label")
    return node.get("othertype") if kind == "othertype" else kind


def container_of(nodes: list[Node]) -> str:
    return ", ".join(
        [
            f"{_container_type(node).capitalize()} {number}".strip()
            for node in nodes
            if (number := line_of(node))
        ]
    )
