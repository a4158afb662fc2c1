"""Read and write XML in which each record is one unit: Calm, Dublin Core, MODS and EAC-CPF."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import IO
from xml.sax.saxutils import quoteattr

from .copies import carried
from .elements import OTHER
from .fields import LeftOut, added, check_all_found, field_records, revised
from .headings import HEADING_ELEMENTS, Authority
from .labelled_notes import split_label
from .markup import oai
from .markup.editor import Editor, rewrite
from .markup.flow import FlowRules, Passage, text_of
from .markup.nodes import Node
from .markup.revision import inline_markup, revise
from .markup.unknown import name_contents, name_unread
from .meaning import MarkupKind
from .other_text import label_of
from .records import Edits, FieldRecord, ReadLog, UnitEdit, UnitRecord
from .status import NO, TO_INTERNAL, TO_PUBLISH, TO_STATUS, YES, mark, marking, says_internal
from .tables.privacy_headings import privacy_role

# Some systems let HTML paragraphs into their text.
HTML = FlowRules(blocks=frozenset({"p", "br", "li"}), kinds={"a": MarkupKind.PHRASE})


class RecordFormat(ABC):
    dialect = HTML
    record_names: Collection[str] = ()
    # Whether it can mark a note as for staff. If not, such an addition is not written.
    holds_internal = False

    @abstractmethod
    def passages(self, record: Node, unread: list[Node]) -> list[Passage]:
        """Return the fields. `unread` gains the elements whose text is in none."""

    @abstractmethod
    def describe(self, record: Node, unit: UnitRecord) -> None:
        """Fill in the facts of a unit that has its fields."""

    @abstractmethod
    def authority_of(self, passage: Passage) -> Authority: ...

    def add(self, new: FieldRecord, record: Node, passages: list[Passage], editor: Editor) -> None:
        """Needed unless a format places all its additions at once."""
        raise NotImplementedError

    def add_and_remove(
        self,
        record: Node,
        passages: list[Passage],
        new: list[FieldRecord],
        removed: list[Passage],
        day: date,
        editor: Editor,
    ) -> None:
        for passage in removed:
            editor.remove_line(passage.node)
        for field in new:
            self.add(field, record, passages, editor)

    def names_in(self, path: Path) -> Collection[str]:
        return self.record_names

    def is_record(self, node: Node) -> bool:
        return node.name in self.record_names

    def revise_heading(
        self, passage: Passage, text: str, authority: Authority | None, editor: Editor
    ) -> None:
        revise(passage, text, self.dialect, editor)

    def read(self, path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
        for record in self.records(oai.read(path, self.names_in(path), read_log), read_log):
            unread: list[Node] = []
            fields = field_records(self.passages(record, unread), self.authority_of)
            unit = UnitRecord(record.index, None, fields)
            unit.extra["oai_identifier"] = oai.identifier_of(record)
            self.describe(record, unit)
            unit.extra = {key: value for key, value in unit.extra.items() if value}
            name_unread(unread + [record] * record.has_own_text, unit, read_log)
            record.discard()
            yield unit

    def write(self, path: Path, edits: Edits, out: IO[bytes]) -> list[LeftOut]:
        def plan(nodes: Iterator[Node], editor: Editor) -> None:
            found = []
            for record in self.records(nodes, ReadLog()):
                if record.index in edits.units:
                    found.append(record.index)
                    self._edit(record, edits.units[record.index], edits.revised_on, editor)
            check_all_found(edits.units, found)

        rewrite(path, out, self.names_in(path), plan)
        return [
            (position, addition)
            for position, edit in edits.units.items()
            for addition in edit.additions
            if not self._can_hold(addition)
        ]

    def passage(self, element: str, node: Node, may_be_labelled: bool = False) -> list[Passage]:
        """The element as a field, if it has text. A general note may open with a field's name."""
        if not (text := text_of(node, self.dialect, lambda _: False)):
            return []
        passage = Passage(element, node, text)
        if may_be_labelled and (own := split_label(text)):
            passage.element, passage.text = own
            passage.opening = text.removesuffix(passage.text)
        return [passage]

    def escaped(self, text: str, record: Node, editor: Editor) -> str:
        return inline_markup(text, self.dialect, record, editor)

    def records(self, nodes: Iterator[Node], read_log: ReadLog) -> Iterator[Node]:
        for node in nodes:
            if oai.is_deleted(node):
                continue
            if self.is_record(node):
                yield node
            else:
                name_contents(node, read_log)

    def _can_hold(self, addition: FieldRecord) -> bool:
        return self.holds_internal or not addition.internal

    def _edit(self, record: Node, edit: UnitEdit, day: date, editor: Editor) -> None:
        passages = self.passages(record, [])
        changes, removed = list(revised(passages, edit)), []
        for passage, text, authority in changes:
            if passage.element == "subject" and not text:
                removed.append(passage)
            elif passage.element in HEADING_ELEMENTS and not passage.opening:
                self.revise_heading(passage, text, authority, editor)
            else:
                revise(passage, text and passage.opening + text, self.dialect, editor)
        retitlings = [(p.text, new) for p, new, _ in changes if p.element == "title"]
        for passage in passages if retitlings else ():
            is_citation = passage.element == OTHER and "citation" in passage.label.lower()
            if is_citation and all(passage is not other for other, _, _ in changes):
                text = passage.text
                for old, new in retitlings:
                    text = carried(text, old, new)
                if text != passage.text:
                    revise(passage, text, self.dialect, editor)
        additions = list(filter(self._can_hold, added(edit)))
        self.add_and_remove(record, passages, additions, removed, day, editor)


def mark_by_answers(nodes: list[Node], unit: UnitRecord) -> None:
    """A local element may say whether its record is public, as <publish>no</publish> does."""
    for node in nodes:
        if (text := node.text()) and len(text) < 20:
            mark(unit, _answered(node.name, text))


@lru_cache(maxsize=1024)
def _answered(name: str, answer: str) -> str:
    label, word = label_of(name), answer.casefold()
    if word in YES | NO and (role := privacy_role(label, [answer])):
        return marking(label, answer, TO_PUBLISH if role == "publish" else TO_INTERNAL)
    is_status = label.lower() in ("status", "record status", "publication status", "visibility")
    is_hidden = is_status and (word.startswith("draft") or says_internal(word))
    return marking(label, answer, TO_STATUS) if is_hidden else ""


def wrap(record: Node, name: str, content: str, **attributes: str) -> str:
    """A new element, in the namespace of its record."""
    spelled = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{record.prefix}{name}{spelled}>{content}</{record.prefix}{name}>"


def insert_with(like: list[Node], markup: str, parent: Node, editor: Editor) -> None:
    """A new element follows those of its kind."""
    if like:
        editor.insert_after(max(like, key=lambda node: node.start), markup)
    else:
        editor.append(parent, markup)
