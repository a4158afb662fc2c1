"""Write revisions into a spreadsheet. Cells that were not revised stay as they are."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from catalog_review.core.formats.copies import carried
from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.fields import LeftOut, check_all_found
from catalog_review.core.formats.records import Edits, FieldRecord, UnitEdit
from catalog_review.core.formats.spreadsheet import guard_for_catalogue
from catalog_review.core.formats.tables import delimited, inline
from catalog_review.core.formats.tables.cells import LABELS, Slot, slots_of
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.delimited import Dialect, Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.grouping import Entry, entries
from catalog_review.core.formats.tables.heading_cells import HeadingCells
from catalog_review.core.formats.tables.layout import (
    ASPACE_BULK,
    ATOM_AUTHORITY,
    ATOM_CSV,
    BOX_LIST,
    Layout,
)
from catalog_review.core.formats.tables.note_cells import NoteCells
from catalog_review.core.formats.tables.spacing import respelled
from catalog_review.core.formats.tables.workbook import Changes

# Columns that repeat the title.
_COPIES = {"digitalobjecttitle", "citation", "preferredcitation", "findingaidtitle", "otitle"}


def write_layout(layout: Layout, edits: Edits, out: IO[bytes]) -> list[LeftOut]:
    changes: list[Changes] = [defaultdict(dict) for _ in layout.tables]
    writer = _RowWriter(layout)
    found = set()
    for entry in entries(layout):
        cells = _renamed_series(entry, edits)
        if entry.is_unit and (edit := edits.units.get(entry.position)):
            found.add(entry.position)
            cells |= writer.edited_cells(entry, edit)
        for (line, index), text in cells.items():
            changes[entry.sheet][line][index] = guard_for_catalogue(text)
    check_all_found(edits.units, found)
    note_cells = writer.note_cells
    labels = {column.index: column.label for column in (*layout.columns, *note_cells.added)}
    for number, sheet in enumerate(layout.sheets):
        for column in () if sheet.table.header.is_blank or sheet.places else note_cells.added:
            changes[number][sheet.table.header.line][column.index] = column.label
        changes[number] = sheet.own_changes(changes[number], labels)
    first = layout.tables[0]
    if first.dialect:
        # Importers such as AtoM's refuse rows shorter than the header. Spreadsheets do not.
        width = (
            note_cells.width
            if note_cells.added and layout.format not in (BOX_LIST, ASPACE_BULK)
            else 0
        )
        _patch_text(first.path, first.dialect, changes[0], width, out)
    elif first.book:
        names = (table.sheet for table in layout.tables)
        first.book.write(dict(zip(names, changes, strict=True)), out)
    return writer.left_out


def _renamed_series(entry: Entry, edits: Edits) -> dict[tuple[int, int], str]:
    """A series' new title goes in every cell that names it."""
    cells = {}
    for position, column in entry.repeats:
        if (edit := edits.units.get(position)) and (text := edit.texts.get(("title", 0))):
            row = entry.rows[0]
            cells[row.line, column.index] = _respelled(row.cells[column.index], text, column)
    return cells


class _RowWriter:
    def __init__(self, layout: Layout) -> None:
        self.is_atom = layout.format in (ATOM_CSV, ATOM_AUTHORITY)
        self.layout, self.format = layout, layout.format
        self.note_cells = NoteCells(layout)
        self.copies = [
            column
            for column in layout.columns
            if column.role in ("", OTHER) and header_key(column.own_name or column.label) in _COPIES
        ]
        self.left_out: list[LeftOut] = []

    def edited_cells(self, entry: Entry, edit: UnitEdit) -> dict[tuple[int, int], str]:
        """Return the new text of cells, by line and column."""
        cells: dict[tuple[int, int], str] = {}
        copies: dict[tuple[int, int], str] = {}
        rows = entry.rows
        # Right to left, so that the offsets within a shared cell hold.
        slots = sorted(
            slots_of(rows, entry.text_columns(self.layout)), key=lambda slot: -slot.start
        )
        for slot in slots:
            text = edit.texts.get((slot.field.element, slot.field.occurrence))
            if text is None:
                continue
            key = slot.row.line, slot.column.index
            # In an ordinary cell AtoM makes bullets of |, which only the cell's author can mean.
            if self.is_atom and "|" not in slot.field.text:
                text = fit(text)
            cells[key] = revised_cell(cells.get(key, slot.row.cells[key[1]]), slot, text)
            if slot.field.element == "title" and entry.has_row and not slot.field.internal:
                for column in self.copies:
                    copy = slot.row.cells[column.index]
                    if (now := carried(copy, slot.field.text, text)) != copy:
                        copies[slot.row.line, column.index] = now
        # A copy that was itself revised keeps that wording.
        cells = copies | cells
        for row in rows:
            with self._headings(row, cells) as headings:
                _follow_headings(headings, [slot for slot in slots if slot.row is row], edit)
        # In AtoM, a note on a translation's row would overwrite the translation of another note.
        first = min(rows, key=lambda row: row.line)
        for addition in edit.additions:
            series = None if entry.has_row else entry.title
            if not self._add(addition, first, cells, series):
                self.left_out.append((entry.position, addition))
        return cells

    @contextmanager
    def _headings(self, row: Row, cells: dict[tuple[int, int], str]) -> Iterator[HeadingCells]:
        before = _as_edited(row, cells)
        yield (headings := HeadingCells(self.note_cells, before))
        for index, text in headings.cells.items():
            if text != before.get(index, ""):
                cells[row.line, index] = text

    def _add(
        self,
        addition: FieldRecord,
        row: Row,
        cells: dict[tuple[int, int], str],
        series: Column | None,
    ) -> bool:
        """`series` is the column that names the unit, if it has no row of its own."""
        # A staff-only note has no safe place in a shared cell.
        if addition.internal:
            return False
        text = fit(addition.text) if self.is_atom else addition.text
        if (authority := addition.authority) and self.format in (ATOM_CSV, ASPACE_BULK):
            with self._headings(row, cells) as headings:
                if not self.is_atom:
                    return headings.add_for_archivesspace(text, authority)
                headings.add_for_atom(text, authority)
                return True
        own = _as_edited(row, cells)
        if series:
            target = self.note_cells.cell_for_series(addition.element, series)
        else:
            target = self.note_cells.cell_for(addition.element, own)
        if not target:
            return False
        column, index = target.column, target.column.index
        text = _kept_whole(inline.escaped(text) if column.reads_markup else text, column)
        cells[row.line, index] = _appended(own.get(index, ""), addition.element, text, column)
        if target.flag is not None:
            cells[row.line, target.flag] = "1"
        return True


def _as_edited(row: Row, cells: dict[tuple[int, int], str]) -> dict[int, str]:
    edited = {index: text for (line, index), text in cells.items() if line == row.line}
    return dict(enumerate(row.cells)) | edited


def _follow_headings(headings: HeadingCells, slots: list[Slot], edit: UnitEdit) -> None:
    removed = []
    for slot in slots:
        key = slot.field.element, slot.field.occurrence
        if slot.column.element == "subject" and key in edit.texts:
            if text := edit.texts[key]:
                headings.follow(slot, text, edit.authorities.get(key))
            else:
                removed.append(slot)
    headings.remove(removed)


def revised_cell(cell: str, slot: Slot, text: str) -> str:
    value = _respelled(cell[slot.start : slot.end], _kept_whole(text, slot.column), slot.column)
    return cell[: slot.start] + value + cell[slot.end :]


def _respelled(value: str, text: str, column: Column) -> str:
    if not column.reads_markup:
        return respelled(value, text)
    if inline.has_markup(value):
        return inline.revised(value, text)
    return respelled(value, inline.escaped(text))


def _kept_whole(text: str, column: Column) -> str:
    """Text that holds the column's separator would be read as two values."""
    if column.separator == "^^":
        return re.sub(r"\^(?=\^)", "^ ", text)
    return fit(text) if "|" in column.separator else text


def fit(text: str) -> str:
    """AtoM has no escape for its | separator, so a broken bar stands in for one."""
    return text.replace("|", "¦")


def _appended(cell: str, element: str, text: str, column: Column) -> str:
    if cell.strip() or column.role != element or element == "processing":
        text = LABELS.get(element, "") + text
    separator = column.separator or ("; " if element == "subject" else "\n\n")
    return cell + separator + text if cell.strip() else text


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
            cells = delimited.split_raw(body, dialect.separator) if dialect.quotes else row.cells
            if widens:
                cells = [delimited.quote(cell, dialect) for cell in row.cells]
            edited = changes.get(row.line, {})
            cells += [""] * (max(width, max(edited, default=0) + 1) - len(cells))
            for index, text in edited.items():
                cells[index] = " " * (dialect.spaced and index > 0) + delimited.quote(text, dialect)
            raw = separator.join(cells) + raw[len(body) :]
        out.write(raw.encode(encoding))
