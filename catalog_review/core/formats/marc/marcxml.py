"""MARCXML, alone or inside OAI-PMH."""

from collections.abc import Iterator
from datetime import date
from itertools import zip_longest
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from catalog_review.core.text.diff import between, matches

from ..fields import check_all_found
from ..markup import oai
from ..markup.editor import Editor, rewrite
from ..markup.nodes import Node
from ..markup.unknown import name_contents
from ..records import Edits, ReadLog, UnitEdit, UnitRecord
from .fields import is_authority
from .record import MarcField
from .revision import new_fields, revised_fields
from .units import unit_of

_FIELDS = ("controlfield", "datafield")


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    def records() -> Iterator[Node]:
        for node in oai.read(path, (), read_log):
            name_contents(node, read_log, ("leader", *_FIELDS))
            yield node

    for position, record in enumerate(filter(_is_record, records())):
        unit = unit_of(position, _leader(record), _fields(record), read_log)
        if identifier := oai.identifier_of(record):
            unit.extra["oai_identifier"] = identifier
            unit.identifier = unit.identifier or identifier
        record.discard()
        yield unit


def write(path: Path, edits: Edits, out: IO[bytes]) -> None:
    def plan(nodes: Iterator[Node], editor: Editor) -> None:
        found = []
        for position, record in enumerate(filter(_is_record, nodes)):
            if position in edits.units:
                found.append(position)
                _edit(record, edits.units[position], edits.revised_on, editor)
        check_all_found(edits.units, found)

    rewrite(path, out, (), plan)


def field_markup(marc: MarcField, prefix: str = "") -> str:
    tag = quoteattr(marc.tag)
    if marc.tag < "010":
        value = "".join(value for _, value in marc.subfields)
        return f"<{prefix}controlfield tag={tag}>{escape(value)}</{prefix}controlfield>"
    first, second = map(quoteattr, marc.indicators.ljust(2)[:2])
    subfields = "".join(_subfield_markup(subfield, prefix) for subfield in marc.subfields)
    return (
        f"<{prefix}datafield tag={tag} ind1={first} ind2={second}>{subfields}</{prefix}datafield>"
    )


def _subfield_markup(subfield: tuple[str, str], prefix: str) -> str:
    code, value = subfield
    return f"<{prefix}subfield code={quoteattr(code)}>{escape(value)}</{prefix}subfield>"


def _is_record(node: Node) -> bool:
    return any(map(node.find, _FIELDS)) and not oai.is_deleted(node)


def _content(node: Node) -> str:
    return "".join([c if isinstance(c, str) else _content(c) for c in node.children])


def _leader(record: Node) -> str:
    """Aleph and Alma may give it as a control field."""
    nodes = record.elements("leader") or [n for n in record.elements() if n.get("tag") == "LDR"]
    return "".join(map(_content, nodes))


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


def _edit(record: Node, edit: UnitEdit, when: date, editor: Editor) -> None:
    fields, nodes = _fields(record), record.elements(*_FIELDS)
    of_authority = is_authority(_leader(record), fields)
    for index, marc in revised_fields(fields, of_authority, edit, when).items():
        node = nodes[index]
        if not all(map(editor.is_literal, (node, *node.elements()))):
            continue
        if not marc.subfields:
            editor.remove(node)
        elif node.name == "controlfield":
            editor.set_content(node, escape(marc.subfields[0][1]))
        else:
            _revise(node, fields[index], marc, editor)
    for index, marc in new_fields(fields, of_authority, edit):
        editor.insert_after(nodes[index], field_markup(marc, record.prefix))


def _revise(node: Node, old: MarcField, new: MarcField, editor: Editor) -> None:
    for name, was, now in zip(("ind1", "ind2"), old.indicators, new.indicators, strict=False):
        if now != was:
            editor.set_attribute(node, name, now)
    children = node.elements("subfield")
    same = matches(*(["$".join(subfield) for subfield in m.subfields] for m in (old, new)))
    for lost, gained in between(same, len(children), len(new.subfields)):
        for before, after in zip_longest(lost, gained):
            if after is None:
                editor.remove(children[before])
            elif before is not None:
                code, value = new.subfields[after]
                editor.set_attribute(children[before], "code", code)
                editor.set_content(children[before], escape(value))
            elif lost.stop:
                markup = _subfield_markup(new.subfields[after], node.prefix)
                editor.insert_after(children[lost.stop - 1], markup)
            else:
                start = editor.content_start(node)
                editor.replace(start, start, _subfield_markup(new.subfields[after], node.prefix))
