"""Find the fields of one EAD unit."""

from collections.abc import Iterator

from ...text.markup import placed
from ..markup.flow import Passage, text_of
from ..markup.nodes import Node
from .vocabulary import (
    ACCESS_POINTS,
    DIALECT,
    GROUPS,
    IDENTITY,
    LESSER_NOTES,
    NOTES,
    TYPED_NOTES,
    is_heading,
    is_heading_or_internal,
    is_internal,
    type_of,
)

_ELEMENT_OF = (
    IDENTITY
    | NOTES
    | dict.fromkeys(LESSER_NOTES | {"p", "list", "chronlist"}, "note")
    | dict.fromkeys(ACCESS_POINTS, "subject")
)
# ArchivesSpace keeps a note's heading but drops its type.
_HEADINGS = {
    "content warning": "content_warning",
    "content advisory": "content_warning",
    "context note": "context_note",
}
_NAMING = frozenset({"persname", "corpname", "geogname", "title"})
# AtoM exports these settings as notes.
_SETTINGS = frozenset({"publicationstatus", "statusdescription", "levelofdetail"})


def passages_of(unit: Node) -> list[Passage]:
    """Return the fields in document order. An internal part of a public note is its own field."""
    passages: list[Passage] = []
    _collect(unit, False, passages)
    return passages


def markup_of(passage: Passage) -> str:
    return placed(_names_in(passage.node), passage.text)


def _names_in(node: Node) -> Iterator[tuple[str, bool]]:
    is_italic = node.name == "emph" and "italic" in node.get("render")
    if node.name in _NAMING or is_italic:
        yield node.text(), node.name == "persname"
    else:
        for child in node.children:
            if not isinstance(child, str):
                yield from _names_in(child)


def _collect(group: Node, internal: bool, passages: list[Passage]) -> None:
    for node in group.children:
        if isinstance(node, str):
            continue
        if node.name in GROUPS:
            _collect(node, internal or is_internal(node), passages)
        elif element := _element_of(node):
            _add(element, node, internal or is_internal(node), passages)


def _element_of(node: Node) -> str | None:
    if node.name != "odd":
        return _ELEMENT_OF.get(node.name)
    kind = type_of(node)
    if kind in _SETTINGS:
        return None
    if kind in TYPED_NOTES:
        return kind
    return _HEADINGS.get(node.text("head").lower(), "note")


def _add(element: str, node: Node, internal: bool, passages: list[Passage]) -> None:
    withheld: list[Node] = []

    def skips(child: Node) -> bool:
        if is_heading(child):
            return True
        if not internal and is_internal(child):
            withheld.append(child)
            return True
        return False

    if text := text_of(node, DIALECT, skips):
        rule = is_heading if internal else is_heading_or_internal
        passages.append(Passage(element, node, text, internal, rule))
    for part in withheld:
        _add(element, part, True, passages)
