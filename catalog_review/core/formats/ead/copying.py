"""Revise the copies of a title, unless a person has revised them too."""

from collections.abc import Iterator

from ..copies import carried
from ..fields import revised
from ..markup.attributes import follow_copies
from ..markup.editor import Editor
from ..markup.flow import Passage, text_of
from ..markup.nodes import Node
from ..markup.revision import revise
from ..records import Edits, UnitEdit
from .passages import passages_of
from .vocabulary import DIALECT, GROUPS, is_heading_or_internal

# A title's old and new wording.
Retitling = tuple[str, str]


class TitleCopies:
    def __init__(self, edits: Edits, editor: Editor) -> None:
        self.edits = edits
        self.editor = editor
        self.known: dict[int, list[Retitling]] = {}
        # The elements of the unit in hand that hold a revision.
        self.revised: set[Node] = set()

    def revise_copies(self, unit: Node) -> None:
        """A unit's citation may give its own title or that of any unit above it."""
        edit = self.edits.units.get(unit.index)
        changes = revised(passages_of(unit), edit) if edit else ()
        self.revised = {node for p, _, _ in changes for node in (p.node, *p.node.ancestors())}
        if citations := list(_parts(unit, "prefercite")):
            above = [title for node in unit.ancestors() for title in self._retitlings(node)]
            for citation in citations:
                self._carry(citation, self._retitlings(unit) + above)
        own = self._retitlings(unit)
        self.known.pop(unit.index, None)
        for node in _parts(unit, "dao", "daogrp", "daoloc") if own else ():
            for old, new in own:
                follow_copies(node, old, new, self.editor)
        if own and unit.name == "archdesc" and unit.parent:
            for front in unit.parent.elements("eadheader", "control", "frontmatter"):
                for statement in front.descendants("titlestmt", "titlepage"):
                    for node in statement.elements("titleproper", "subtitle"):
                        self._carry(node, own)

    def _retitlings(self, unit: Node) -> list[Retitling]:
        """An ancestor is still open, but the parser has passed its titles."""
        if unit.index not in self.edits.units:
            return []
        if unit.index not in self.known:
            titles = [passage for passage in passages_of(unit) if passage.element == "title"]
            texts = self.edits.units[unit.index].texts
            keys = {("title", number) for number in range(len(titles))}
            edit = UnitEdit({key: text for key, text in texts.items() if key in keys})
            self.known[unit.index] = [
                (title.text, new) for title, new, _ in revised(titles, edit) if not title.internal
            ]
        return self.known[unit.index]

    def _carry(self, node: Node, retitlings: list[Retitling]) -> None:
        if node in self.revised:
            return
        # A date in a copy may be part of the title, or stand beside it.
        for skips in is_heading_or_internal, _is_beside_the_title:
            text = old = text_of(node, DIALECT, skips)
            for was, now in retitlings:
                text = carried(text, was, now)
            if text != old:
                revise(Passage("", node, old, skips=skips), text, DIALECT, self.editor)
                return


def _is_beside_the_title(node: Node) -> bool:
    return node.name in ("num", "date") or is_heading_or_internal(node)


def _parts(group: Node, *names: str) -> Iterator[Node]:
    for node in group.elements():
        if node.name in names:
            yield node
        if node.name in GROUPS:
            yield from _parts(node, *names)
