"""EAC-CPF authority records, of the 2010 schema and of version 2.0."""

from collections.abc import Iterator
from datetime import date
from xml.sax.saxutils import quoteattr

from .dates import parse_years
from .elements import ELEMENTS
from .headings import Authority
from .labelled_notes import split_label, with_label
from .languages import language_codes
from .markup.editor import Editor
from .markup.flow import FlowRules, Passage, text_of
from .markup.nodes import Node
from .markup.revision import revise
from .markup.unknown import other_passage, other_passages
from .meaning import MarkupKind, words_of
from .other_text import OTHER_NAME, label_of
from .record_xml import RecordFormat
from .records import AUTHORITY_RECORD, MARKED_INTERNAL, FieldRecord, FormatError, UnitRecord
from .status import TO_STATUS, mark, marking
from .text import PARAGRAPH, one_line

_DATES = frozenset({"date", "fromDate", "toDate"})
_BLOCKS = frozenset({"p", "list", "chronList", "outline", "level"})
_NOTES = {
    "structureOrGenealogy": "Structure or Genealogy",
    "generalContext": "General Context",
    "descriptiveNote": "",
}
_NOT_PROSE = _DATES | set(
    "dateRange dateSet entityType entityId identityId authorizedForm alternativeForm "
    "preferredForm useDates language script writingSystem placeRole objectBinWrap "
    "objectXMLWrap".split()
)
# The elements whose term is an access point.
_HEADINGS = ("occupation", "function", "place", "localDescription")
_TERMS = ("term", "placeEntry", "placeName")
_ENTITY_TYPES = {"person": "person", "family": "family", "corporateBody": "body"}
# In version 2.0, these follow <localDescriptions>.
_LATER = (
    "mandates occupations otherEntityTypes places existDates generalContext structureOrGenealogy"
)


def _is_internal(node: Node) -> bool:
    return node.get("audience").lower() == "internal"


def _is_not_a_name(node: Node) -> bool:
    return node.name != "part"


def _is_version_2(record: Node) -> bool:
    return record.name == "eac"


def _name_separator(part: Node) -> str:
    """A forename or dates follow a surname after a comma, which some systems leave out."""
    earlier = (
        [n for n in part.parent.elements("part") if n.start < part.start] if part.parent else []
    )
    is_surname = earlier and earlier[-1].get("localType").lower() in ("surname", "primary_name")
    return ", " if is_surname and earlier[-1].text()[-1:].isalpha() else " "


class _Eac(RecordFormat):
    record_names = ("eac-cpf", "eac")
    dialect = FlowRules(
        containers=_BLOCKS - {"p"} | {"biogHist", *_NOTES},
        blocks=_BLOCKS,
        wrappers=frozenset(
            {"nameEntry", "targetEntity", "chronItem", "chronItemSet", "dateRange", "dateSet"}
        ),
        separator=_name_separator,
        line_break="",
        repeatable=frozenset({"p", "item", "part"}),
        optional=frozenset({"span"}),
        kinds=dict.fromkeys(_DATES, MarkupKind.VALUE),
    )

    def passages(self, record: Node, unread: list[Node]) -> list[Passage]:
        name = _authorised_name(record)
        passages = self._text("title", name, False) if name else []
        for node in record.elements():
            passages += self._read(node, name, False, unread)
        return passages

    def _read(
        self, node: Node, name: Node | None, internal: bool, unread: list[Node]
    ) -> Iterator[Passage]:
        internal, above = internal or _is_internal(node), node.parent or node
        if node.name == "control":
            yield from self._control(node, internal, unread)
        elif node.name in ("nameEntry", "targetEntity"):
            unread += [part for part in node.elements() if _is_not_a_name(part)]
            if node is not name and node.name == "nameEntry":
                yield from self._labelled(OTHER_NAME, node, internal)
            elif node is not name:
                is_agent = node.get("targetType") in ("agent", *_ENTITY_TYPES)
                yield from self._text("subject" if is_agent else "related", node, internal)
        elif node.name == "biogHist":
            yield from self._text("biography", node, internal)
        elif node.name == "relationEntry":
            element = "subject" if above.name == "cpfRelation" else "related"
            yield from self._text(element, node, internal)
        elif node.name in _TERMS and above.name in _HEADINGS and _is_heading(above):
            yield from self._text("subject", node, internal)
        elif node.name in _NOTES:
            yield from self._labelled(_NOTES[node.name] or f"{_label(above)} Note", node, internal)
        elif node.name in _NOT_PROSE:
            unread.append(node)
        elif node.elements() and not node.has_own_text and node.name != "address":
            for part in node.elements():
                yield from self._read(part, name, internal, unread)
        else:
            label = _label(above if node.name in (*_TERMS, "citation") else node)
            yield from other_passages(node, label, self.dialect, unread, internal)

    def _control(self, control: Node, internal: bool, unread: list[Node]) -> Iterator[Passage]:
        for node in control.elements():
            hidden = internal or _is_internal(node)
            if node.name == "sources":
                yield from self._read(node, None, hidden, unread)
            elif node.name != "maintenanceHistory":
                unread.append(node)
                continue
            for event in node.elements("maintenanceEvent"):
                for part in event.elements():
                    if part.name == "eventDescription":
                        yield from self._text("processing", part, hidden or _is_internal(event))
                    else:
                        unread.append(part)

    def _text(self, element: str, node: Node, internal: bool) -> list[Passage]:
        """An internal part of a public note is its own field."""
        internal, withheld = internal or _is_internal(node), list[Node]()
        is_name = node.name in ("nameEntry", "targetEntity")

        def skips(part: Node) -> bool:
            if is_name and part.parent is node and _is_not_a_name(part):
                return True
            if not internal and _is_internal(part) and part not in withheld:
                withheld.append(part)
            return part in withheld

        text = text_of(node, self.dialect, skips)
        passages = [Passage(element, node, text, internal, skips)] if text else []
        if node.name == "biogHist" and (own := split_label(text)):
            passages[0].element, passages[0].text = own
            passages[0].opening = text.removesuffix(own[1])
        return passages + [p for part in withheld for p in self._text(element, part, True)]

    def _labelled(self, label: str, node: Node, internal: bool) -> Iterator[Passage]:
        for found in self._text("", node, internal):
            passage = other_passage(found.node, label, found.text, found.internal)
            passage.skips = found.skips
            yield passage

    def authority_of(self, passage: Passage) -> Authority:
        node, above = passage.node, passage.node.parent or passage.node
        kind = "place" if node.name.startswith("place") else "subject"
        uri = node.get("valueURI")
        if node.name in ("relationEntry", "targetEntity"):
            role = node.get("targetType") or above.get("xlink:role").rpartition("#")[2]
            kind = _ENTITY_TYPES.get(role[:1].lower() + role[1:], "name")
            uri = uri or above.get("xlink:href")
        source = node.get("vocabularySource")
        # The 2010 schema has the one attribute for both.
        if "://" in source and not uri:
            source, uri = "", source
        return Authority(kind, source, uri)

    def describe(self, record: Node, unit: UnitRecord) -> None:
        own = record.text("control", "recordId")
        unit.identifier, unit.level = own or unit.extra["oai_identifier"], AUTHORITY_RECORD
        for span in list(record.descendants("existDates"))[:1]:
            parts = list(span.descendants(*_DATES))
            written = (part.text() or part.get("standardDate") for part in parts)
            unit.dates = "-".join(filter(None, written))
            years = "/".join(part.get("standardDate")[:4] or part.text() for part in parts)
            unit.year_from, unit.year_to = parse_years(years)
        control = record.find("control") or record
        for declared in control.elements("languageDeclaration")[:1]:
            language = declared.find("language") or declared
            codes = language_codes(language.get("languageCode") or language.text())
            unit.description_language = next(iter(codes), "")
        for event in control.descendants("maintenanceEvent"):
            when = event.find("eventDateTime")
            if when and "created" in (event.text("eventType"), event.get("maintenanceEventType")):
                unit.written_year = parse_years(when.get("standardDateTime")[:4] or when.text())[0]
        unit.extra["repository"] = control.text("maintenanceAgency", "agencyName")
        mark(unit, MARKED_INTERNAL if _is_internal(record) else "", internal=True)
        if status := control.text("publicationStatus") or control.get("publicationStatus"):
            mark(unit, marking("Publication status", status, TO_STATUS))

    def revise_heading(
        self, passage: Passage, text: str, authority: Authority | None, editor: Editor
    ) -> None:
        """A related entity stays the same whatever it is called. A reworded term does not."""
        revise(passage, text, self.dialect, editor)
        is_reworded = words_of(text.casefold()) != words_of(passage.text.casefold())
        if passage.node.name in _TERMS and (authority or is_reworded):
            record = next(n for n in passage.node.ancestors() if n.name in self.record_names)
            claims = _claims(authority, record)
            for name in "vocabularySource", "vocabularySourceURI", "valueURI":
                editor.put_attribute(passage.node, name, claims.get(name))

    def remove_headings(self, nodes: list[Node], editor: Editor) -> None:
        """The schema allows no empty occupation, nor an empty list of them."""
        gone = set(nodes)
        for node in nodes:
            for above in node.ancestors():
                kept = [n for n in above.elements() if n not in gone and n.name not in _NOT_PROSE]
                if kept or above.name in ("description", "cpfDescription"):
                    break
                gone.add(above)
        for node in gone:
            if node.parent not in gone:
                editor.remove_line(node)

    def add(
        self, new: FieldRecord, record: Node, passages: list[Passage], day: date, editor: Editor
    ) -> None:
        history = record.find("control", "maintenanceHistory")
        text = self.escaped(one_line(new.text), record, editor)
        if new.element == "processing" and history:
            editor.append(history, _event(record, text, day))
            return
        description = next(record.descendants("description"), None)
        if new.element == "subject" and description:
            _add_term(_wrap(record, "term", text, **_claims(new.authority, record)), record, editor)
            return
        is_plain = new.element == "biography" and not split_label(new.text)
        paragraphs = (new.text if is_plain else with_label(new.element, new.text)).split(PARAGRAPH)
        content = "".join(_wrap(record, "p", self.escaped(p, record, editor)) for p in paragraphs)
        markup = _wrap(record, "biogHist", content)
        if description:
            editor.append(description, markup)
        elif identity := next(record.descendants("identity"), None):
            editor.insert_after(identity, _wrap(record, "description", markup))
        else:
            raise FormatError(f"The record has no <identity>, so no {ELEMENTS[new.element]} fits.")


def _authorised_name(record: Node) -> Node | None:
    def rank(entry: Node) -> tuple[bool, bool]:
        above = entry.parent or entry
        is_authorised = entry.elements("authorizedForm", "preferredForm") or (
            above.elements("authorizedForm") or entry.get("status") == "authorized"
        )
        return not is_authorised, entry.get("preferredForm") != "true"

    entries = [
        entry
        for identity in record.descendants("identity")
        for entry in identity.descendants("nameEntry")
        if not any(map(_is_internal, entry.up_to(record)))
    ]
    return min(entries, key=rank, default=None)


def _is_heading(holder: Node) -> bool:
    """Local descriptions also hold gender, nationality and whatever else an archive records."""
    kind = holder.get("localType").lower()
    return holder.name != "localDescription" or kind.endswith("subject")


def _label(node: Node) -> str:
    """A local type may be a URI."""
    kind = node.get("localType").replace("#", "/").rpartition("/")[2]
    return label_of(
        kind or {"cpfRelation": "relation", "sourceEntry": "source"}.get(node.name, node.name)
    )


def _wrap(record: Node, name: str, content: str, **attributes: str) -> str:
    spelled = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{record.prefix}{name}{spelled}>{content}</{record.prefix}{name}>"


def _claims(authority: Authority | None, record: Node) -> dict[str, str]:
    source, uri = (authority.source, authority.uri) if authority else ("", "")
    if not _is_version_2(record):
        source, uri = uri or source, ""
    return {k: value for k, value in (("vocabularySource", source), ("valueURI", uri)) if value}


def _add_term(term: str, record: Node, editor: Editor) -> None:
    description = next(record.descendants("description"))
    markup, later = _wrap(record, "localDescription", term, localType="subject"), ["biogHist"]
    if _is_version_2(record):
        if known := description.find("localDescriptions", "localDescription"):
            editor.insert_after(known, markup)
            return
        markup, later = _wrap(record, "localDescriptions", markup), later + _LATER.split()
    if following := description.elements(*later):
        start = following[0].start
        editor.replace(start, start, markup + editor.indent_of(following[0]))
    else:
        editor.append(description, markup)


def _event(record: Node, text: str, day: date) -> str:
    when = _wrap(record, "eventDateTime", f"{day:%Y-%m-%d}", standardDateTime=f"{day:%Y-%m-%d}")
    note = _wrap(record, "eventDescription", text)
    if _is_version_2(record):
        agent = _wrap(record, "agent", "Catalog Review", agentType="machine")
        return _wrap(
            record, "maintenanceEvent", agent + when + note, maintenanceEventType="revised"
        )
    agent = _wrap(record, "agentType", "machine") + _wrap(record, "agent", "Catalog Review")
    kind = _wrap(record, "eventType", "revised")
    return _wrap(record, "maintenanceEvent", kind + when + agent + note)


_FORMAT = _Eac()
read, write = _FORMAT.read, _FORMAT.write
