"""Locate each field of a unit within the cells of its rows."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from catalog_review.core.formats.dates import parse_years
from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.languages import language_codes
from catalog_review.core.formats.other_text import is_prose, other_field
from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.formats.status import TO_ARCHIVESSPACE, marking
from catalog_review.core.formats.tables import inline
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.layout import ATOM_CSV, Layout
from catalog_review.core.formats.text import plain

# A note that has no column of its own shares a cell, under one of these labels.
LABELS = {
    "content_warning": "Content warning: ",
    "context_note": "Context note: ",
    "processing": "Revision note: ",
}
_LABEL = re.compile(rf"(?:^ ?|\n\r?\n|<br><br>)({'|'.join(LABELS.values())})")
_ELEMENT_OF = {label: element for element, label in LABELS.items()}
_SHARED = {"note", *LABELS}


@dataclass(slots=True)
class Slot:
    field: FieldRecord
    row: Row
    column: Column
    start: int
    end: int
    labelled: bool


def unit_rows(
    layout: Layout, passed_over: Callable[[int, Row], None] = lambda position, row: None
) -> Iterator[tuple[int, list[Row]]]:
    """Each unit's position and rows. In AtoM's files a translation is a further row."""
    ids, cultures = layout.with_role("id"), layout.with_role("description_language")
    if layout.format != ATOM_CSV or not ids or not cultures:
        yield from ((position, [row]) for position, row in layout.rows(passed_over))
        return
    first, group, group_id = 0, dict[str, Row](), ""
    for position, row in layout.rows(passed_over):
        identifier, culture = row.cells[ids[0].index].strip(), row.cells[cultures[0].index].strip()
        if not identifier or identifier != group_id or culture in group:
            if group:
                yield first, _english_first(group)
            first, group, group_id = position, {}, identifier
        group[culture] = row
    if group:
        yield first, _english_first(group)


def _english_first(by_culture: dict[str, Row]) -> list[Row]:
    return [by_culture[culture] for culture in sorted(by_culture, key="en".__ne__)]


def slots_of(rows: list[Row], columns: list[Column]) -> list[Slot]:
    """The fields in these text columns. Labelled notes count after the others of their element."""
    slots: list[Slot] = []
    for row in rows:
        for column in columns:
            if row.cells[column.index]:
                _add_slots(slots, row, column)
    slots.sort(key=attrgetter("labelled"))
    counts: dict[str, int] = {}
    for slot in slots:
        element = slot.field.element
        slot.field.occurrence = counts[element] = counts.get(element, -1) + 1
    return slots


def _marking(row: Row, column: Column) -> str:
    if column.publish_index is None:
        return column.marking
    return marking(f"Publish {column.label}", row.cells[column.publish_index], TO_ARCHIVESSPACE)


def _add_slots(slots: list[Slot], row: Row, column: Column) -> None:
    cell = row.cells[column.index]
    is_creator = (
        column.role_index is not None and header_key(row.cells[column.role_index]) == "creator"
    )
    own = "creator" if is_creator else column.element or OTHER
    offset = 0
    for value in cell.split(column.separator) if column.separator else (cell,):
        element, start, labelled = own, 0, False
        labels = _LABEL.finditer(value) if own in _SHARED or column.takes_notes else ()
        for label in (*labels, None):
            end = label.start() if label else len(value)
            if field := _field(element, value[start:end], row, column):
                slots.append(Slot(field, row, column, offset + start, offset + end, labelled))
            if label:
                element, start, labelled = _ELEMENT_OF[label[1]], label.end(), True
        offset += len(value) + len(column.separator)


def text_of(value: str, column: Column) -> str:
    return inline.text_in(value) if column.reads_markup else plain(value)


def _says_more(text: str, role: str) -> bool:
    """Than the fact that its column is read for, as a name does under "From"."""
    if role == "language":
        return len(re.findall(r"\b(?!and\b)\w{3,}", text)) > len(language_codes(text))
    return role == OTHER or parse_years(text)[0] is None


def _field(element: str, value: str, row: Row, column: Column) -> FieldRecord | None:
    text = text_of(value, column)
    if not text or (column.separator and text == "NULL"):
        return None
    if element == OTHER and not (is_prose(text) and _says_more(text, column.role)):
        return None
    field = other_field(column.name, text) if element == OTHER else FieldRecord(element, text)
    if (hidden_by := _marking(row, column)) or column.internal:
        field.internal, field.marking = True, hidden_by
    if column.reads_markup and "</" in value:
        field.markup = inline.names_in(value, text)
    return field
