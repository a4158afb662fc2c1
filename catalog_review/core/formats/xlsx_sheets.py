"""Compose an XLSX workbook, row by row."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import chain, islice
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from catalog_review.core.formats.text import FORMULA, xml_safe

XLSX_MAX_ROWS = 1_048_576
XLSX_MAX_CHARACTERS = 32_767
_CUT_MARK = " [cut short: the CSV file has the whole text]"


def write_xlsx(
    out: IO[bytes], sheets: list[tuple[str, Sequence[str], Iterable[Sequence[Any]]]]
) -> None:
    """Each sheet is its name, its header and its rows."""
    workbook = Workbook(write_only=True)
    for name, header, all_rows in sheets:
        rows = iter(all_rows)
        first = list(islice(rows, 100))
        page = _start_page(workbook, name, header, first)
        for count, row in enumerate(chain(first, rows)):
            if count and count % (XLSX_MAX_ROWS - 1) == 0:
                page = _start_page(workbook, name, header, first)
            page.append([_xlsx_cell(page, value) for value in row])
    workbook.save(out)


def sheet_title(name: str) -> str:
    return re.sub(r"[\\/*?:\[\]]", " ", xml_safe(name))[:31].strip("'")


def _start_page(
    workbook: Workbook, title: str, header: Sequence[str], first: list[Sequence[Any]]
) -> Any:
    # The pages of a long sheet get a number after its name.
    page = workbook.create_sheet(sheet_title(title[:29]))
    page.freeze_panes = "A2"
    for index, name in enumerate(header):
        widths = [len(str(row[index] or "")) for row in first if index < len(row)]
        width = min(60, max(10, len(name), *widths) + 2)
        page.column_dimensions[get_column_letter(index + 1)].width = width
    cells = [text_cell(page, name) for name in header]
    for cell in cells:
        cell.font = Font(bold=True)
    page.append(cells)
    return page


def _xlsx_cell(page: Any, value: Any) -> Any:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)
    if value is None or isinstance(value, int | float | date):
        return value
    text = xml_safe(str(value))
    # Most text cannot be taken for a formula or an error, and is written twice as fast as it is.
    is_plain = text[:1].isalnum() and len(text) <= XLSX_MAX_CHARACTERS
    return (text or None) if is_plain or not text else text_cell(page, text)


def text_cell(page: Any, text: str) -> Any:
    if len(text) > XLSX_MAX_CHARACTERS:
        text = text[: XLSX_MAX_CHARACTERS - len(_CUT_MARK)] + _CUT_MARK
    cell = WriteOnlyCell(page, xml_safe(text))
    cell.data_type = "s"
    if FORMULA.match(text):
        # Without this, Excel makes a formula of the cell when someone edits it.
        cell.quotePrefix = True
    return cell
