"""Read and write records that are flat lists of plain elements: Calm and Dublin Core."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .copies import carried
from .fields import LeftOut, added, check_all_found, field_records, revised
from .headings import Authority
from .labelled_notes import split_label, with_label
from .markup import oai
from .markup.editor import Editor, rewrite
from .markup.flow import FlowRules, Passage, text_of
from .markup.nodes import Node
from .markup.revision import inline_markup, revise
from .meaning import MarkupKind
from .records import Edits, FieldRecord, UnitEdit

# Some systems let HTML paragraphs into their text.
_DIALECT = FlowRules(blocks=frozenset({"p", "br", "li"}), kinds={"a": MarkupKind.PHRASE})
# They repeat the title, and are not read as fields.
_CITATIONS = frozenset({"bibliographiccitation", "citation"})
_SCHEME = "xsi:type"


def _scheme_of(node: Node) -> str:
    """Such as lcsh for dcterms:LCSH."""
    return node.get(_SCHEME).rpartition(":")[2].lower()


@dataclass(frozen=True)
class FlatFormat:
    record_names: Collection[str]
    # Elements by lower-case tag.
    elements: Mapping[str, str]
    # The tag for each addition that has one of its own, and the tag for labelled notes.
    tags: Mapping[str, str]
    general_tag: str
    # Returns a new element, given its record, tag and escaped content.
    spell: Callable[[Node, str, str], str]
    # The tags of access points, by type, where that is not the tag for subjects.
    heading_tags: Mapping[str, str]
    # Where staff-only notes go. Without such an element they are not written.
    internal_tag: str = ""

    def fields(self, record: Node) -> list[FieldRecord]:
        return field_records(self.passages(record), self._authority_of)

    def _authority_of(self, passage: Passage) -> Authority:
        name = passage.node.name.lower()
        types = (kind for kind, tag in self.heading_tags.items() if tag.lower() == name)
        kind = next(types, "name" if passage.element == "creator" else "subject")
        # Dublin Core's coverage may be a period.
        if kind == "place" and passage.text[0].isdigit():
            kind = "subject"
        return Authority(kind, _scheme_of(passage.node))

    def passages(self, record: Node) -> list[Passage]:
        passages = []
        for node in record.elements():
            name = node.name.lower()
            if name in self.elements and (text := text_of(node, _DIALECT, lambda _: False)):
                internal = name == self.internal_tag.lower()
                passage = Passage(self.elements[name], node, text, internal)
                if (internal or name == self.general_tag.lower()) and (own := split_label(text)):
                    passage.element, passage.text = own
                    passage.label = text.removesuffix(passage.text)
                passages.append(passage)
        return passages

    def write(self, path: Path, edits: Edits, out: IO[bytes]) -> list[LeftOut]:
        def plan(records: Iterator[Node], editor: Editor) -> None:
            found = []
            for record in records:
                if record.index in edits.units and not oai.is_deleted(record):
                    found.append(record.index)
                    self._edit(record, edits.units[record.index], editor)
            check_all_found(edits.units, found)

        rewrite(path, out, self.record_names, plan)
        return [
            (position, addition)
            for position, edit in edits.units.items()
            for addition in edit.additions
            if not self._can_hold(addition)
        ]

    def _can_hold(self, addition: FieldRecord) -> bool:
        return bool(self.internal_tag) or not addition.internal

    def _edit(self, record: Node, edit: UnitEdit, editor: Editor) -> None:
        passages = self.passages(record)
        changes = list(revised(passages, edit))
        for passage, text, authority in changes:
            if passage.element == "subject" and not text:
                editor.remove_line(passage.node)
                continue
            # Simple Dublin Core allows no scheme, so one is only ever kept.
            if authority and authority.source == _scheme_of(passage.node):
                passage.node.attributes.pop(_SCHEME, None)
            revise(passage, text and passage.label + text, _DIALECT, editor)
        for node in record.elements():
            if node.name.lower() in _CITATIONS.difference(self.elements):
                text = old = text_of(node, _DIALECT, lambda _: False)
                for passage, new, _ in changes:
                    text = carried(text, passage.text, new) if passage.element == "title" else text
                if text != old:
                    revise(Passage("", node, old), text, _DIALECT, editor)
        for addition in filter(self._can_hold, added(edit)):
            self._add(addition, record, passages, editor)

    def _add(self, new: FieldRecord, record: Node, passages: list[Passage], editor: Editor) -> None:
        tag = self.internal_tag if new.internal else self.tags.get(new.element, self.general_tag)
        if tag == self.internal_tag and not new.internal:
            tag = self.general_tag
        elif new.element == "subject" and not new.internal:
            tag = self.heading_tags.get(new.heading_type, tag)
        is_plain = self.elements[tag.lower()] == new.element and not split_label(new.text)
        needs_label = not is_plain and tag in (self.general_tag, self.internal_tag)
        text = with_label(new.element, new.text) if needs_label else new.text
        markup = self.spell(record, tag, inline_markup(text, _DIALECT, record, editor))
        # Repeated elements stay together, and a new field follows those of its kind.
        like = [p.node for p in passages if p.element == new.element]
        like += record.elements(tag)
        if like:
            editor.insert_after(max(like, key=lambda node: node.start), markup)
        else:
            editor.append(record, markup)
