"""MODS records, alone, in a collection, or inside METS or OAI-PMH."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from . import record_xml
from .dates import parse_years
from .elements import ELEMENTS, OTHER
from .headings import NAME_TYPES, SUBDIVISION, Authority
from .labelled_notes import split_label, with_label
from .languages import language_codes
from .markup.editor import Editor
from .markup.flow import Passage, text_of
from .markup.nodes import Node
from .markup.revision import revise
from .markup.unknown import other_passages
from .meaning import words_of
from .other_text import CONTAINER, kept_for_staff, label_of, suggests_private
from .record_xml import HTML, RecordFormat, insert_with
from .records import FieldRecord, UnitRecord

# By the type of a note, abstract or accessCondition, without spaces. The first of each is written.
_NOTES = {
    "biographical/historical": "biography",
    "ownership": "archival_history",
    "acquisition": "acquisition",
    "accrual method": "accruals",
    "original location": "originals",
    "additional physical form": "copies",
    "publications": "publication",
    "action": "processing",
    "system details": "physical",
    "biographical": "biography",
    "bibliographic history": "note",
    "provenance": "archival_history",
    "accrual policy": "accruals",
    "organization": "arrangement",
    "additional form": "copies",
    "related material": "related",
    "separated material": "related",
    "other find aid": "finding_aids",
    "restriction": "access",
    "content": "scope",
    "general": "note",
    "": "note",
}
_TYPED = {
    "note": {kind.replace(" ", ""): element for kind, element in _NOTES.items()},
    "abstract": {"abstract": "abstract", "contentadvice": "content_warning"},
    "accesscondition": {"restrictiononaccess": "access", "restrictionsonaccess": "access"},
}
_UNTYPED = {
    "abstract": "scope",
    "tableofcontents": "scope",
    "accesscondition": "reproduction",
    "recordinfonote": "processing",
}
_NOTE_TYPES = {element: kind for kind, element in reversed(_NOTES.items()) if element != "note"}
_DATES = ("dateCreated", "dateIssued", "copyrightDate", "dateOther")
_NOT_PROSE = frozenset(
    "identifier typeofresource classification internetmediatype digitalorigin issuance "
    "reformattingquality url physicallocation nameidentifier geographiccode scriptterm "
    "datecreated dateissued copyrightdate dateother datecaptured datevalid datemodified".split()
)
# They only group other elements, so their names are left out of labels.
_GROUPS = frozenset(
    "origininfo physicaldescription location language role place agent holdingsimple "
    "copyinformation".split()
)
_LABELS = {
    "preferredcitation": "Preferred Citation",
    "roleterm": "Role",
    "placeterm": "Place of Origin",
    "subtitle": "Subtitle",
}
# The parts of a title, name or subject that are not its words.
_BESIDE = frozenset(
    "subtitle partname role affiliation description displayform nameidentifier etal "
    "alternativename geographiccode cartographics".split()
)
_NAME_TYPES = {"personal": "person", "corporate": "body", "conference": "body", "family": "family"}
_SUBJECT_TYPES = {
    "geographic": "place",
    "hierarchicalgeographic": "place",
    "genre": "genre",
    "titleinfo": "work",
}
_CLAIMS = ("authority", "authorityURI", "valueURI")


def _separator(part: Node) -> str:
    above = part.parent.name if part.parent else ""
    if above in ("subject", "hierarchicalGeographic"):
        return SUBDIVISION
    earlier = [node for node in part.earlier() if not _is_beside(node)]
    if earlier and earlier[-1].name == "nonSort":
        return "" if earlier[-1].text().endswith(("'", "’", "-")) else " "
    is_inverted = earlier and part.get("type") in ("given", "date", "termsOfAddress")
    is_second = earlier and earlier[-1].get("type") == part.get("type")
    return ", " if is_inverted and not is_second and not earlier[-1].text().endswith(",") else " "


def _is_beside(node: Node) -> bool:
    """A name may have nothing but the form in which it is shown."""
    if node.name == "displayForm" and node.parent and not node.parent.text("namePart"):
        return False
    return node.name.lower() in _BESIDE


def _kind(node: Node) -> str:
    return re.sub(r"[\s_-]", "", node.get("type").lower())


class _Mods(RecordFormat):
    record_names = ("mods",)
    dialect = replace(
        HTML,
        wrappers=frozenset({"titleInfo", "titleinfo", "name", "subject", "hierarchicalGeographic"}),
        separator=_separator,
        repeatable=frozenset({"namePart", "topic", "geographic"}),
    )

    def passages(self, record: Node, unread: list[Node]) -> list[Passage]:
        found = [passage for node in record.elements() for passage in self._read(node, unread)]
        # The first title is the unit's, and only the main one has no type.
        return sorted(found, key=lambda p: p.element == "title" and bool(p.node.get("type")))

    def _read(self, node: Node, unread: list[Node]) -> Iterator[Passage]:
        name = node.name.lower()
        if name in ("titleinfo", "name", "subject"):
            element = {"titleinfo": "title", "name": "creator"}.get(name, name)
            yield from self._composite(element, node, unread)
        elif name in _TYPED or name in _UNTYPED:
            yield from self._note(node, unread)
        elif name in ("genre", "extent", "form"):
            yield from self.passage("subject" if name == "genre" else "extent", node)
        elif name == "relateditem":
            yield from self._related(node, unread)
        elif name == "recordinfo":
            for part in node.elements():
                if part.name == "recordInfoNote":
                    yield from self._note(part, unread)
                else:
                    unread.append(part)
        elif name == "shelflocator" and CONTAINER.match(node.text()):
            unread.append(node)
        elif name == "extension":
            # Each system keeps its own records here.
            for passage in other_passages(node, "Extension", self.dialect, unread):
                if not passage.internal:
                    passage.internal, passage.marking = True, kept_for_staff("Extension")
                yield passage
        else:
            yield from self._other(node, unread)

    def _composite(self, element: str, node: Node, unread: list[Node]) -> Iterator[Passage]:
        if text := text_of(node, self.dialect, _is_beside):
            yield Passage(element, node, text, skips=_is_beside)
        for part in node.descendants():
            if _is_beside(part) and not any(map(_is_beside, part.up_to(node)[1:])):
                yield from self._other(part, unread)

    def _note(self, node: Node, unread: list[Node]) -> Iterator[Passage]:
        name, label = node.name.lower(), label_of(node.get("displayLabel") or node.get("type"))
        element = _TYPED.get(name, {}).get(_kind(node)) or _UNTYPED.get(name)
        if label.lower() in ("content warning", "content advisory"):
            element = "content_warning"
        if element and (node.has_own_text or not node.elements()):
            found = self.passage(element, node, may_be_labelled=name == "note" and not _kind(node))
        else:
            own = _LABELS.get(_kind(node)) or label or label_of(node.name)
            found = list(other_passages(node, own, self.dialect, unread))
        # The type says what a known note is, so only its own label can say more.
        said = (node.get("displayLabel"), "" if _kind(node) in _TYPED["note"] else node.get("type"))
        for passage in found:
            if node.get("shareable") == "no":
                passage.internal, passage.marking = True, ""
            elif private := next(filter(suggests_private, filter(None, said)), ""):
                passage.internal, passage.marking = True, kept_for_staff(label_of(private))
            yield passage

    def _related(self, item: Node, unread: list[Node]) -> Iterator[Passage]:
        for node in item.elements():
            for passage in self._read(node, unread):
                if passage.element == "title":
                    passage.element = "related"
                elif not passage.label.startswith("Related Item"):
                    passage.label = f"Related Item: {passage.label or ELEMENTS[passage.element]}"
                    passage.element = OTHER
                yield passage

    def _other(self, node: Node, unread: list[Node]) -> Iterator[Passage]:
        name = node.name.lower()
        if name in _GROUPS and not node.has_own_text:
            for part in node.elements():
                yield from self._read(part, unread)
        elif name == "languageterm" and language_codes(node.text()):
            return
        elif name in _NOT_PROSE or node.get("type") == "code" or _is_plain_role(node):
            unread.append(node)
        else:
            label = _LABELS.get(name) or label_of(node.name)
            yield from other_passages(node, label, self.dialect, unread)

    def authority_of(self, passage: Passage) -> Authority:
        node = passage.node
        parts = [part for part in node.elements() if not _is_beside(part)]
        first = parts[0] if parts and node.name == "subject" else node
        kind = _SUBJECT_TYPES.get(first.name.lower(), "subject")
        if first.name == "name" or passage.element == "creator":
            kind = _NAME_TYPES.get(first.get("type"), "name")
        # A part's URI is that of the heading only if it is the whole heading.
        uri = node.get("valueURI") or (first.get("valueURI") if len(parts) == 1 else "")
        return Authority(kind, node.get("authority") or first.get("authority"), uri)

    def describe(self, record: Node, unit: UnitRecord) -> None:
        codes = [n for n in record.elements("identifier") if n.text() and n.get("invalid") != "yes"]
        codes.sort(key=lambda node: _kind(node) not in ("local", ""))
        own = record.text("recordInfo", "recordIdentifier") or (codes[0].text() if codes else "")
        unit.identifier = unit.extra["oai_identifier"] or own or record.get("ID")
        unit.reference_code = next((n.text() for n in codes if "://" not in n.text()), "")
        kinds = record.elements("typeOfResource")
        unit.level = "collection" if any(n.get("collection") == "yes" for n in kinds) else ""
        origins = record.elements("originInfo")
        for name in _DATES:
            nodes = [node for origin in origins for node in origin.elements(name) if node.text()]
            # Many records give a date in words, and again encoded.
            nodes = [node for node in nodes if not node.get("encoding")] or nodes
            parts = (("-" if n.get("point") == "end" else ", ") + n.text() for n in nodes)
            unit.dates = unit.dates or "".join(dict.fromkeys(parts)).removeprefix(", ")
            if nodes and unit.year_from is None:
                every = (node.text() for origin in origins for node in origin.elements(name))
                unit.year_from, unit.year_to = parse_years(", ".join(every))
        shelves = (
            n.text() for at in record.elements("location") for n in at.descendants("shelfLocator")
        )
        unit.container = next(filter(CONTAINER.match, shelves), "")
        terms = (
            n.text()
            for group in record.elements("language")
            for n in group.elements("languageTerm")
        )
        unit.material_languages = list(dict.fromkeys(c for t in terms for c in language_codes(t)))
        written_in = record.text("recordInfo", "languageOfCataloging", "languageTerm")
        unit.description_language = next(iter(language_codes(written_in)), "")
        unit.written_year = parse_years(record.text("recordInfo", "recordCreationDate")[:4])[0]
        unit.extra["repository"] = record.text("location", "physicalLocation")
        unit.extra["authors"] = [field.text for field in unit.fields if field.element == "creator"]
        for scheme, key in ("lcc", "lcc"), ("ddc", "dewey"):
            numbers = record.elements("classification")
            unit.extra[key] = [node.text() for node in numbers if node.get("authority") == scheme]

    def revise_heading(
        self, passage: Passage, text: str, authority: Authority | None, editor: Editor
    ) -> None:
        """What was claimed of the old words goes with them."""
        node = passage.node
        revise(passage, text, self.dialect, editor)
        if not authority and words_of(text.casefold()) == words_of(passage.text.casefold()):
            return
        claims = _claims(authority)
        for name in _CLAIMS:
            is_local = not authority and node.get(name) == "local"
            editor.put_attribute(node, name, "local" if is_local else claims.get(name))
        for part in node.elements():
            if part.name == "nameIdentifier":
                editor.remove_line(part)
            for name in () if _is_beside(part) else _CLAIMS:
                if len(node.elements()) == 1 or part.text() not in text.split(SUBDIVISION):
                    editor.set_attribute(part, name, None)

    def add(self, new: FieldRecord, record: Node, passages: list[Passage], editor: Editor) -> None:
        wrap = partial(record_xml.wrap, record)

        def name_of(text: str) -> str:
            kinds = (key for key, kind in _NAME_TYPES.items() if kind == new.heading_type)
            return wrap("name", wrap("namePart", text), **dict(zip(["type"], kinds, strict=False)))

        element, text = new.element, self.escaped(new.text, record, editor)
        if element == "subject":
            main, *subdivisions = text.split(SUBDIVISION)
            tag = {"place": "geographic", "genre": "genre"}.get(new.heading_type, "topic")
            first = name_of(main) if new.heading_type in NAME_TYPES else wrap(tag, main)
            first = wrap("titleInfo", wrap("title", main)) if new.heading_type == "work" else first
            rest = "".join(wrap("topic", words) for words in subdivisions)
            markup = wrap("subject", first + rest, **_claims(new.authority))
        elif element == "creator":
            markup = name_of(text)
        elif element == "title":
            markup = wrap("titleInfo", wrap("title", text), type="alternative")
        elif element == "scope":
            markup = wrap("abstract", text)
        elif element == "content_warning":
            markup = wrap("abstract", text, type="content advice", displayLabel=ELEMENTS[element])
        elif element in _NOTE_TYPES:
            markup = wrap("note", text, type=_NOTE_TYPES[element])
        else:
            is_plain = element == "note" and not split_label(new.text)
            markup = wrap("note", text if is_plain else with_label(element, text))
        like = [p.node.up_to(record)[-1] for p in passages if p.element == element]
        insert_with(like, markup, record, editor)


def _is_plain_role(node: Node) -> bool:
    return node.name == "roleTerm" and node.text().lower().rstrip(".") in ("creator", "author")


def _claims(authority: Authority | None) -> dict[str, str]:
    given = {"authority": authority.source, "valueURI": authority.uri} if authority else {}
    return {name: value for name, value in given.items() if value}


_FORMAT = _Mods()
read, write = _FORMAT.read, _FORMAT.write
