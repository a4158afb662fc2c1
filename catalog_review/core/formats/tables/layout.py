"""Find a spreadsheet's header, sheets, format and columns."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables import aspace_columns, atom_columns, dc_columns, header
from catalog_review.core.formats.tables.columns import GROUP_ROLES, Column
from catalog_review.core.formats.tables.delimited import Row, quotes_are_text
from catalog_review.core.formats.tables.grid import Table, candidate_tables, header_key
from catalog_review.core.formats.tables.guessing import Sample
from catalog_review.core.formats.tables.usual_columns import CONTENTDM, box_list_columns, is_from

ATOM_CSV = "atom-csv"
ATOM_AUTHORITY = "atom-authority"
ASPACE_BULK = "aspace-bulk"
ASPACE_UPDATE = "aspace-update"
OMEKA = "omeka"
DSPACE = "dspace"
BOX_LIST = "box-list"

# A person's corrections to a box list: "columns" ({label: role}), "encoding" (a codec) and "header"
# (its line, or 0 for none). An upgrade adds "held": the "sha256" of a stored file, the "line" of
# its first unit, and whether cells stay "verbatim" because revisions build on them.
ColumnMapping = dict[str, Any]

# A unit's position is its line, counted on from this step in each further sheet.
SHEET_STEP = 2_000_000
MAX_SHEETS = 1000
SAMPLED_ROWS = 200
_TOTAL = re.compile(r" *((grand |sub-?)?totals?:?|page \d+( of \d+)?) *", re.I)


@dataclass(frozen=True)
class Layout:
    format: str
    # A workbook may repeat the table on several sheets, such as one for each box.
    tables: list[Table]
    columns: list[Column]
    unread_sheets: list[str]

    def rows(
        self, passed_over: Callable[[int, Row], None] = lambda position, row: None
    ) -> Iterator[tuple[int, Row]]:
        """The position and cells of each row that holds anything that is read."""
        # Text stays in the one cell that a revision can be written back to.
        shared = [column.index for column in self.columns if _holds_for_merged_rows(column)]
        for number, table in enumerate(self.tables):
            merged = table.merged_below(shared)
            for row in table.rows():
                if self.format == ASPACE_BULK and header_key(row.cells[0]) == "fieldname":
                    continue
                row.cells += [""] * (len(self.columns) - len(row.cells))
                is_used = any(_is_read(c, row.cells[c.index]) for c in self.columns_of(row))
                merged.fill(row)
                if is_used and not self._is_total(row):
                    yield number * SHEET_STEP + row.line, row
                else:
                    passed_over(number * SHEET_STEP + row.line, row)

    def _is_total(self, row: Row) -> bool:
        """The sums under a table or a page number, which would pass for a heading or a series."""
        if not _TOTAL.fullmatch(row.cells[0]) or self.columns[0].element not in ("", OTHER):
            return False
        return not any(map(is_prose, row.cells[1:]))

    def columns_of(self, row: Row) -> list[Column]:
        return self.columns + beyond if (beyond := self.beyond(row)) else self.columns

    def beyond(self, row: Row) -> list[Column]:
        """Far down a sheet, a row may have a note to the right of all columns."""
        if len(row.cells) == len(self.columns):
            return []
        indexes = range(len(self.columns), len(row.cells))
        return [Column(i, f"(column {i + 1})", OTHER) for i in indexes if row.cells[i]]

    def with_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    @cached_property
    def text_columns(self) -> list[Column]:
        """DSpace sorts its columns, which puts an alternative title before the title."""
        columns = [column for column in self.columns if column.element]
        return sorted(columns, key=lambda c: c.role == "title" and "alternative" in c.label.lower())

    @cached_property
    def has_descriptions(self) -> bool:
        return any(column.element not in ("", OTHER) for column in self.columns)


def find_layout(path: Path, mapping: ColumnMapping | None = None, format: str = "") -> Layout:
    """Without a format, the header decides it."""
    mapping = mapping or {}
    candidates = list(candidate_tables(path, mapping.get("encoding", "")))
    if not candidates:
        raise FormatError("The file is empty.")
    held = _held(path, mapping)
    best = _with_quoting(_header_of(candidates, mapping, format, held), held)
    tables = _sheets_like(best, candidates)
    format = format or _format_of(best.header.cells)
    columns = _columns(best, format, mapping.get("columns", {}))
    # AtoM's cells are Markdown, in which a tag is text.
    if format not in (ATOM_CSV, ATOM_AUTHORITY) and not held.get("verbatim"):
        columns = [replace(column, reads_markup=True) for column in columns]
    unread = dict.fromkeys(table.sheet for table in candidates if table.sheet not in tables)
    return Layout(format, list(tables.values()), columns, list(unread))


def _held(path: Path, mapping: ColumnMapping) -> dict[str, Any]:
    """A mapping passes to a file's next version, but this part holds for one file only."""
    if not (held := mapping.get("held")):
        return {}
    with path.open("rb") as file:
        return held if hashlib.file_digest(file, "sha256").hexdigest() == held["sha256"] else {}


def _header_of(
    candidates: list[Table], mapping: ColumnMapping, format: str, held: dict[str, Any]
) -> Table:
    chosen = mapping.get("columns", {})
    if format != BOX_LIST:
        known = [t for t in candidates if _format_of(t.header.cells) != BOX_LIST]
        if known := [t for t in known if format in ("", _format_of(t.header.cells))]:
            return header.most_familiar(known, candidates, ())
    if above := [table for table in candidates if table.header.line < held.get("line", 0)]:
        best = header.most_familiar(above, candidates, chosen)
    else:
        best = header.best_header(candidates, chosen)
    if (line := mapping.get("header")) is None:
        return best
    rows = [t for t in candidates if (t.sheet, _separator(t)) == (best.sheet, _separator(best))]
    if not line:
        return best if best.header.is_blank else header.without_header(rows, best.header.line)
    # In the next version of the file, the same header may stand on another line.
    fitting = [t for t in rows if not chosen or header.has_labels(t, chosen)]
    moved = next((t for t in fitting if chosen and sum(map(bool, t.header.cells)) > 1), best)
    return next((table for table in fitting if table.header.line == line), moved)


def _separator(table: Table) -> str:
    return table.dialect.separator if table.dialect else ""


def _with_quoting(table: Table, held: dict[str, Any]) -> Table:
    if not table.dialect:
        return table
    dialect = replace(table.dialect, width=len(table.header.cells))
    if dialect.separator == "\t" and not held.get("verbatim"):
        usually = is_from(CONTENTDM, table.header.cells)
        # Without quoting, the faults that it would have are none.
        with suppress(FormatError):
            usually = quotes_are_text(table.path, dialect, usually)
        dialect = replace(dialect, quotes=not usually)
    return replace(table, dialect=dialect)


def _sheets_like(best: Table, candidates: list[Table]) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    wanted = _keys(best)
    for table in candidates:
        if best.sheet and wanted and _keys(table) == wanted:
            tables.setdefault(table.sheet, table)
    tables[best.sheet] = best
    if len(tables) > MAX_SHEETS:
        raise FormatError(f"A list can have at most {MAX_SHEETS:,} sheets. Save it in parts.")
    return tables


def _columns(table: Table, format: str, chosen: dict[str, str]) -> list[Column]:
    rows: list[Row] = []
    # Reading reports a fault, once a person has been able to choose another header.
    with suppress(FormatError):
        rows += islice(table.rows(), SAMPLED_ROWS)
    width = max(_width(row) for row in (table.header, *rows))
    names = (table.header.cells + [""] * width)[: width if table.sheet else len(table.header.cells)]
    # Headings and notes stand alone in their rows, in any column.
    full = [row for row in rows if sum(map(bool, row.cells)) > 1] or rows
    sample: Sample = [
        [text for row in full for cell in row.cells[i : i + 1] if (text := cell.strip())]
        for i in range(len(names))
    ]
    values_of = partial(_values_of, table)
    by_format = {
        ATOM_CSV: atom_columns.atom_columns,
        ATOM_AUTHORITY: atom_columns.authority_columns,
        ASPACE_BULK: aspace_columns.import_columns,
        ASPACE_UPDATE: aspace_columns.update_columns,
        OMEKA: lambda names: dc_columns.omeka_columns(names, values_of, sample),
        DSPACE: lambda names: dc_columns.dspace_columns(names, values_of),
        BOX_LIST: lambda names: box_list_columns(names, chosen, values_of, sample),
    }
    return by_format[format](names)


def _width(row: Row) -> int:
    return max((number for number, cell in enumerate(row.cells, 1) if cell.strip()), default=0)


def _values_of(table: Table, index: int) -> Iterator[str]:
    """Lazy, as few headings need their column read."""
    for row in table.rows():
        yield from row.cells[index : index + 1]


def _is_read(column: Column, cell: str) -> bool:
    """Whether the cell makes its row a unit. A number in an unknown or a box column does not."""
    if column.role in (OTHER, "container"):
        return bool(cell) and is_prose(cell.strip())
    return bool(column.role and cell.strip())


def _holds_for_merged_rows(column: Column) -> bool:
    return not column.element and column.role not in ("id", "reference", *GROUP_ROLES)


def _keys(table: Table) -> list[str]:
    keys = [header_key(cell) for cell in table.header.cells]
    while keys and not keys[-1]:
        keys.pop()
    return keys


def _format_of(cells: list[str]) -> str:
    keys = {header_key(cell[:200]) for cell in cells}
    if any(key.startswith("archivesspacefieldcode") for key in keys):
        return ASPACE_BULK
    if "title" in keys and keys & {"legacyid", "qubitparentslug"}:
        return ATOM_CSV
    if keys >= {"id", "lockversion", "title"}:
        return ASPACE_UPDATE
    if "authorizedformofname" in keys and keys & {"typeofentity", "culture"}:
        return ATOM_AUTHORITY
    for format, pattern in (DSPACE, dc_columns.DSPACE_HEADER), (OMEKA, dc_columns.OMEKA_HEADER):
        if any(pattern.match(cell) and "title" in cell.lower() for cell in cells):
            return format
    return BOX_LIST
