"""Read finding aids as a stream of units."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .. import oai
from ..fields import numbered
from ..inheritance import inherit
from ..markup.decoding import utf8_chunks
from ..markup.nodes import Node
from ..records import FieldRecord, Findings, UnitRecord
from ..spool import Spool
from . import facts
from .passages import passages_of
from .vocabulary import UNITS, is_internal, type_of


def read(path: Path, findings: Findings) -> Iterator[UnitRecord]:
    """Yield the units, parents first.

    Notes may follow a unit's components, so a unit is complete only after its children. Units
    wait on disk, not in memory, until the whole file has been read.
    """
    nodes = oai.contents(oai.parser_for(UNITS, findings), utf8_chunks(path), findings)
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        for node in filter(is_unit, nodes):
            spool.add(_read_unit(node))
        yield from inherit(spool)


def is_unit(node: Node) -> bool:
    top = top_of(node)
    return top is not None and node.name in UNITS and not oai.is_deleted(top)


def top_of(node: Node) -> Node | None:
    """Return the <archdesc> that a unit is or belongs to."""
    top: Node | None = node
    while top and top.name != "archdesc":
        top = top.parent
    return top


def _read_unit(node: Node) -> UnitRecord:
    parent, internal = None, is_internal(node)
    for ancestor in node.ancestors():
        internal = internal or is_internal(ancestor)
        if ancestor.name in UNITS and node.name != "archdesc":
            parent = ancestor.index
            break
    passages = passages_of(node)
    level = node.get("level").lower()
    unit = UnitRecord(
        position=node.index,
        parent=parent,
        fields=[
            FieldRecord(p.element, p.text, occurrence, p.internal, p.node.get("id"))
            for occurrence, p in numbered(passages)
        ],
        identifier=node.get("id"),
        level=node.get("otherlevel") or level if level == "otherlevel" else level,
        written_year=facts.year_catalogued(passages),
        internal=internal,
        draft=facts.is_draft(node),
    )
    for did in node.elements("did"):
        _read_identity(did, unit)
    if parent is None:
        _read_top(node, unit)
    return unit


def _read_identity(did: Node, unit: UnitRecord) -> None:
    unit.internal = unit.internal or is_internal(did)
    unitids, dates, languages = [], [], []
    wanted = ("unitid", "unitdate", "unitdatestructured", "langmaterial")
    for node in facts.public_parts(did, *wanted):
        if node.name == "unitid":
            unitids.append(node)
            if type_of(node) == "aspace_uri":
                unit.extra["aspace_uri"] = node.text()
        elif node.name == "langmaterial":
            languages += facts.languages_in(node)
        else:
            dates.append(node)
    if unitids:
        unit.reference_code = facts.reference_code(unitids)
    if dates:
        unit.dates, (unit.year_from, unit.year_to) = facts.dates_of(dates)
    unit.material_languages = list(dict.fromkeys(languages))


def _read_top(archdesc: Node, unit: UnitRecord) -> None:
    header = facts.read_header(facts.header_of(archdesc))
    unit.description_language = header.language
    unit.written_year = unit.written_year or header.written_year
    unit.draft = unit.draft or header.draft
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
