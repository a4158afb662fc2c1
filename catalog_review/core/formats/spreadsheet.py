"""Compose CSV and XLSX files, row by row. Text is never read as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from catalog_review.core.formats.records import FormatError

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
XLSX_MAX_ROWS = 1_048_576
XLSX_MAX_CHARACTERS = 32_767
_CUT_MARK = " [cut short: the CSV file has the whole text]"
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    header: Sequence[str]
    # Cells are text, numbers, dates or None.
    rows: Iterable[Sequence[Any]]


def kind_of(path: Path) -> str:
    """Either "csv" or "xlsx", by the file's extension."""
    kind = path.suffix.lower().lstrip(".")
    if kind not in CONTENT_TYPES:
        raise FormatError(f"{path.name} must end in .csv or .xlsx.")
    return kind


def write(out: IO[bytes], kind: str, sheets: Sequence[Sheet]) -> None:
    """Write all sheets as "xlsx", or the first as "csv"."""
    if kind == "xlsx":
        _write_xlsx(out, sheets)
    else:
        out.writelines(csv_chunks(sheets[0]))


def csv_chunks(sheet: Sheet) -> Iterator[bytes]:
    """The sheet as CSV, in pieces. Excel needs the byte order mark to see UTF-8."""
    yield "\ufeff".encode()
    rows = chain([sheet.header], sheet.rows)
    while batch := list(islice(rows, 500)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows([_csv_cell(value) for value in row] for row in batch)
        yield buffer.getvalue().encode(errors="replace")


def guard_for_catalogue(text: str) -> str:
    """Keep text from being a formula by a space, which catalogues trim, not by an apostrophe."""
    return " " + text if text.startswith(("=", "+", "-", "@")) else text


def xml_safe(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S")
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def _write_xlsx(out: IO[bytes], sheets: Sequence[Sheet]) -> None:
    workbook = Workbook(write_only=True)
    for sheet in sheets:
        rows = iter(sheet.rows)
        first = list(islice(rows, 100))
        page = _start_page(workbook, sheet, first)
        for count, row in enumerate(chain(first, rows)):
            if count and count % (XLSX_MAX_ROWS - 1) == 0:
                page = _start_page(workbook, sheet, first)
            page.append([_xlsx_cell(page, value) for value in row])
    workbook.save(out)


def sheet_title(name: str) -> str:
    return re.sub(r"[\\/*?:\[\]]", " ", xml_safe(name))[:31].strip("'")


def _start_page(workbook: Workbook, sheet: Sheet, first: list[Sequence[Any]]) -> Any:
    # The pages of a long sheet get a number after its name.
    page = workbook.create_sheet(sheet_title(sheet.name[:29]))
    page.freeze_panes = "A2"
    for index, name in enumerate(sheet.header):
        widths = [len(str(row[index] or "")) for row in first if index < len(row)]
        width = min(60, max(10, len(name), *widths) + 2)
        page.column_dimensions[get_column_letter(index + 1)].width = width
    header = [text_cell(page, name) for name in sheet.header]
    for cell in header:
        cell.font = Font(bold=True)
    page.append(header)
    return page


def _xlsx_cell(page: Any, value: Any) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)
    if value is None or isinstance(value, int | float | date):
        return value
    return text_cell(page, str(value))


def text_cell(page: Any, text: str) -> Any:
    if len(text) > XLSX_MAX_CHARACTERS:
        text = text[: XLSX_MAX_CHARACTERS - len(_CUT_MARK)] + _CUT_MARK
    cell = WriteOnlyCell(page, xml_safe(text))
    cell.data_type = "s"
    if _FORMULA.match(text):
        # Without this, Excel makes a formula of the cell when someone edits it.
        cell.quotePrefix = True
    return cell
