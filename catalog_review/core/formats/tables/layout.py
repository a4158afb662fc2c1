"""Find a spreadsheet's header, sheets, format and columns."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables import aspace_columns, atom_columns, dc_columns, header
from catalog_review.core.formats.tables.columns import CODED_ROLES, GROUP_ROLES, Column
from catalog_review.core.formats.tables.delimited import Row, quotes_are_text
from catalog_review.core.formats.tables.grid import Table, candidate_tables, header_key
from catalog_review.core.formats.tables.guessing import SAMPLED_ROWS, FirstValues, sample_of
from catalog_review.core.formats.tables.sheets import Sheet, is_list, joined
from catalog_review.core.formats.tables.usual_columns import (
    CONTENTDM,
    box_list_columns,
    is_from,
    usual_role,
)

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
_TOTAL = re.compile(r"(grand |sub-?)?totals?( [a-z. ]{1,30}(?=:))?(:? *(\d[\d,.]* ?\w*)?)", re.I)
_PAGE = re.compile(r"page \d+( of \d+)?", re.I)
CONTINUED = re.compile(r"[ ,(\[–-]{1,4}cont(inued|['’]?d)?\.?[)\]]?$", re.I)


@dataclass(frozen=True)
class Layout:
    format: str
    # A workbook may repeat the table on several sheets, such as one for each box.
    sheets: list[Sheet]
    columns: list[Column]
    unread_sheets: list[str]

    @cached_property
    def tables(self) -> list[Table]:
        return [sheet.table for sheet in self.sheets]

    def rows(
        self, passed_over: Callable[[int, Row], None] = lambda position, row: None
    ) -> Iterator[tuple[int, Row]]:
        """The position and cells of each row that holds anything that is read."""
        # Text stays in the one cell that a revision can be written back to.
        shared = [column.index for column in self.columns if _holds_for_merged_rows(column)]
        for number, sheet in enumerate(self.sheets):
            merged = sheet.merged_below(shared)
            captions = cache(partial(_captions, sheet.table))
            for row in sheet.rows():
                if self.format == ASPACE_BULK and header_key(row.cells[0]) == "fieldname":
                    continue
                row.cells += [""] * (len(self.columns) - len(row.cells))
                is_used = any(_is_read(c, row.cells[c.index]) for c in self.columns_of(row))
                merged.fill(row)
                if is_used and not self._is_furniture(row, captions):
                    yield number * SHEET_STEP + row.line, row
                else:
                    passed_over(number * SHEET_STEP + row.line, row)

    def _is_furniture(self, row: Row, captions: Callable[[], set[str]]) -> bool:
        """A sum, a page number or the list's title again, which would pass for a heading."""
        first = next(filter(None, row.cells), "").strip()[:200]
        is_alone = row.cells.count("") + 1 == len(row.cells) > 1
        if not (is_alone or _TOTAL.fullmatch(first) or _PAGE.fullmatch(first)):
            return False
        column, *others = (c for c in self.columns_of(row) if row.cells[c.index])
        if any(is_prose(row.cells[other.index]) for other in others):
            return False
        if column.element not in ("", OTHER):
            is_placed = any(c.role in ("dates", "start", "reference", "container") for c in others)
            return bool(_TOTAL.fullmatch(first)) and self.format == BOX_LIST and not is_placed
        is_margin = is_alone and column.role not in ("collection", *GROUP_ROLES)
        is_caption = is_margin and header_key(CONTINUED.sub("", first)) in captions()
        return bool(is_caption or _TOTAL.fullmatch(first) or _PAGE.fullmatch(first))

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
        coded = CODED_ROLES if self.format in (BOX_LIST, OMEKA) else ()
        columns = [column for column in self.columns if column.element or column.role in coded]
        return sorted(columns, key=lambda c: c.role == "title" and "alternative" in c.label.lower())

    @cached_property
    def group_notes(self) -> dict[int, Column]:
        """Columns such as "Series note", by the index of the column that names the series."""
        notes = {header_key(c.label).removesuffix("s"): c for c in self.with_role(OTHER)}
        return {
            group.index: replace(
                notes[key], role="note", internal=group.internal, marking=group.marking
            )
            for group in self.columns
            if group.role in GROUP_ROLES and (key := header_key(f"{group.label} note")) in notes
        }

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
    lists: list[Table] = []
    if known := _systems_headers(candidates, format):
        best = header.most_familiar(known, candidates, ())
    else:
        candidates = candidates if held else header.with_two_row_headers(candidates)
        best, lists = _header_of(candidates, mapping, held)
    format = format or _format_of(best.header.cells)
    # A shifted row could lose the answer that hides it.
    is_typed = format == BOX_LIST and "internal" not in map(usual_role, best.header.cells)
    best = replace(_with_quoting(best, held), takes_stray_notes=is_typed)
    tables = _sheets_of(best, lists if format == BOX_LIST else [], candidates)
    if format == BOX_LIST and not held:
        ways = header.by_way(candidates)
        tables = {name: header.with_first_heading(t, ways) for name, t in tables.items()}
    if all(_keys(table) == _keys(best) for table in tables.values()):
        sheets = list(map(Sheet, tables.values()))
        columns = _columns([Sheet(best)], best.header.cells, format, mapping.get("columns", {}))
    else:
        sheets, names = joined(list(tables.values()))
        columns = _columns(sheets, names, format, mapping.get("columns", {}))
    # AtoM's cells are Markdown, in which a tag is text.
    if format not in (ATOM_CSV, ATOM_AUTHORITY) and not held.get("verbatim"):
        columns = [replace(column, reads_markup=True) for column in columns]
    unread = dict.fromkeys(table.sheet for table in candidates if table.sheet not in tables)
    return Layout(format, sheets, columns, list(unread))


def _held(path: Path, mapping: ColumnMapping) -> dict[str, Any]:
    """A mapping passes to a file's next version, but this part holds for one file only."""
    if not (held := mapping.get("held")):
        return {}
    with path.open("rb") as file:
        return held if hashlib.file_digest(file, "sha256").hexdigest() == held["sha256"] else {}


def _systems_headers(candidates: list[Table], format: str) -> list[Table]:
    if format == BOX_LIST:
        return []
    formats = ((table, _format_of(table.header.cells)) for table in candidates)
    return [table for table, its in formats if its != BOX_LIST and format in ("", its)]


def _header_of(
    candidates: list[Table], mapping: ColumnMapping, held: dict[str, Any]
) -> tuple[Table, list[Table]]:
    """That of a typed list, and those of its sheets that have other columns."""
    chosen = mapping.get("columns", {})
    above = [table for table in candidates if table.header.line < held.get("line", 0)]
    headers = above or header.headers_among(candidates, chosen)
    best, lists = header.most_familiar(headers, candidates, chosen), []
    if best.sheet and not held and not best.header.is_blank:
        lists = [t for t in headers if _keys(t) == _keys(best) or is_list(t)]
        # The first, whose header the preview offers to change.
        best = lists[0]
    return _chosen_header(best, candidates, mapping), lists


def _chosen_header(best: Table, candidates: list[Table], mapping: ColumnMapping) -> Table:
    chosen = mapping.get("columns", {})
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


def _sheets_of(best: Table, lists: list[Table], candidates: list[Table]) -> dict[str, Table]:
    """By their names, in the workbook's order."""
    found = {table.sheet: table for table in lists if not best.header.is_blank}
    wanted = _keys(best) if best.sheet else []
    found |= {t.sheet: t for t in reversed(candidates) if wanted and _keys(t) == wanted}
    found[best.sheet] = best
    if len(found) > MAX_SHEETS:
        raise FormatError(f"A list can have at most {MAX_SHEETS:,} sheets. Save it in parts.")
    return {table.sheet: found[table.sheet] for table in candidates if table.sheet in found}


def _columns(
    sheets: list[Sheet], own: list[str], format: str, chosen: dict[str, str]
) -> list[Column]:
    rows: list[Row] = []
    # Reading reports a fault, once a person has been able to choose another header.
    with suppress(FormatError):
        for sheet in sheets:
            rows += islice(sheet.rows(), max(10, SAMPLED_ROWS // len(sheets)))
    names, sample = sample_of(own, rows)
    if sheets[0].places:
        names = own
    elif sheets[0].table.dialect:
        # A text file's empty last columns are in its rows too.
        names += own[len(names) :]
    values_of = FirstValues(row for sheet in sheets for row in sheet.rows()).of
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


def _captions(table: Table) -> set[str]:
    return {header_key("".join(row.cells)[:200]) for row in table.above()} - {""}


def _is_read(column: Column, cell: str) -> bool:
    """Whether the cell makes its row a unit. A number in an unknown or a box column does not."""
    if column.role in (OTHER, "container"):
        return bool(cell) and is_prose(cell.strip())
    return bool(column.role and cell.strip().strip("-–—"))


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
