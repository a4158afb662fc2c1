"""The fields of one record, worded as ArchivesSpace's EAD export would give them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..ead.other_parts import own_words
from ..elements import OTHER
from ..fields import numbered
from ..other_text import OTHER_NAME, kept_for_staff
from ..records import FieldRecord
from . import notes
from .headings import authority_of, display_name, heading_of, linked_heading, names_of
from .properties import properties_of
from .records import AGENTS, SHARED, Json, is_published, kind_of, prefixed
from .wording import readings_of, readings_of_note

_TITLES = ("finding_aid_title", "finding_aid_subtitle", "finding_aid_filing_title")


def fields_of(record: Json) -> list[FieldRecord]:
    """`_spellings` has the wording by which a text is already known here."""
    fields = [*_titles(record), *_headings(record), *_extents(record), *_digital_objects(record)]
    for note in record.get("notes", ()):
        fields += _note(note)
    for found in properties_of(record):
        if (
            found.holder is record
            and found.key in _TITLES
            and _only_repeats(found.holder[found.key], record.get("title", ""))
        ):
            continue
        marking = kept_for_staff(found.label) if found.is_published is None else ""
        model = FieldRecord(OTHER, "", internal=not found.is_published, label=found.label)
        model.marking = marking
        fields += _read(model, found.holder[found.key], has_paragraphs=True)
    spellings = record.get("_spellings", {})
    for occurrence, field in numbered(fields):
        field.occurrence = occurrence
        if field.text in spellings:
            field.text, field.markup = spellings[field.text], ""
    return fields


def description_of(digital_object: Json) -> str:
    date = (digital_object.get("dates") or [{}])[0]
    when = date.get("expression") or date.get("begin", "")
    if when and not date.get("expression") and date.get("end", when) != when:
        when += f"-{date['end']}"
    return digital_object.get("title", "") + (f": {when}" if when else "")


def plain(stored: str) -> str:
    return " ".join(found.text for found in readings_of(stored) if not found.internal)


def _only_repeats(copy: str, title: str) -> bool:
    """It would be flagged twice. Sending revises it with the title, or says that it has not."""
    return own_words(plain(re.sub(r"<num\b.*?</num>", "", copy))) <= own_words(plain(title))


def _read(model: FieldRecord, stored: str, has_paragraphs: bool = False) -> Iterator[FieldRecord]:
    for text, internal, markup in readings_of(stored, has_paragraphs):
        field = replace(model, text=text, markup=markup)
        if internal:
            field.internal, field.marking = True, ""
        yield field


def _titles(record: Json) -> Iterator[FieldRecord]:
    if kind_of(record["uri"]) not in SHARED:
        yield from _read(FieldRecord("title", ""), record.get("title", ""))
        return
    yield from _read(FieldRecord("title", "").having(authority_of(record)), heading_of(record))
    for name in names_of(record):
        if name is not display_name(record):
            yield from _read(FieldRecord(OTHER, "", label=OTHER_NAME), name.get("sort_name", ""))


def _headings(record: Json) -> Iterator[FieldRecord]:
    for link in (*record.get("subjects", ()), *record.get("linked_agents", ())):
        if not (linked := link.get("_resolved")):
            continue
        # A subject has no flag of its own: it is public wherever its description is.
        internal = kind_of(link["ref"]) in AGENTS and not is_published(linked)
        role = link.get("role")
        # The export lists a source, such as a donor, both ways.
        elements = {"creator": ["creator"], "source": ["creator", "subject"]}.get(role, ["subject"])
        for element in elements:
            model = FieldRecord(element, "", internal=internal, identifier=link["ref"])
            yield from _read(model.having(authority_of(linked)), linked_heading(link))


def _extents(record: Json) -> Iterator[FieldRecord]:
    for extent in record.get("extents", ()):
        kind = extent.get("extent_type", "")
        if re.fullmatch(r"[a-z_]+", kind):
            kind = kind.replace("_", " ").title()
        details = (
            extent.get(key) for key in ("container_summary", "physical_details", "dimensions")
        )
        text = " ".join(filter(None, (extent.get("number"), kind, *details)))
        yield from _read(FieldRecord("extent", "", internal=extent.get("publish") is False), text)


def _digital_objects(record: Json) -> Iterator[FieldRecord]:
    for instance in record.get("instances", ()):
        if linked := instance.get("digital_object", {}).get("_resolved"):
            model = FieldRecord("note", "", internal=not is_published(linked))
            yield from _read(model, description_of(linked))


def _note(note: Json) -> Iterator[FieldRecord]:
    element = notes.element_of(note)
    label = notes.name_of(note) if element == OTHER else ""
    identifier = prefixed(note.get("persistent_id", ""))
    for text, internal, markup in readings_of_note(note):
        yield FieldRecord(
            element, text, internal=internal, identifier=identifier, markup=markup, label=label
        )
