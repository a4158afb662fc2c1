"""Account for each row and cell of a spreadsheet that is in no unit, and for each guess."""

from collections import Counter

from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.records import ReadLog
from catalog_review.core.formats.tables.cells import text_of
from catalog_review.core.formats.tables.columns import FACTS
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grouping import Entry
from catalog_review.core.formats.tables.header import title_among
from catalog_review.core.formats.tables.layout import ASPACE_UPDATE, BOX_LIST, SHEET_STEP, Layout

_HEADER_WORDS = {
    spelled
    for word in ("Ref", "Reference", "Title", "Description", "Date", "Dates", "Box", "Folder")
    for spelled in (word, word.upper())
}


class Account:
    def __init__(self, layout: Layout, read_log: ReadLog) -> None:
        self.layout, self.read_log = layout, read_log
        self.passed_over: list[int] = []
        self.open_quotes: list[int] = []
        self.further_headers: list[int] = []
        self.references = layout.with_role("reference")
        # The cells that are in no unit, by column, and the columns that have others too.
        self.unread: Counter[tuple[int, str]] = Counter()
        self.partly_read: set[int] = set()
        flags = {index for c in layout.columns for index in (c.publish_index, c.role_index)}
        self.unknown = [c for c in layout.columns if c.role in ("", OTHER) and c.index not in flags]

    def pass_over(self, position: int, row: Row) -> None:
        self.passed_over.append(position)
        self._note_cells(row)

    def note(self, entry: Entry) -> None:
        if entry.has_row:
            for row in entry.rows:
                self._note_cells(row, entry.title.index if entry.title else None)
                self.open_quotes += [row.line] * row.has_open_quote
                if len(_HEADER_WORDS.intersection(row.cells)) > 1:
                    self.further_headers.append(entry.position)
                if self.references[1:]:
                    self._note_further_codes(row)

    def _note_further_codes(self, row: Row) -> None:
        """A unit has one reference code."""
        codes = [(c, code) for c in self.references if (code := row.cells[c.index].strip())]
        for column, code in codes:
            if code != codes[0][1]:
                self.unread[column.index, column.heading or column.name] += 1

    def _note_cells(self, row: Row, title: int | None = None) -> None:
        for column in self.unknown + self.layout.beyond(row):
            if not (cell := row.cells[column.index]):
                continue
            values = cell.split(column.separator) if column.separator else [cell]
            for value in filter(None, map(str.strip, values)):
                if column.index == title or (column.role and is_prose(text_of(value, column))):
                    self.partly_read.add(column.index)
                elif value != "NULL":
                    self.unread[column.index, column.heading or column.name] += 1

    def close(self, units: int, lines_with_day_counts: list[int], limit: int | None) -> None:
        layout, messages = self.layout, self.read_log.messages
        for (index, name), count in sorted(self.unread.items()):
            part = "the codes and numbers in " if index in self.partly_read else ""
            self.read_log.left_out[part + name] += count
        self._note_rows_above(limit)
        if not units and not self.passed_over:
            messages.append("The file is an empty template: it has a header and no rows.")
        if layout.tables[0].header.is_blank:
            messages.append("The list has no header, so its first row is read as a unit.")
        if guessed := [column for column in layout.columns if column.is_guessed]:
            roles = ELEMENTS | FACTS
            guesses = ", ".join(f"“{c.heading or c.name}” as {roles[c.role]}" for c in guessed)
            messages.append(f"Columns with unfamiliar names were judged by their cells: {guesses}.")
        if self.passed_over:
            messages.append(
                f"Rows that are no unit, as they hold no description: {len(self.passed_over):,}, "
                f"the first on {self._place(self.passed_over[0])}."
            )
        if self.further_headers:
            messages.append(
                f"The row on {self._place(self.further_headers[0])} looks like the header of "
                "another table, but all rows were read by the first header. Give each table its "
                "own sheet."
            )
        if lines := self.open_quotes:
            messages.append(
                "Rows in which a quotation mark opens a cell and was read as text: "
                f"{len(lines):,}, the first on line {min(lines)}."
            )
        if assumption := layout.tables[0].assumption(limit):
            messages.append(assumption)
        if lines := lines_with_day_counts:
            messages.append(
                f"Rows whose date is a five-digit number, which gives no year: {len(lines):,}, "
                f"the first on line {min(lines)}. In Excel, format that column as dates, then "
                "import again."
            )
        self._note_formulas(limit)
        for name in layout.unread_sheets:
            self.read_log.left_out[f"the sheet “{name}”"] += 1

    def _place(self, position: int) -> str:
        if len(self.layout.tables) == 1:
            return f"line {position}"
        number, line = divmod(position, SHEET_STEP)
        return f"line {line} of “{self.layout.tables[number].sheet}”"

    def _note_rows_above(self, limit: int | None) -> None:
        above = self.layout.tables[0].above()
        words = " ".join(cell for row in above for cell in row.cells)
        self.read_log.caption = " ".join(words.split())[:500]
        if self.layout.format == ASPACE_UPDATE:
            # Its first row has a label for each path.
            above = above[:-1]
        elif self.layout.format == BOX_LIST:
            self.read_log.title, row = title_among(above)
            above = [other for other in above if other is not row or _is_wide(other)]
        count = len(above) + sum(len(table.above()) for table in self.layout.tables[1:limit])
        if count:
            rows = f"{count:,} rows" if count > 1 else "1 row"
            self.read_log.left_out[f"{rows} above the header"] += count

    def _note_formulas(self, limit: int | None) -> None:
        cells = [
            f"{cell} of “{table.sheet}”"
            for table in self.layout.tables[:limit]
            for cell in (table.book.survey(table.sheet).uncomputed if table.book else ())
        ]
        if cells:
            self.read_log.messages.append(
                f"Formulas with no saved value were read as empty: {len(cells):,}, the first in "
                f"{cells[0]}. Save the workbook in Excel or LibreOffice, then import it again."
            )


def _is_wide(row: Row) -> bool:
    """Whether it has more than a title and its label."""
    return sum(bool(cell.strip()) for cell in row.cells) > 2
