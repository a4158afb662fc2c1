"""Find the fields of one EAD unit."""

from dataclasses import dataclass, field

from ...text.markup import placed
from ..markup.flow import Passage, text_of
from ..markup.nodes import Node
from . import other_parts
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
# Every one of these is among the unit's facts.
_PLAIN_FACTS = frozenset({"unitdate", "unitdatestructured", "container"})
_NOT_PROSE = _PLAIN_FACTS | {"unitid", "repository", "thead", "odd"}


@dataclass(slots=True)
class _Found:
    passages: list[Passage]
    unread: list[Node]
    # They come last, so that a note stays the first field of its element.
    others: list[Passage] = field(default_factory=list)
    links: list[tuple[Node, bool]] = field(default_factory=list)


def passages_of(unit: Node, unread: list[Node] | None = None) -> list[Passage]:
    """Return the fields in document order, then the other text. `unread` gains what is in neither.

    An internal part of a public note is its own field.
    """
    found = _Found([], [] if unread is None else unread)
    _collect(unit, False, found)
    passages = found.passages + found.others
    if found.links:
        passages += list(other_parts.link_titles(found.links, passages))
    if unit.name == "archdesc" and unit.parent and unit.parent.name == "ead":
        titles = [passage.text for passage in passages if passage.element == "title"]
        passages += other_parts.front_passages(unit.parent, titles, found.unread)
    return passages


def markup_of(passage: Passage) -> str:
    children = passage.node.children
    is_plain = len(children) == 1 and isinstance(children[0], str) and not _is_name(passage.node)
    names = () if is_plain or passage.attribute else _names_in(passage.node)
    return placed(names, passage.text) if names else ""


def _is_name(node: Node) -> bool:
    return node.name in _NAMING or (node.name == "emph" and "italic" in node.get("render"))


def _names_in(node: Node) -> list[tuple[str, bool]]:
    if _is_name(node):
        return [(node.text(), node.name == "persname")]
    names = []
    for child in node.children:
        if not isinstance(child, str):
            names += _names_in(child)
    return names


def _collect(group: Node, internal: bool, found: _Found) -> None:
    has_loose_text = False
    for node in group.children:
        if isinstance(node, str):
            has_loose_text = has_loose_text or not node.isspace()
            continue
        name, hidden = node.name, internal or bool(node.attributes and is_internal(node))
        if name in GROUPS:
            if name.startswith("dao"):
                found.links.append((node, hidden))
            _collect(node, hidden, found)
        elif element := _element_of(node):
            _add(element, node, hidden, found)
        elif name in _PLAIN_FACTS and group.name == "did" and not hidden:
            continue
        elif name in _NOT_PROSE:
            found.unread.append(node)
        elif name == "head":
            found.others += other_parts.heading(node, hidden, found.unread)
        elif name == "langmaterial":
            found.others += other_parts.language_note(node, hidden, found.unread)
        else:
            found.others += other_parts.passages_in(node, hidden, found.unread)
    if has_loose_text:
        found.others += other_parts.loose_text(group, internal, found.unread)


def _element_of(node: Node) -> str | None:
    if node.name != "odd":
        return _ELEMENT_OF.get(node.name)
    kind = type_of(node)
    if kind in _SETTINGS:
        return None
    if kind in TYPED_NOTES:
        return kind
    return _HEADINGS.get(node.text("head").lower(), "note")


def _add(element: str, node: Node, internal: bool, found: _Found) -> None:
    withheld: list[Node] = []

    def skips(child: Node) -> bool:
        if is_heading(child):
            found.others += other_parts.heading(child, internal, found.unread)
            return True
        if not internal and is_internal(child):
            withheld.append(child)
            return True
        return False

    if text := text_of(node, DIALECT, skips):
        rule = is_heading if internal else is_heading_or_internal
        found.passages.append(Passage(element, node, text, internal, rule))
    for part in withheld:
        _add(element, part, True, found)
