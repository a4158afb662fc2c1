"""Find the term list in a spreadsheet or a text file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables.delimited import NO_SEPARATOR, Dialect, Row
from catalog_review.core.formats.tables.grid import Table, candidate_tables, header_key
from catalog_review.flagging.terms.editing import MOST_TERMS
from catalog_review.flagging.terms.files.columns import Use, skos_label, use_of
from catalog_review.flagging.terms.files.guessing import guessed
from catalog_review.flagging.terms.files.layout import Entry, Layout

MOST_COLUMNS = 200
MOST_CELLS = 3_000_000
PADDING = " ,;|\t\r\n\u00a0"
# As in "crone: belittles older women" and "bondsman -> enslaved person".
_GLOSS = re.compile(r":\s|\s[-–—=]\s|\s*(?:->|=>|→)\s*")


def read_table(path: Path) -> Layout:
    candidates = list(candidate_tables(path))
    if not candidates:
        raise FormatError("The file has no terms. Put each term on a line of its own.")
    if table := _table_with_headings(candidates) or _table_of_columns(candidates):
        # A workbook may have a sheet for each letter or theme.
        tables = [table] if table.dialect else _sheets_like(table, candidates)
        header = Entry(f"Line {table.header.line}", table.header.cells)
        rows = _rectangular(chain([header], _rows(tables)))
    else:
        tables = candidates[:1]
        rows = _at_glosses(_rectangular(_lines(tables[0])))
    unread = {other.sheet for other in candidates} - {one.sheet for one in tables}
    remarks = [candidates[0].assumption()]
    if unread:
        names = ", ".join(f"“{name}”" for name in sorted(unread)[:10])
        remarks.append(f"These sheets have other headings and were not read: {names}.")
    return guessed(rows, list(filter(None, remarks)))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell.strip(PADDING)]


def _table_with_headings(candidates: list[Table]) -> Table | None:
    """Below the first row, "word" alone is a term like any other, and no heading."""
    top = min(table.header.line for table in candidates)

    def known(table: Table) -> set[str]:
        return {skos_label(cell) or use_of(cell) for cell in table.header.cells} - {Use.NOTHING}

    def is_header(table: Table) -> bool:
        plainly = "term" in (header_key(cell).removesuffix("s") for cell in table.header.cells)
        names_terms = not known(table).isdisjoint({Use.TERM, "pref"})
        return names_terms and (plainly or table.header.line == top or len(known(table)) > 1)

    def rank(table: Table) -> tuple[int, int]:
        return len(known(table)), -table.header.line

    return max(filter(is_header, candidates), key=rank, default=None)


def _table_of_columns(candidates: list[Table]) -> Table | None:
    """A few commas in a plain list do not make it a table: most first rows must be split."""
    ways = defaultdict(list)
    for table in candidates:
        if len(_filled(table.header)) > 1:
            ways[table.sheet, table.dialect and table.dialect.separator].append(table)
    for (sheet, _), split in sorted(ways.items(), key=lambda way: -len(way[1])):
        header = max(split, key=lambda table: len(_filled(table.header)))
        below = [t for t in candidates if t.sheet == sheet and t.header.line >= header.header.line]
        lines = {table.header.line for table in below}
        separator = header.dialect and header.dialect.separator
        cut = {t.header.line for t in below if (t.dialect and t.dialect.separator) == separator}
        if 2 * len(cut) > len(lines):
            return header
    return None


def _sheets_like(table: Table, candidates: list[Table]) -> list[Table]:
    alike = [other for other in candidates if other.header.cells == table.header.cells]
    return [one for at, one in enumerate(alike) if not at or one.sheet != alike[at - 1].sheet]


def _rows(tables: list[Table]) -> Iterator[Entry]:
    for table in tables:
        where = f"Sheet “{table.sheet}”, line" if len(tables) > 1 else "Line"
        for row in table.rows():
            yield Entry(f"{where} {row.line}", row.cells)


def _lines(table: Table) -> Iterator[Entry]:
    table = replace(table, header=Row(0, [""]))
    if table.dialect:
        table = replace(table, dialect=Dialect(table.dialect.encoding, NO_SEPARATOR))
    for row in table.rows():
        for cell in _filled(row):
            if not cell.lstrip().startswith("#"):
                yield Entry(f"Line {row.line}", [cell.strip(PADDING)])


def _at_glosses(rows: list[Entry]) -> list[Entry]:
    split = [Entry(row.place, _GLOSS.split(row.cells[0], maxsplit=1)) for row in rows]
    is_glossary = 2 * sum(len(row.cells) > 1 for row in split) > len(rows)
    return _rectangular(iter(split)) if is_glossary else rows


def _rectangular(entries: Iterator[Entry]) -> list[Entry]:
    """The rows, as wide as the last column that holds anything."""
    rows, width = [], 0
    # A list may give a term a row for each of its sources.
    for place, cells in islice(entries, 2 * MOST_TERMS + 2):
        used = max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)
        rows.append(Entry(place, cells[:used]))
        width = max(width, used)
        if width > MOST_COLUMNS or width * len(rows) > MOST_CELLS:
            raise FormatError(
                f"A term list can have at most {MOST_COLUMNS} columns and {MOST_CELLS:,} cells."
            )
    if len(rows) > 2 * MOST_TERMS + 1:
        raise FormatError(f"A list can hold at most {MOST_TERMS:,} terms.")
    if not width:
        raise FormatError("The file has no terms. Put each term on a line of its own.")
    return [Entry(place, cells + [""] * (width - len(cells))) for place, cells in rows]
