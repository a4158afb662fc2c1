"""Records in AtoM's CSV, which an update finds by their ids."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.tables.atom_columns import ATOM_REPLACED
from catalog_review.core.formats.tables.cells import slots_of, unit_rows
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.layout import ATOM_CSV, ColumnMapping, find_layout
from catalog_review.transfer.exchange.exporting.atom.records import (
    APPENDED,
    NO_COLUMN,
    NO_ID,
    AtomQuestion,
    AtomRecord,
    CellField,
    FoundRecords,
)

# Any other cell would be written too, over what a colleague has typed since. An unresolved
# parentId would move the record.
_KEYS = ("legacyId", "culture", "publicationStatus")
_REPLACED = {
    header_key(name): name
    for name in (*ATOM_REPLACED.values(), "alternateTitle", "revisionHistory")
}
_OWN_EXPORT = AtomQuestion(
    "Was this file exported from the AtoM site that you are updating? It has no slug column, so "
    "its legacyId column may hold other numbers than AtoM's ids.",
    yes="Yes, AtoM exported it",
)


def records_in_csv(
    path: Path, mapping: ColumnMapping | None, positions: Collection[int], answer: bool | None
) -> FoundRecords:
    layout = find_layout(path, mapping, ATOM_CSV)
    indexes = {header_key(column.label): column.index for column in layout.columns}
    text_columns = [column for column in layout.columns if column.element]
    found = FoundRecords()

    def value(row: Row, name: str) -> str:
        index = indexes.get(header_key(name))
        return "" if index is None else row.cells[index].strip()

    for position, rows in unit_rows(layout):
        if position not in positions:
            continue
        record = found.records[position] = AtomRecord()
        in_order = sorted(rows, key=lambda row: row.line)
        for row in in_order:
            record.keys[value(row, "culture")] = {name: value(row, name) for name in _KEYS}
        has_id = value(in_order[0], "legacyId").isdecimal()
        # Only AtoM's exporter fills in a slug.
        is_doubtful = has_id and not value(in_order[0], "slug")
        if is_doubtful and value(in_order[0], "publicationStatus"):
            found.question = _OWN_EXPORT
        if not has_id or (is_doubtful and not answer):
            record.obstacle = NO_ID
        slots = slots_of(rows, text_columns)
        sharing = Counter((slot.row.line, slot.column.index) for slot in slots)
        for slot in slots:
            column, text = (
                _REPLACED.get(header_key(slot.column.label)),
                slot.row.cells[slot.column.index],
            )
            is_alone = sharing[slot.row.line, slot.column.index] == 1 and not slot.labelled
            record.cells[slot.field.element, slot.field.occurrence] = (
                CellField(value(slot.row, "culture"), column, text)
                if column and is_alone
                else (
                    APPENDED if slot.column.separator and slot.field.element != OTHER else NO_COLUMN
                )
            )
    return found
