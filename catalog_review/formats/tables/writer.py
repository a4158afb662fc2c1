"""Write revisions into a spreadsheet. Cells that were not revised stay as they are."""

import codecs
from collections import defaultdict
from pathlib import Path
from typing import IO

from catalog_review.formats.elements import ELEMENTS
from catalog_review.formats.fields import check_all_found
from catalog_review.formats.records import Edits, FieldRecord, UnitEdit
from catalog_review.formats.spreadsheet import guard_for_catalogue
from catalog_review.formats.tables import delimited
from catalog_review.formats.tables.cells import LABELS, slots_of, unit_rows
from catalog_review.formats.tables.columns import Column
from catalog_review.formats.tables.delimited import Dialect, Row
from catalog_review.formats.tables.grid import header_key
from catalog_review.formats.tables.layout import ASPACE_BULK, ATOM_CSV, SHEET_STEP, Layout
from catalog_review.formats.tables.workbook_patch import Changes, patch_workbook

# The columns that take an added note, best first. The first is added if the file has none.
_HOMES = {
    ATOM_CSV: {"processing": ["archivistNote", "revisionHistory"], "other": ["generalNote"]},
    ASPACE_BULK: {"processing": ["n_processinfo"], "other": ["n_odd"]},
}


def write_layout(layout: Layout, edits: Edits, out: IO[bytes]) -> None:
    changes: list[Changes] = [defaultdict(dict) for _ in layout.tables]
    homes = _Homes(layout)
    text_columns = [column for column in layout.columns if column.element]
    found = set()
    for position, rows in unit_rows(layout):
        if edit := edits.units.get(position):
            found.add(position)
            sheet = changes[position // SHEET_STEP if layout.tables[0].sheet else 0]
            for (line, index), text in _edited_cells(rows, edit, text_columns, homes).items():
                sheet[line][index] = text
    check_all_found(edits.units, found)
    for table, sheet in zip(layout.tables, changes, strict=True):
        for column in homes.added:
            sheet[table.header.line][column.index] = column.label
    first = layout.tables[0]
    if first.dialect:
        # AtoM's validator refuses rows shorter than the header. Spreadsheets do not mind them.
        width = homes.width if homes.added and layout.format == ATOM_CSV else 0
        _patch_text(first.path, first.dialect, changes[0], width, out)
    else:
        by_name = {table.sheet: sheet for table, sheet in zip(layout.tables, changes, strict=True)}
        patch_workbook(first.path, by_name, out)


class _Homes:
    """Finds the column for an added note, or adds one at the right-hand end."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.added: list[Column] = []
        self.width = len(layout.columns)

    def column_for(self, element: str) -> Column:
        format = self.layout.format
        columns = [*self.layout.columns, *self.added]
        if format in _HOMES and element in LABELS:
            names = _HOMES[format].get(element, _HOMES[format]["other"])
            by_key = {header_key(c.label): c for c in columns}
            found = [by_key[key] for key in map(header_key, names) if key in by_key]
            name, role = names[0], "processing" if element == "processing" else "note"
        else:
            found = [column for column in columns if column.role == element]
            name, role = ELEMENTS[element], element
        if found:
            return found[0]
        if not self.added and self.layout.tables[0].sheet:
            # A workbook may have cells under no header. They must not be written over.
            self.width = max(len(row.cells) for _, row in self.layout.rows())
        self.added.append(Column(self.width, name, role, piped=format == ATOM_CSV))
        self.width += 1
        return self.added[-1]


def _edited_cells(
    rows: list[Row], edit: UnitEdit, columns: list[Column], homes: _Homes
) -> dict[tuple[int, int], str]:
    cells: dict[tuple[int, int], str] = {}
    # Right to left, so that the offsets within a shared cell hold.
    for slot in sorted(slots_of(rows, columns), key=lambda slot: -slot.start):
        text = edit.texts.get((slot.field.element, slot.field.occurrence))
        if text is not None:
            key = slot.row.line, slot.column.index
            cell = cells.get(key, slot.row.cells[slot.column.index])
            cells[key] = cell[: slot.start] + fit(text, slot.column) + cell[slot.end :]
    row = rows[0]
    # A staff-only note has no safe place in a shared cell.
    for addition in (note for note in edit.additions if not note.internal):
        column = homes.column_for(addition.element)
        key = row.line, column.index
        original = row.cells[column.index] if column.index < len(row.cells) else ""
        cells[key] = _appended(cells.get(key, original), addition, column)
    return {key: guard_for_catalogue(text) for key, text in cells.items()}


def fit(text: str, column: Column) -> str:
    """AtoM has no escape for its | separator, so a broken bar stands in for one."""
    return text.replace("|", "¦") if column.piped else text


def _appended(cell: str, addition: FieldRecord, column: Column) -> str:
    text = fit(addition.text, column)
    if cell.strip() or column.role != addition.element or addition.element == "processing":
        text = LABELS.get(addition.element, "") + text
    return cell + ("|" if column.piped else "\n\n") + text if cell.strip() else text


def _patch_text(path: Path, dialect: Dialect, changes: Changes, width: int, out: IO[bytes]) -> None:
    with path.open("rb") as file:
        start = file.read(3)
    marks = {
        codecs.BOM_UTF8: "utf_8",
        codecs.BOM_UTF16_LE: "utf_16_le",
        codecs.BOM_UTF16_BE: "utf_16_be",
    }
    mark = next((mark for mark in marks if start.startswith(mark)), b"")
    encoding = marks.get(mark, dialect.encoding)
    try:
        "".join(text for cells in changes.values() for text in cells.values()).encode(encoding)
    except UnicodeEncodeError:
        mark, encoding = codecs.BOM_UTF8, "utf_8"
    out.write(mark)
    # A file of one column gains its first separator.
    separator = "," if dialect.separator == delimited.NO_SEPARATOR else dialect.separator
    widens = separator != dialect.separator and any(max(cells) for cells in changes.values())
    for row in delimited.read_rows(path, dialect):
        raw = row.raw
        if row.line in changes or ((width or widens) and not row.is_blank):
            body = raw.rstrip("\r\n")
            cells = delimited.split_raw(body, dialect.separator)
            if widens:
                cells = [delimited.quote(cell) for cell in row.cells]
            edited = changes.get(row.line, {})
            cells += [""] * (max(width, max(edited, default=0) + 1) - len(cells))
            for index, text in edited.items():
                cells[index] = " " * (dialect.spaced and index > 0) + delimited.quote(text)
            raw = separator.join(cells) + raw[len(body) :]
        out.write(raw.encode(encoding))
