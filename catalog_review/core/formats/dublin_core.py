"""Dublin Core, simple or qualified, in whatever element a system wraps its records."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from .dates import parse_years
from .headings import Authority
from .labelled_notes import split_label, with_label
from .languages import language_codes
from .markup.decoding import utf8_chunks
from .markup.editor import Editor
from .markup.embedded import plain
from .markup.flow import Passage
from .markup.nodes import Node
from .markup.parser import Everything, Parser
from .markup.revision import revise
from .markup.unknown import other_passage, other_passages
from .other_text import kept_for_staff, label_of, suggests_private
from .record_xml import RecordFormat, insert_with, mark_by_answers
from .records import FieldRecord, ReadLog, UnitRecord

_NAMESPACE = "http://purl.org/dc/elements/1.1/"
_ELEMENTS = {
    "title": "title",
    "creator": "creator",
    "contributor": "creator",
    "description": "scope",
    "abstract": "abstract",
    "provenance": "archival_history",
    "format": "extent",
    "extent": "extent",
    "subject": "subject",
    "coverage": "subject",
    "relation": "related",
    "rights": "reproduction",
}
# These are numbered after the others, which earlier releases read alone.
_FURTHER_ELEMENTS = {
    "alternative": "title",
    "tableofcontents": "scope",
    "spatial": "subject",
    "temporal": "subject",
    "medium": "physical",
    "accessrights": "access",
}
# The last is a date with a qualifier that is not a term, such as DSpace's date.copyright.
_DATES = ("date", "created", "issued", "other date")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")
# Some versions of DSpace give their log to harvesters as a description.
_DSPACE_LOG = re.compile(
    r"(Submitted|Approved for entry into archive|Rejected) by .* on \d{4}-|Made available in DSpace"
)
# In Europeana's model, these describe a scan or a provider.
_NOT_RECORDS = ("WebResource", "Aggregation")
_FACTS = frozenset({*_DATES, "identifier", "language", "publisher", "creator"})
_NOT_PROSE = frozenset(
    {*_DATES, "identifier", "modified", "available", "accessioned", "datesubmitted", "mimetype"}
)
_TERMS = frozenset(
    {*_ELEMENTS, *_FURTHER_ELEMENTS, *_NOT_PROSE, "publisher", "type", "source", "language"}
)
# The DCMI Type Vocabulary, and PastPerfect's words for the same.
_STOCK_TYPES = frozenset(
    "collection dataset event image interactiveresource movingimage physicalobject service "
    "software sound stillimage text original cultural natural surrogate".split()
)
# These are records even if their elements have no namespace.
_WRAPPERS = frozenset({"dc", "dcterms", "qualifieddc", "dc-record", "dublin_core", "dim"})
# DSpace names the term in attributes of these.
_DSPACE = ("dcvalue", "field")
# Such as description.abstract or dc.title.
_DOTTED = re.compile(r"(?:dc(?:terms)?[._-])?([a-z]+)(?:[._-](\w+))?")
_TAGS = {"title": "title", "creator": "creator", "subject": "subject", "reproduction": "rights"}
_SCHEME = "xsi:type"
_LOG = "Submission Log"


def _term(node: Node) -> str:
    """A qualifier that is itself a term, such as abstract, stands for its element."""
    return _term_of(node.tag, *_spelling(node)) if node.name in _DSPACE else _term_of(node.tag)


@lru_cache(maxsize=1024)
def _term_of(tag: str, element: str = "", qualifier: str = "") -> str:
    name = tag.rpartition(":")[2]
    if tag.lower() == "rdf:description":
        return tag
    if not element:
        element, qualifier = _undotted(name)
    if element not in _TERMS:
        return name.lower()
    if qualifier in _TERMS or qualifier == "citation":
        return qualifier
    return "other date" if element == "date" and qualifier not in ("", "none") else element


def _spelling(node: Node) -> tuple[str, str]:
    if node.name in _DSPACE and node.get("element"):
        return node.get("element").lower(), node.get("qualifier").lower()
    return _undotted(node.name)


@lru_cache(maxsize=1024)
def _undotted(name: str) -> tuple[str, str]:
    dotted = _DOTTED.fullmatch(name.lower())
    return (dotted[1], dotted[2] or "") if dotted else (name.lower(), "")


def _namespace(node: Node) -> str:
    attribute = f"xmlns:{node.prefix}".rstrip(":")
    return next(filter(None, (above.get(attribute) for above in (node, *node.ancestors()))), "")


def _is_declared(node: Node) -> bool:
    return node.prefix in ("dc:", "dcterms:") or "purl.org/dc/" in _namespace(node)


def _holds_terms(parent: Node, parts: list[Node]) -> bool:
    """Without a namespace, only a title with other terms beside it shows Dublin Core."""
    if parent.name in _WRAPPERS:
        return True
    if parent.name in _NOT_RECORDS:
        return False
    known = [node for node in parts if _term(node) in _TERMS]
    if any(map(_is_declared, known)):
        return True
    terms = set(map(_term, known))
    return "title" in terms and len(terms) > 1 + (parent.name != "record")


class RecordFinder:
    """Tells which elements hold Dublin Core, if it is shown every element as it closes."""

    def __init__(self) -> None:
        self._terms: dict[Node | None, list[Node]] = {}

    def is_record(self, node: Node) -> bool:
        own = self._terms.pop(node, [])
        if _term(node) in _TERMS:
            # One that holds others, such as a relation with a title, is part of its record.
            self._terms.setdefault(node.parent, []).append(node)
            return False
        return bool(own or node.name == "dc") and _holds_terms(node, own)


class _DublinCore(RecordFormat):
    def names_in(self, path: Path) -> Collection[str]:
        """One file may wrap its records in elements of several names, as RDF does."""
        names: set[str] = set()
        nodes = Parser(Everything(), ReadLog()).parse(utf8_chunks(path))
        for node in filter(RecordFinder().is_record, nodes):
            if node.name in _WRAPPERS and not names:
                return _WRAPPERS
            names.add(node.name)
        return names

    def is_record(self, node: Node) -> bool:
        return node.name in _WRAPPERS or _holds_terms(node, node.elements())

    def records(self, nodes: Iterator[Node], read_log: ReadLog) -> Iterator[Node]:
        return super().records(filter(_stands_alone, nodes), read_log)

    def passages(self, record: Node, unread: list[Node]) -> list[Passage]:
        passages: list[Passage] = []
        further: list[Passage] = []
        for node in record.elements():
            term = _term(node)
            if term == "provenance" and _spelling(node)[0] == "description":
                # DSpace logs who submitted an item here, and does not show it.
                for log in self.passage("", node):
                    further.append(other_passage(node, _LOG, log.text, internal=True))
                    further[-1].marking = kept_for_staff(_LOG)
            elif term in _ELEMENTS and not _is_local(node):
                for value in _values(node):
                    passages += self.passage(_ELEMENTS[term], value, term == "description")
            elif term in _FURTHER_ELEMENTS:
                for value in _values(node):
                    further += self.passage(_FURTHER_ELEMENTS[term], value)
            elif term in _NOT_PROSE or _is_stock(term, node.text()):
                unread.append(node)
            elif term != "language" or not all(map(language_codes, node.text().split())):
                further += other_passages(node, _label(node), self.dialect, unread)
        for passage in passages:
            if passage.element == "scope" and _DSPACE_LOG.match(passage.text):
                passage.internal, passage.marking = True, kept_for_staff(_LOG)
        return passages + further

    def authority_of(self, passage: Passage) -> Authority:
        kind = "name" if passage.element == "creator" else "subject"
        # Coverage may be a period.
        term = _term(_property_of(passage.node))
        is_place = term in ("coverage", "spatial") and not passage.text[0].isdigit()
        return Authority("place" if is_place else kind, _scheme_of(passage.node))

    def describe(self, record: Node, unit: UnitRecord) -> None:
        found: dict[str, list[str]] = {}
        for node in record.elements():
            if (term := _term(node)) not in _TERMS:
                mark_by_answers([node], unit)
            elif term in _FACTS:
                # PastPerfect writes an empty date as its slashes.
                texts = (plain(value.text()) for value in _values(node))
                found.setdefault(term, []).extend(text for text in texts if text.strip("/ "))
        identifiers = found.get("identifier", [])
        own = next(iter(identifiers), "") or record.get("rdf:about") or record.get("about")
        unit.identifier = unit.extra["oai_identifier"] or own
        unit.reference_code = next((code for code in identifiers if "://" not in code), "")
        dates = next(filter(None, map(found.get, _DATES)), [])
        # Without qualifiers, only its time tells the date of an upload from that of the material.
        unit.dates = ", ".join([date for date in dates if not _TIMESTAMP.match(date)] or dates)
        unit.year_from, unit.year_to = parse_years(unit.dates)
        codes = (code for value in found.get("language", []) for code in language_codes(value))
        unit.material_languages = list(dict.fromkeys(codes))
        unit.extra["repository"] = next(iter(found.get("publisher", ())), "")
        unit.extra["authors"] = found.get("creator", [])

    def revise_heading(
        self, passage: Passage, text: str, authority: Authority | None, editor: Editor
    ) -> None:
        # Simple Dublin Core allows no scheme, so one is only ever kept.
        if authority and authority.source == _scheme_of(passage.node):
            passage.node.attributes.pop(_SCHEME, None)
        revise(passage, text, self.dialect, editor)

    def add(self, new: FieldRecord, record: Node, passages: list[Passage], editor: Editor) -> None:
        term = "coverage" if new.heading_type == "place" else _TAGS.get(new.element, "description")
        is_plain = _ELEMENTS[term] == new.element and not split_label(new.text)
        text = new.text if is_plain or term != "description" else with_label(new.element, new.text)
        like = [p.node.up_to(record)[-1] for p in passages if p.element == new.element]
        like += [node for node in record.elements() if _term(node) == term]
        insert_with(like, _markup(record, term, self.escaped(text, record, editor)), record, editor)


def _values(node: Node) -> list[Node]:
    """RDF may give a term a list of values, or a resource with a name. Their tags have capitals."""
    if len(node.children) == 1 and isinstance(node.children[0], str):
        return [node]
    parts = node.elements()
    if node.has_own_text or not any(part.name[0].isupper() and part.prefix for part in parts):
        return [node]
    return [
        value
        for resource in parts
        for part in resource.elements() or [resource]
        for value in _values(part)
    ]


def _property_of(value: Node) -> Node:
    while _term(value) not in _TERMS and value.parent:
        value = value.parent
    return value


def _stands_alone(node: Node) -> bool:
    """One that is the value of a term, as RDF allows, goes back into its record."""
    if node.parent and any(_term(up) in _TERMS and _is_declared(up) for up in node.ancestors()):
        node.parent.children.append(node)
        return False
    return True


def _is_local(node: Node) -> bool:
    """Such as description.staffnote, which may not be as public as a description."""
    qualifier = _spelling(node)[1]
    return bool(qualifier) and qualifier not in _TERMS and suggests_private(qualifier)


def _label(node: Node) -> str:
    if node.name in _DSPACE and node.get("element"):
        parts = (node.get("element"), node.get("qualifier"))
        return ": ".join(label_of(part) for part in parts if part not in ("", "none"))
    return label_of(node.name)


def _is_stock(term: str, text: str) -> bool:
    """ArchivesSpace gives the script as a language."""
    if term == "language":
        return text in ("Latn", "Cyrl", "Grek", "Arab", "Hebr", "Hans", "Hant", "Jpan")
    return term == "type" and text.replace(" ", "").lower() in _STOCK_TYPES


def _scheme_of(node: Node) -> str:
    """Such as lcsh for dcterms:LCSH."""
    return node.get(_SCHEME).rpartition(":")[2].lower()


def _markup(record: Node, term: str, content: str) -> str:
    """Spell a new element as the record spells its own."""
    known = [node for node in record.elements() if _term(node) in _TERMS]
    for node in sorted(known, key=lambda node: _namespace(node) != _NAMESPACE)[:1]:
        if node.name in _DSPACE:
            schema = ' mdschema="dc"' if node.get("mdschema") else ' qualifier="none"'
            return f'<{node.tag} element="{term}"{schema}>{content}</{node.tag}>'
        # The namespace may be declared on each element.
        if not any(name.startswith("xmlns") for name in node.attributes):
            return f"<{node.prefix}{term}>{content}</{node.prefix}{term}>"
    return f'<dc:{term} xmlns:dc="{_NAMESPACE}">{content}</dc:{term}>'


_FORMAT = _DublinCore()
read, write = _FORMAT.read, _FORMAT.write
