"""Locate each field of a unit within the cells of its rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.formats.status import TO_ARCHIVESSPACE, marking
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.layout import ATOM_CSV, Layout
from catalog_review.core.formats.text import clean_text

# A note that has no column of its own shares a cell, under one of these labels.
LABELS = {
    "content_warning": "Content warning: ",
    "context_note": "Context note: ",
    "processing": "Revision note: ",
}
_LABEL = re.compile(rf"(?:^ ?|\n\r?\n)({'|'.join(LABELS.values())})")
_ELEMENT_OF = {label: element for element, label in LABELS.items()}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SHARED = {"note", *LABELS}


@dataclass(slots=True)
class Slot:
    field: FieldRecord
    row: Row
    column: Column
    start: int
    end: int
    labelled: bool


def unit_rows(layout: Layout) -> Iterator[tuple[int, list[Row]]]:
    """Each unit's position and rows. In AtoM's files a translation is a further row."""
    ids, cultures = layout.with_role("id"), layout.with_role("description_language")
    if layout.format != ATOM_CSV or not ids or not cultures:
        yield from ((position, [row]) for position, row in layout.rows())
        return
    first, group, group_id = 0, dict[str, Row](), ""
    for position, row in layout.rows():
        identifier, culture = (row.cells[column[0].index].strip() for column in (ids, cultures))
        if not identifier or identifier != group_id or culture in group:
            if group:
                yield first, _english_first(group)
            first, group, group_id = position, {}, identifier
        group[culture] = row
    if group:
        yield first, _english_first(group)


def _english_first(by_culture: dict[str, Row]) -> list[Row]:
    return [by_culture[culture] for culture in sorted(by_culture, key=lambda c: c != "en")]


def slots_of(rows: list[Row], columns: list[Column]) -> list[Slot]:
    """The fields in these text columns. Labelled notes count after the others of their element."""
    slots = [
        slot
        for row in rows
        for column in columns
        if row.cells[column.index]
        for slot in _cell_slots(row, column)
    ]
    slots.sort(key=lambda slot: slot.labelled)
    counts: Counter[str] = Counter()
    for slot in slots:
        slot.field.occurrence = counts[slot.field.element]
        counts[slot.field.element] += 1
    return slots


def _marking(row: Row, column: Column) -> str:
    if column.publish_index is None:
        return column.marking
    return marking(f"Publish {column.label}", row.cells[column.publish_index], TO_ARCHIVESSPACE)


def _cell_slots(row: Row, column: Column) -> Iterator[Slot]:
    cell = row.cells[column.index]
    hidden_by = _marking(row, column)
    internal = column.internal or bool(hidden_by)
    offset = 0
    for value in cell.split("|") if column.piped else [cell]:
        element, start, labelled = column.element, 0, False
        labels = list(_LABEL.finditer(value)) if element in _SHARED else []
        for label in [*labels, None]:
            end = label.start() if label else len(value)
            text = plain(value[start:end])
            if text and not (column.piped and text == "NULL"):
                field = FieldRecord(element, text, internal=internal, marking=hidden_by)
                yield Slot(field, row, column, offset + start, offset + end, labelled)
            if label:
                element, start, labelled = _ELEMENT_OF[label[1]], label.end(), True
        offset += len(value) + 1


def plain(cell: str) -> str:
    """A cell's text in the normal form, without the control characters that pasting leaves."""
    return clean_text(_CONTROL.sub(" ", cell))
