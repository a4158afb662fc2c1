"""EAC-CPF authority records, of the 2010 schema and of version 2.0."""

import re
from collections.abc import Iterator
from datetime import date

from .dates import parse_years
from .headings import Authority
from .labelled_notes import split_label, with_label
from .languages import language_codes
from .markup.editor import Editor
from .markup.flow import FlowRules, Passage, text_of
from .markup.nodes import Node
from .markup.revision import revise
from .markup.unknown import other_passage, other_passages
from .meaning import MarkupKind, words_of
from .other_text import OTHER_NAME, kept_for_staff, label_of
from .record_xml import RecordFormat, wrap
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
_SURNAME = re.compile(r"(surname|(primary|family|last)[ _]?name)$", re.I)
# Version 2.0 allows no empty name.
_NO_NAME = "-"
_MAY_LACK_ANY = ("description", "cpfDescription", "relations")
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
    earlier = [node for node in part.earlier() if node.name == "part"]
    if not earlier or not earlier[-1].text()[-1:].isalpha():
        return " "
    return ", " if _SURNAME.search(earlier[-1].get("localType")) else " "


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
        for passage in passages:
            # ISAAR's legal status is public, although a local field of that name might not be.
            if passage.label.startswith("Legal Status") and passage.marking == kept_for_staff(
                passage.label
            ):
                passage.internal, passage.marking = False, ""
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
        elif node.elements(*_BLOCKS):
            # The 2010 schema allows prose in place of a list of occupations, places and the like.
            yield from self._labelled(_label(node), node, internal)
        elif node.name in _NOT_PROSE:
            unread.append(node)
        elif node.elements() and not node.has_own_text and node.name != "address":
            for part in node.elements():
                yield from self._read(part, name, internal, unread)
        else:
            label = _label(above if node.name in (*_TERMS, "citation", "reference") else node)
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
        passages = [Passage(element, node, text, internal, skips)] if text.strip(_NO_NAME) else []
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
        upkeep = control.text("maintenanceStatus") or control.get("maintenanceStatus")
        if upkeep.startswith(("deleted", "cancelled")):
            mark(unit, f"Maintenance status: {upkeep}")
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

    def add_and_remove(
        self,
        record: Node,
        passages: list[Passage],
        new: list[FieldRecord],
        removed: list[Passage],
        day: date,
        editor: Editor,
    ) -> None:
        """Additions share their wrappers, which a removal may take away."""
        gone = self._remove(removed, record, editor)
        history = record.find("control", "maintenanceHistory")
        terms = notes = ""
        for field in new:
            text = self.escaped(one_line(field.text), record, editor)
            if field.element == "processing" and history:
                editor.append(history, _event(record, text, day))
            elif field.element == "subject":
                term = wrap(record, "term", text, **_claims(field.authority, record))
                terms += wrap(record, "localDescription", term, localType="subject")
            else:
                notes += self._note(field, record, editor)
        if terms or notes:
            _describe_further(record, terms, notes, gone, editor)

    def _note(self, new: FieldRecord, record: Node, editor: Editor) -> str:
        is_plain = new.element == "biography" and not split_label(new.text)
        paragraphs = (new.text if is_plain else with_label(new.element, new.text)).split(PARAGRAPH)
        content = "".join(wrap(record, "p", self.escaped(p, record, editor)) for p in paragraphs)
        return wrap(record, "biogHist", content)

    def _remove(self, headings: list[Passage], record: Node, editor: Editor) -> set[Node]:
        """The schemas allow no empty list of occupations, nor one that has only a note.

        Where a note would lose the element that it is about, that stays without its words.
        """
        gone: set[Node] = set()
        for heading in headings:
            going = {heading.node}
            for above in heading.node.ancestors():
                left = (n for n in above.elements() if n not in gone and n not in going)
                kept = {node.name for node in left} - _NOT_PROSE
                if kept or above.name in ("description", "cpfDescription"):
                    break
                going.add(above)
            last = min(going, key=lambda node: node.start)
            is_optional = last is heading.node and not _is_version_2(record)
            if is_optional or last.name in kept or above.name in _MAY_LACK_ANY:
                gone |= going
            else:
                is_name = heading.node.name == "targetEntity"
                revise(heading, _NO_NAME if is_name else "", self.dialect, editor)
        for node in gone:
            if node.parent not in gone:
                editor.remove_line(node)
        return gone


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


def _claims(authority: Authority | None, record: Node) -> dict[str, str]:
    source, uri = (authority.source, authority.uri) if authority else ("", "")
    if not _is_version_2(record):
        source, uri = uri or source, ""
    return {k: value for k, value in (("vocabularySource", source), ("valueURI", uri)) if value}


def _describe_further(
    record: Node, terms: str, notes: str, gone: set[Node], editor: Editor
) -> None:
    """Put new terms and notes where the schema's order has them."""
    description = next(record.descendants("description"), None)
    staying = [n for n in description.descendants() if n not in gone] if description else []
    later = ["biogHist"]
    if terms and _is_version_2(record):
        later += _LATER.split()
        if known := [node for node in staying if node.name == "localDescription"]:
            editor.insert_after(known[-1], terms)
        terms = "" if known else wrap(record, "localDescriptions", terms)
    if not description:
        if not (identity := next(record.descendants("identity"), None)):
            raise FormatError("The record has no <identity>, so nothing can be added to it.")
        editor.insert_after(identity, wrap(record, "description", terms + notes))
        return
    following = [node for node in description.elements(*later) if node not in gone]
    if terms and following:
        start = following[0].start
        editor.replace(start, start, terms + editor.indent_of(following[0]))
    elif terms:
        editor.append(description, terms)
    if notes:
        editor.append(description, notes)


def _event(record: Node, text: str, day: date) -> str:
    when = wrap(record, "eventDateTime", f"{day:%Y-%m-%d}", standardDateTime=f"{day:%Y-%m-%d}")
    note = wrap(record, "eventDescription", text)
    if _is_version_2(record):
        agent = wrap(record, "agent", "Catalog Review", agentType="machine")
        return wrap(record, "maintenanceEvent", agent + when + note, maintenanceEventType="revised")
    agent = wrap(record, "agentType", "machine") + wrap(record, "agent", "Catalog Review")
    kind = wrap(record, "eventType", "revised")
    return wrap(record, "maintenanceEvent", kind + when + agent + note)


_FORMAT = _Eac()
read, write = _FORMAT.read, _FORMAT.write
