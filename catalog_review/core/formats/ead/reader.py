"""Read finding aids as a stream of units."""

import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from ..elements import ELEMENTS
from ..fields import field_records
from ..inheritance import inherit
from ..markup import oai
from ..markup.nodes import Node
from ..markup.unknown import name_unread
from ..records import ATOM_ARCHIVISTS_NOTES, MARKED_INTERNAL, FieldRecord, ReadLog, UnitRecord
from ..spool import Spool
from ..status import mark
from . import facts
from .headings import authority_of
from .other_parts import CITATION
from .passages import markup_of, passages_of
from .vocabulary import UNITS, is_internal, type_of

# Such an export does not mark the unpublished paragraphs of a published note.
MAY_HOLD_UNPUBLISHED = "Notes in an ArchivesSpace export made with “include unpublished”"
# ArchivesSpace publishes or hides each of the others whole.
_WITH_PARTS = ELEMENTS.keys() - {"title", "creator", "extent", "abstract", "subject"}
# Few finding aids have more units.
_IN_MEMORY = 5000


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    """Yield the units, parents first.

    Notes may follow a unit's components, so a unit is complete only after its children. Units
    wait until the whole file has been read, those of a large one on disk.
    """
    with tempfile.TemporaryFile() as file:
        spool = Spool(file, _IN_MEMORY)
        holds_internal = False
        # By top unit: the elements that may not be public, and why.
        doubts: dict[int, tuple[Collection[str], str]] = {}
        for node in oai.read(path, UNITS, read_log):
            if not is_unit(node):
                # Such as a MARC record beside the finding aid.
                read_log.left_out.update(
                    [node.name] if node.text() and not oai.is_deleted(node) else []
                )
                continue
            unread: list[Node] = []
            unit = _read_unit(node, unread)
            holds_internal = holds_internal or unit.internal or _has_internal_text(node, unit)
            if node.name == "archdesc":
                header = facts.read_header(facts.header_of(node))
                _read_top(node, header, unit)
                if "Access to Memory" in header.creation:
                    read_log.is_from_atom = True
                    doubts[unit.position] = {"processing"}, ATOM_ARCHIVISTS_NOTES
                elif holds_internal and "ArchivesSpace" in header.creation:
                    doubts[unit.position] = _WITH_PARTS, MAY_HOLD_UNPUBLISHED
                holds_internal = False
            if unread:
                name_unread(unread, unit, read_log)
            spool.add(unit)
            node.discard()
        doubtful: Collection[str] = ()
        for unit in inherit(spool):
            if unit.parent is None:
                doubtful, marking = doubts.get(unit.position, ((), ""))
            for field in unit.fields if doubtful else ():
                if field.element in doubtful and not field.internal and _has_parts(field):
                    field.internal, field.marking = True, marking
            yield unit


def _has_parts(field: FieldRecord) -> bool:
    return field.label in ("", CITATION)


def _has_internal_text(node: Node, unit: UnitRecord) -> bool:
    """Digital objects do not count: ArchivesSpace marks some as internal in every export."""
    for field in unit.fields:
        if field.internal and not field.marking:
            return any(is_internal(n) and not n.name.startswith("dao") for n in node.descendants())
    return False


def is_unit(node: Node) -> bool:
    top = top_of(node)
    return top is not None and node.name in UNITS and not oai.is_deleted(top)


def top_of(node: Node) -> Node | None:
    """Return the <archdesc> that a unit is or belongs to."""
    top: Node | None = node
    while top and top.name != "archdesc":
        top = top.parent
    return top


def _read_unit(node: Node, unread: list[Node]) -> UnitRecord:
    internal, above = is_internal(node), node.parent
    while above and (above.name not in UNITS or node.name == "archdesc"):
        internal, above = internal or is_internal(above), above.parent
    passages = passages_of(node, unread)
    level = node.get("level").lower()
    unit = UnitRecord(
        position=node.index,
        parent=above.index if above else None,
        fields=field_records(passages, authority_of),
        identifier=node.get("id"),
        level=node.get("otherlevel") or level if level == "otherlevel" else level,
        written_year=facts.year_catalogued(passages),
    )
    for field, passage in zip(unit.fields, passages, strict=True):
        field.identifier, field.markup = passage.node.get("id"), markup_of(passage)
    statuses = []
    for part in node.elements("did", "odd"):
        if part.name == "did":
            internal = internal or is_internal(part)
            _read_identity(part, unit)
        else:
            statuses.append(facts.status_marking(part))
    if internal:
        mark(unit, MARKED_INTERNAL, internal=True)
    for found in statuses:
        mark(unit, found)
    return unit


def _read_identity(did: Node, unit: UnitRecord) -> None:
    unitids, dates, languages, containers = [], [], [], []
    wanted = ("unitid", "unitdate", "unitdatestructured", "langmaterial", "container")
    for node in facts.public_parts(did, *wanted):
        if node.name == "unitid":
            unitids.append(node)
            if type_of(node) == "aspace_uri":
                unit.extra["aspace_uri"] = node.text()
        elif node.name == "langmaterial":
            languages += facts.languages_in(node)
        elif node.name == "container":
            containers.append(node)
        else:
            dates.append(node)
    if containers:
        unit.container = facts.container_of(containers)
    if unitids:
        unit.reference_code = facts.reference_code(unitids)
    if dates:
        unit.dates, (unit.year_from, unit.year_to) = facts.dates_of(dates)
    if languages:
        unit.material_languages = list(dict.fromkeys(languages))


def _read_top(archdesc: Node, header: facts.Header, unit: UnitRecord) -> None:
    unit.description_language = header.language
    unit.written_year = unit.written_year or header.written_year
    mark(unit, header.marking)
    # EAD 1.0 has the languages in an attribute.
    unit.material_languages = unit.material_languages or archdesc.get("langmaterial").split()
    repository = archdesc.find("did", "repository", "corpname") or archdesc.find(
        "did", "repository"
    )
    known = {
        "finding_aid_id": header.finding_aid_id,
        "finding_aid_title": header.title,
        "repository": facts.line_of(repository) or header.publisher,
        "oai_identifier": oai.identifier_of(archdesc),
    }
    unit.extra.update((key, value) for key, value in known.items() if value)
