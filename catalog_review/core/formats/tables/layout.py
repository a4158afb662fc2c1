"""Find a spreadsheet's header, sheets and format."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables import columns as known
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import Table, candidate_tables, header_key

ATOM_CSV = "atom-csv"
ASPACE_BULK = "aspace-bulk"
BOX_LIST = "box-list"

# A person's corrections to a box list: {"columns": {label: role}, "encoding": codec}.
ColumnMapping = dict[str, Any]

# A unit's position is its line, counted on from this step in each further sheet.
SHEET_STEP = 2_000_000


@dataclass(frozen=True, slots=True)
class Layout:
    format: str
    # A workbook may repeat the table on several sheets, such as one for each box.
    tables: list[Table]
    columns: list[Column]
    unread_sheets: list[str]

    def rows(self) -> Iterator[tuple[int, Row]]:
        """The position and cells of each row that holds anything that is read."""
        used = [column.index for column in self.columns if column.role]
        # Text stays in the one cell that a revision can be written back to.
        shared = [column.index for column in self.columns if _holds_for_merged_rows(column)]
        for number, table in enumerate(self.tables):
            merged = table.merged_below(shared)
            for row in table.rows():
                if self.format == ASPACE_BULK and header_key(row.cells[0]) == "fieldname":
                    continue
                is_used = any(row.cells[index].strip() for index in used)
                merged.fill(row)
                if is_used:
                    yield number * SHEET_STEP + row.line, row

    def with_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]


def find_layout(path: Path, mapping: ColumnMapping | None = None, format: str = "") -> Layout:
    """Without a format, the header decides it."""
    chosen = (mapping or {}).get("columns", {})
    other_names = {*map(header_key, chosen), *known.CONTAINERS, "location"}

    candidates = list(candidate_tables(path, (mapping or {}).get("encoding", "")))
    if not candidates:
        raise FormatError("The file is empty.")
    shapes = Counter(map(_shape, candidates))

    def rank(table: Table) -> tuple[bool, int, float, int, int]:
        cells = table.header.cells
        roles = {known.usual_role(cell) for cell in cells} - {""}
        familiar = len(roles) + sum(header_key(cell) in other_names for cell in cells)
        # One familiar word proves little, as it may be a cell of data.
        if familiar < 2 and not roles & {"title", "scope"}:
            familiar = 0
        # Failing that, a table is where many rows have one width. Any text is one column wide.
        regularity = shapes[_shape(table)] / (2 if len(cells) == 1 else 1)
        filled = sum(bool(cell.strip()) for cell in cells)
        return _format_of(cells) != BOX_LIST, familiar, regularity, filled, -table.header.line

    best = max(candidates, key=rank)
    tables: dict[str, Table] = {}
    for table in candidates:
        if best.sheet and _keys(table) == _keys(best):
            tables.setdefault(table.sheet, table)
    tables[best.sheet] = best
    header = [*best.header.cells]
    if best.sheet:
        header = header[: len(_keys(best))]
    format = format or _format_of(header)
    if format == ATOM_CSV:
        columns = known.atom_columns(header)
    elif format == ASPACE_BULK:
        columns = known.aspace_columns(header)
    else:
        columns = known.box_list_columns(header, chosen, partial(_values_of, best))
    unread = dict.fromkeys(table.sheet for table in candidates if table.sheet not in tables)
    return Layout(format, list(tables.values()), columns, list(unread))


def _values_of(table: Table, index: int) -> Iterator[str]:
    """Lazy, as few headings need their column read."""
    for row in table.rows():
        yield row.cells[index]


def _holds_for_merged_rows(column: Column) -> bool:
    return not column.element and column.role not in ("id", "reference")


def _shape(table: Table) -> tuple[str, int]:
    return table.dialect.separator if table.dialect else table.sheet, len(table.header.cells)


def _keys(table: Table) -> list[str]:
    keys = [header_key(cell) for cell in table.header.cells]
    while keys and not keys[-1]:
        keys.pop()
    return keys


def _format_of(header: list[str]) -> str:
    keys = {header_key(cell[:200]) for cell in header}
    if any(key.startswith("archivesspacefieldcode") for key in keys):
        return ASPACE_BULK
    return ATOM_CSV if "title" in keys and keys & {"legacyid", "qubitparentslug"} else BOX_LIST
