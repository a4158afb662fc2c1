"""ODS and XLS workbooks, read by calamine and xlrd. A revised one is written as XLSX."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import xlrd
from lxml import etree
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.worksheet.cell_range import CellRange
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.display import displayed
from catalog_review.core.formats.tables.workbook import Changes, Survey, damage_reported, has_part
from catalog_review.core.formats.xlsx_sheets import sheet_title, text_cell
from catalog_review.core.formats.zips import check_expansion

# calamine holds every cell up to the last filled one in memory, however few have a value.
MAX_CELLS = 10_000_000
_LAST_DAY = 2_950_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_BOLD_STYLES = etree.XPath(
    "/*/*[local-name() = 'automatic-styles']/*[*/@*[local-name() = 'font-weight'] = 'bold']"
    "/@*[local-name() = 'name']"
)
_NO_WORKBOOK = (
    "The file is not an XLSX, XLS or ODS workbook, or it is damaged or has a password. "
    "Save it as XLSX or CSV."
)
_TOO_LARGE = f"An ODS or XLS workbook can span {MAX_CELLS:,} cells. Save this one as XLSX or CSV."


class OtherBook:
    def __init__(self, path: Path) -> None:
        self._surveys: dict[str, Survey] = defaultdict(Survey)
        self._values: dict[str, list[list[Any]]] = {}
        # Numbers and dates as they are displayed, by sheet, line and column.
        self._displayed: dict[tuple[str, int, int], str] = {}
        self._bold: set[tuple[str, int]] = set()
        self.hidden: set[str] = set()
        content = path.read_bytes()
        with damage_reported():
            if not content.startswith(b"PK"):
                self._read_xls(content)
            elif has_part(path, "content.xml"):
                self._survey_ods(path)
                self._read_ods(content)
            else:
                raise FormatError(_NO_WORKBOOK)
        self.names = list(self._values)

    def rows(self, name: str) -> Iterator[Row]:
        for line, values in enumerate(self._values[name], 1):
            cells = [
                self._displayed.get((name, line, i)) or displayed(v) for i, v in enumerate(values)
            ]
            yield Row(line, cells, is_bold=(name, line) in self._bold)

    def survey(self, name: str) -> Survey:
        return self._surveys[name]

    def write(self, changes: dict[str, Changes], out: IO[bytes]) -> None:
        """Every sheet's values and merged cells, without formatting, formulas or comments."""
        book = Workbook(write_only=True)
        for name in self.names:
            page = book.create_sheet(sheet_title(name))
            page.sheet_state = "hidden" if name in self.hidden else "visible"
            changed = changes.get(name, {})
            for row, values in zip(self.rows(name), self._values[name], strict=True):
                texts = dict(enumerate(row.cells)) | changed.get(row.line, {})
                kept = dict(enumerate(values))
                cells = range(max(texts, default=-1) + 1)
                written = [_cell(page, kept.get(i), texts.get(i, "")) for i in cells]
                # Bold type makes a row a heading.
                for cell in filter(None, written if row.is_bold else ()):
                    cell.font = Font(bold=True)
                page.append(written)
            for merged in self._surveys[name].merged:
                lines = range(merged.min_row, min(merged.max_row, len(self._values[name])) + 1)
                # Of merged cells only the first is shown.
                if not any(
                    merged.min_col <= index + 1 <= merged.max_col
                    and (line, index + 1) != (merged.min_row, merged.min_col)
                    for line in lines
                    for index in changed.get(line, ())
                ):
                    page.merged_cells.add(merged)
        book.save(out)

    def _read_xls(self, content: bytes) -> None:
        try:
            book = xlrd.open_workbook(
                file_contents=content,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                # Some programs write a harmless fault into every file.
                ignore_workbook_corruption=True,
            )
        except xlrd.XLRDError as error:
            raise FormatError(_NO_WORKBOOK) from error
        size = 0
        for sheet in book:
            if (size := size + sum(map(sheet.row_len, range(sheet.nrows)))) > MAX_CELLS:
                raise FormatError(_TOO_LARGE)
            self.hidden |= {sheet.name} if sheet.visibility else set()
            self._values[sheet.name] = [
                self._xls_row(book, sheet.name, line, cells)
                for line, cells in enumerate(sheet.get_rows(), 1)
            ]
            self._surveys[sheet.name].merged = [
                CellRange(None, left + 1, top + 1, right, bottom)
                for top, bottom, left, right in sheet.merged_cells
            ]
            book.unload_sheet(sheet.name)

    def _xls_row(self, book: xlrd.Book, name: str, line: int, cells: list[Any]) -> list[Any]:
        values = [_xls_value(cell, book.datemode) for cell in cells]
        filled = [index for index, value in enumerate(values) if value != ""]
        # Some programs name a style that they do not define.
        with suppress(LookupError):
            for index in filled:
                style = book.xf_list[cells[index].xf_index]
                if index == filled[0] and book.font_list[style.font_index].weight >= 700:
                    self._bold.add((name, line))
                if not isinstance(values[index], str):
                    pattern = (
                        BUILTIN_FORMATS.get(style.format_key)
                        or book.format_map[style.format_key].format_str
                    )
                    self._displayed[name, line, index] = displayed(values[index], pattern)
        return values[: filled[-1] + 1] if filled else []

    def _read_ods(self, content: bytes) -> None:
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except CalamineError as error:
            raise FormatError(_NO_WORKBOOK) from error
        for sheet in book.sheets_metadata:
            self.hidden |= set() if sheet.visible == SheetVisibleEnum.Visible else {sheet.name}
            cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            self._values[sheet.name] = cells.to_python(skip_empty_area=False)

    def _survey_ods(self, path: Path) -> None:
        """calamine gives no merged cells of an ODS file, and expands its repeats without limit."""
        with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
            check_expansion(archive.infolist())
            lines: dict[str, int] = defaultdict(lambda: 1)
            spans: dict[str, tuple[int, int]] = {}
            others, bold = 0, None
            for _, row in etree.iterparse(
                content, tag=f"{_TABLE}table-row", resolve_entities=False
            ):
                name = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name", "")
                if bold is None:
                    bold = set(_BOLD_STYLES(row))
                first = next((cell for cell in row if len(cell)), None)
                if first is not None and first.get(f"{_TABLE}style-name") in bold:
                    self._bold.add((name, lines[name]))
                if name not in spans:
                    others += sum(height * width for height, width in spans.values())
                    spans = {name: (0, 0)}
                line = lines[name]
                lines[name] += _count(row, "number-rows-repeated")
                if width := self._survey_row(row, name, line):
                    spans[name] = lines[name], max(width, spans[name][1])
                others += sum(int(s.get(f"{_SPACES}c", 1)) for s in row.iter(f"{_SPACES}s")) // 32
                if others + spans[name][0] * spans[name][1] > MAX_CELLS:
                    raise FormatError(_TOO_LARGE)
                row.clear()

    def _survey_row(self, row: etree._Element, name: str, line: int) -> int:
        """Returns the number of its last filled column."""
        index = width = 0
        for cell in row:
            down, across = (_count(cell, f"number-{way}-spanned") for way in ("rows", "columns"))
            if down * across > 1:
                merged = CellRange(None, index + 1, line, index + across, line + down - 1)
                self._surveys[name].merged.append(merged)
            kind = cell.get(_VALUE_TYPE)
            shown = cell.findtext("{*}p", "")
            # Neither "1,901" nor "04/03/01" would give the year.
            if (kind == "float" and "," not in shown) or (
                kind == "date" and re.search(r"\d{4}", shown)
            ):
                self._displayed[name, line, index] = shown
            index += _count(cell, "number-columns-repeated")
            width = index if kind or len(cell) else width
        return width


def _xls_value(cell: Any, datemode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value < _LAST_DAY:
        return xlrd.xldate_as_datetime(cell.value, datemode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def _count(element: etree._Element, attribute: str) -> int:
    return max(1, int(element.get(_TABLE + attribute, 1)))


def _cell(page: Any, value: object, text: str) -> Any:
    """A number or date stays one, if it would be displayed as before."""
    if not text:
        return None
    if isinstance(value, str) or displayed(value) != text:
        return text_cell(page, text)
    return WriteOnlyCell(page, value)
