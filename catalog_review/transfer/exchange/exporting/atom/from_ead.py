"""Records in AtoM's EAD. It has no ids, so AtoM matches on title, identifier and repository."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from catalog_review.core.formats.ead.facts import header_of, line_of, read_header
from catalog_review.core.formats.ead.passages import passages_of
from catalog_review.core.formats.ead.reader import is_unit
from catalog_review.core.formats.ead.vocabulary import UNITS, type_of
from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.fields import numbered
from catalog_review.core.formats.markup import oai
from catalog_review.core.formats.markup.flow import Passage
from catalog_review.core.formats.markup.nodes import Node
from catalog_review.core.formats.records import ReadLog
from catalog_review.core.formats.tables.atom_columns import ATOM_REPLACED
from catalog_review.core.formats.text import PARAGRAPH
from catalog_review.transfer.exchange.exporting.atom import records as why
from catalog_review.transfer.exchange.exporting.atom.records import (
    AtomQuestion,
    AtomRecord,
    CellField,
    FoundRecords,
)

CULTURE = "en"
# A line end in the XML itself is read as a space. This stands in for it until the cell is written.
SOFT_LINE_END = "\u2028"
_SEPARATORS = "-./:_,; "


@dataclass(slots=True)
class _Fonds:
    """What is known of a finding aid once all its units have been read."""

    # Each changed unit's record, its code, and the code of the nearest unit above that has one.
    changed: list[tuple[AtomRecord, str, str]] = field(default_factory=list)
    # Whether some code does not start with its parent's, as all do where AtoM joins identifiers.
    has_unjoined_code: bool = False


def records_in_ead(path: Path, positions: Collection[int], answer: bool | None) -> FoundRecords:
    """`answer` is whether AtoM's setting "Inherit reference code" is on."""
    read_log, found, fonds = ReadLog(), FoundRecords(), _Fonds()
    titles: Counter[str] = Counter()
    for unit in filter(is_unit, oai.read(path, UNITS, read_log)):
        titles[_title(unit).casefold()] += 1
        code = _code(unit)
        above = next(filter(None, map(_code, unit.ancestors())), "")
        fonds.has_unjoined_code |= bool(code and above and not _own_part(code, above))
        if unit.index in positions:
            record = found.records[unit.index] = _record(unit)
            fonds.changed.append((record, code, above if unit.name != "archdesc" else code))
        if unit.name == "archdesc":
            _identify(fonds, unit, found, answer)
            fonds = _Fonds()
    for record in found.records.values():
        if not record.obstacle and titles[record.keys[CULTURE]["title"].casefold()] > 1:
            record.obstacle = why.REPEATED_TITLE
    return found


def _record(unit: Node) -> AtomRecord:
    statuses = [
        note.text() for note in unit.elements("odd") if type_of(note) == "publicationstatus"
    ]
    repositories = (
        node.text("did", "repository", "corpname") for node in (unit, *unit.ancestors())
    )
    keys = {
        "identifier": _code(unit),
        "title": _title(unit),
        "repository": next(filter(None, repositories), ""),
        "culture": CULTURE,
        "publicationStatus": next(iter(statuses), ""),
    }
    passages = passages_of(unit)
    counts = Counter(passage.element for passage in passages)
    cells = {
        (passage.element, occurrence): _cell(passage, counts[passage.element])
        for occurrence, passage in numbered(passages)
    }
    # EAD does not say whether the record was first written in English. If it was not, AtoM takes
    # a note for the translation of one that it has.
    taken = {
        "generalNote": any(p.node.name == "note" for p in passages),
        "archivistNote": counts["processing"],
    }
    obstacle = why.NO_MATCH if not all(keys.values()) else ""
    return AtomRecord(
        {CULTURE: keys},
        cells,
        obstacle if keys["publicationStatus"] else why.NO_STATUS,
        frozenset(filter(taken.__getitem__, taken)),
    )


def _cell(passage: Passage, count: int) -> CellField | str:
    if passage.element == "title":
        return why.TITLE
    if passage.element == OTHER:
        return why.NO_COLUMN
    if passage.element not in ATOM_REPLACED:
        return why.APPENDED
    node = passage.node
    # AtoM writes its rules in the header, and nothing but line breaks within a text.
    is_plain = all(part.name in ("p", "lb") for part in node.descendants())
    if count > 1 or not is_plain or passage.element == "rules":
        return why.NO_COLUMN
    paragraphs = (_spelling(part) for part in node.elements("p") or [node])
    return CellField(CULTURE, ATOM_REPLACED[passage.element], PARAGRAPH.join(paragraphs))


def _spelling(node: Node) -> str:
    pieces = (c.replace("\n", SOFT_LINE_END) if isinstance(c, str) else "\n" for c in node.children)
    return "".join(pieces).strip()


def _identify(fonds: _Fonds, top: Node, found: FoundRecords, answer: bool | None) -> None:
    """Put each record's own identifier in place of its code. AtoM saves the one that it is sent."""
    header = header_of(top)
    eadid = header.find("eadid") if header else None
    slug = re.search(r"/([^/;?#]+)$", eadid.get("url")) if eadid else None
    obstacle = ""
    # AtoM puts the top record's own identifier in <eadid>.
    if not eadid or not slug or eadid.text() != _code(top):
        obstacle = why.NOT_A_FONDS
    elif read_header(header).language != "eng":
        obstacle = why.NO_CULTURE
    for record, code, above in fonds.changed:
        record.fonds = unquote(slug[1]) if slug else ""
        record.obstacle = record.obstacle or obstacle
        if (
            record.obstacle
            or fonds.has_unjoined_code
            or code == above
            or code.isalnum()
            and not above
        ):
            continue
        own, keys = _own_part(code, above), record.keys[CULTURE]
        if own:
            found.question = found.question or _question(keys["title"], code, own)
        if answer and own:
            keys["identifier"] = own
        elif answer is not False:
            record.obstacle = why.UNSURE_IDENTIFIER


def _question(title: str, code: str, own: str) -> AtomQuestion:
    return AtomQuestion(
        f"In AtoM, choose Edit on “{title}”. What is in its Identifier box? EAD gives {code} "
        "either way, depending on AtoM's setting “Inherit reference code”.",
        yes=own,
        no=code,
    )


def _own_part(code: str, above: str) -> str:
    is_joined = above and code.startswith(above)
    return code.removeprefix(above).lstrip(_SEPARATORS) if is_joined else ""


def _title(unit: Node) -> str:
    """AtoM's other titles have a type, or hold a publisher's series."""
    titles = (node for did in unit.elements("did") for node in did.elements("unittitle"))
    main = next((n for n in titles if not type_of(n) and not n.elements("bibseries")), None)
    return _spelling(main).replace(SOFT_LINE_END, "\n") if main else ""


def _code(unit: Node) -> str:
    codes = (node for did in unit.elements("did") for node in did.elements("unitid"))
    return line_of(next((node for node in codes if not type_of(node)), None))
