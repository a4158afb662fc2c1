"""Elements that a format does not know. Prose is read under their names. The rest is named."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from ..elements import OTHER
from ..other_text import is_prose, label_of, staff_marking
from ..records import ReadLog, UnitRecord
from .flow import FlowRules, Passage, text_of
from .nodes import Node

# Two words, other than the label that ArchivesSpace puts on every box.
_PHRASE = re.compile(r"(?is)(?!mixed material).*?[^\W\d_]{2},? +[^\W\d_]{2}")
# Attributes that hold codes, however these are spelled.
_CODES = frozenset(
    "type localtype othertype otherlevel source authority rules unit role encodinganalog "
    "relatedencoding schemalocation publicid href altrender style".split()
)


def other_passage(node: Node, label: str, text: str, internal: bool = False) -> Passage:
    """`internal` is the source's own word. Without it, the label or the text may still hide it."""
    marking = "" if internal else staff_marking(label, text)
    return Passage(OTHER, node, text, internal or bool(marking), label=label, marking=marking)


def other_passages(
    node: Node, label: str, dialect: FlowRules, unread: list[Node], internal: bool = False
) -> Iterator[Passage]:
    """Each part of an element that only holds others is a field. `unread` gains the rest."""
    internal = internal or node.get("audience").lower() == "internal"
    parts = node.elements()
    if parts and not node.has_own_text and not any(p.name in dialect.blocks for p in parts):
        for part in parts:
            own = label_of(part.name)
            joined = own if own.startswith(label) else f"{label}: {own}"
            yield from other_passages(part, joined, dialect, unread, internal)
    elif is_prose(text := text_of(node, dialect, lambda _: False)):
        holds_internal = any(p.get("audience").lower() == "internal" for p in node.descendants())
        yield other_passage(node, label, text, internal or holds_internal)
    elif text:
        unread.append(node)


def name_unread(nodes: list[Node], unit: UnitRecord, read_log: ReadLog) -> None:
    """Name the elements whose text is in no field, unless it is one of the unit's facts."""
    facts = (unit.identifier, unit.reference_code, *unit.extra.values())
    for node in nodes:
        if (text := node.text()) in facts or text in unit.dates:
            continue
        is_fact = text.lower() in (unit.level, unit.container.lower())
        if not is_fact and all(text != field.text for field in unit.fields):
            is_further = unit.reference_code and node.name in ("unitid", "identifier")
            read_log.left_out[f"further {node.name}" if is_further else _name_of(node)] += 1


def _name_of(node: Node) -> str:
    """DSpace gives all its elements one name, and says in attributes which they are."""
    parts = (node.get("element"), node.get("qualifier").removeprefix("none"))
    return ".".join(filter(None, parts)) or node.name


def name_attributes(node: Node, read_log: ReadLog) -> None:
    """Name those that hold a phrase."""
    for attribute, value in node.attributes.items():
        name = " " in value and _unread_name(node.name, attribute)
        if name and name not in read_log.left_out and _PHRASE.match(value):
            read_log.left_out[name] += 1


@lru_cache(maxsize=1024)
def _unread_name(element: str, attribute: str) -> str:
    name = attribute.rpartition(":")[2]
    is_read = element.startswith("dao") and name.endswith("title")
    return "" if is_read or name.lower() in _CODES else f"{name} attributes"


def name_comment(text: str, read_log: ReadLog) -> None:
    if is_prose(text):
        read_log.left_out["comments"] += 1


def name_contents(parent: Node, read_log: ReadLog, skipped: Collection[str] = ()) -> None:
    """Name every element in this one that has text of its own."""
    if parent.has_own_text:
        read_log.left_out[parent.name] += 1
        return
    for node in parent.elements():
        if node.name not in skipped:
            name_contents(node, read_log, skipped)
