"""MARCXML, alone or inside OAI-PMH."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from .. import oai
from ..fields import check_all_found
from ..markup.decoding import utf8_chunks
from ..markup.editor import Editor, rewrite
from ..markup.nodes import Node
from ..records import Edits, Findings, UnitEdit, UnitRecord
from .fields import MarcField
from .units import new_fields, subfield_changes, unit_of

_FIELDS = ("controlfield", "datafield")


def read(path: Path, findings: Findings) -> Iterator[UnitRecord]:
    nodes = oai.contents(oai.parser_for((), findings), utf8_chunks(path), findings)
    for position, record in enumerate(filter(_is_record, nodes)):
        leader = "".join(map(_content, record.elements("leader")))
        unit = unit_of(position, leader, _fields(record))
        if identifier := oai.identifier_of(record):
            unit.extra["oai_identifier"] = identifier
            unit.identifier = unit.identifier or identifier
        yield unit


def write(path: Path, edits: Edits, out: IO[bytes]) -> None:
    def plan(nodes: Iterator[Node], editor: Editor) -> None:
        found = []
        for position, record in enumerate(filter(_is_record, nodes)):
            if position in edits.units:
                found.append(position)
                _edit(record, edits.units[position], editor)
        check_all_found(edits.units, found)

    rewrite(path, out, (), plan)


def field_markup(marc: MarcField, prefix: str = "") -> str:
    tag = quoteattr(marc.tag)
    if marc.tag < "010":
        value = "".join(value for _, value in marc.subfields)
        return f"<{prefix}controlfield tag={tag}>{escape(value)}</{prefix}controlfield>"
    first, second = map(quoteattr, marc.indicators.ljust(2)[:2])
    subfields = "".join(
        f"<{prefix}subfield code={quoteattr(code)}>{escape(value)}</{prefix}subfield>"
        for code, value in marc.subfields
    )
    return (
        f"<{prefix}datafield tag={tag} ind1={first} ind2={second}>{subfields}</{prefix}datafield>"
    )


def _is_record(node: Node) -> bool:
    return bool(node.elements(*_FIELDS)) and not oai.is_deleted(node)


def _content(node: Node) -> str:
    return "".join(c if isinstance(c, str) else _content(c) for c in node.children)


def _fields(record: Node) -> list[MarcField]:
    return [
        MarcField(
            node.get("tag"),
            (node.get("ind1") or " ") + (node.get("ind2") or " "),
            [(part.get("code") or " ", _content(part)) for part in node.elements("subfield")]
            if node.name == "datafield"
            else [("", _content(node))],
        )
        for node in record.elements(*_FIELDS)
    ]


def _edit(record: Node, edit: UnitEdit, editor: Editor) -> None:
    fields, nodes = _fields(record), record.elements(*_FIELDS)
    emptied: dict[int, list[Node]] = {}
    for index, number, text in subfield_changes(fields, edit):
        subfield = nodes[index].elements("subfield")[number]
        if not editor.is_literal(subfield):
            continue
        if text:
            editor.replace(editor.content_start(subfield), subfield.close, escape(text))
        else:
            emptied.setdefault(index, []).append(subfield)
    for index, subfields in emptied.items():
        is_empty = len(subfields) == len(fields[index].subfields)
        for node in [nodes[index]] if is_empty else subfields:
            editor.remove(node)
    for index, marc in new_fields(fields, edit):
        editor.insert_after(nodes[index], field_markup(marc, record.prefix))
