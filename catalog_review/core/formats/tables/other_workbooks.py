"""ODS and XLS workbooks. calamine reads them, and a revised one is written as XLSX."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.worksheet.cell_range import CellRange
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.spreadsheet import sheet_title, text_cell
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.display import displayed
from catalog_review.core.formats.tables.workbook import Survey, damage_reported, has_part
from catalog_review.core.formats.tables.workbook_patch import Changes
from catalog_review.core.formats.zips import check_expansion

# calamine holds every cell up to the last filled one in memory, however few have a value.
MAX_CELLS = 10_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_NO_WORKBOOK = (
    "The file is not an XLSX, XLS or ODS workbook, or it is damaged or has a password. "
    "Save it as XLSX or CSV."
)
WRITTEN_AS_XLSX = (
    "Revisions cannot be written into an ODS or XLS file, so this is an XLSX workbook. It has the "
    "values of every sheet, without their formatting, formulas or comments."
)
_TOO_LARGE = f"An ODS or XLS workbook can span {MAX_CELLS:,} cells. Save this one as XLSX or CSV."


class OtherBook:
    def __init__(self, path: Path) -> None:
        self._surveys: dict[str, Survey] = defaultdict(Survey)
        # An ODS file keeps each number as it is displayed, by sheet, line and column.
        self._displayed: dict[tuple[str, int, int], str] = {}
        self._values: dict[str, list[list[Any]]] = {}
        is_ods = has_part(path, "content.xml")
        with damage_reported():
            if is_ods:
                self._survey_ods(path)
            try:
                book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
            except CalamineError as error:
                raise FormatError(_NO_WORKBOOK) from error
            self.names = book.sheet_names
            sheets = book.sheets_metadata
            self._hidden = {one.name for one in sheets if one.visible != SheetVisibleEnum.Visible}
            size = 0
            for name in self.names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                last_row, last_column = sheet.end or (0, 0)
                if (size := size + (last_row + 1) * (last_column + 1)) > MAX_CELLS:
                    raise FormatError(_TOO_LARGE)
                self._values[name] = sheet.to_python(skip_empty_area=False)
                merged = None if is_ods else sheet.merged_cell_ranges
                for (top, left), (bottom, right) in merged or ():
                    cells = CellRange(None, left + 1, top + 1, right + 1, bottom + 1)
                    self._surveys[name].merged.append(cells)

    def rows(self, name: str) -> Iterator[Row]:
        for line, values in enumerate(self._values[name], 1):
            cells = enumerate(values)
            yield Row(
                line, [self._displayed.get((name, line, i)) or displayed(v) for i, v in cells]
            )

    def survey(self, name: str) -> Survey:
        return self._surveys[name]

    def as_xlsx(self, changes: dict[str, Changes]) -> bytes:
        """Every sheet's values and merged cells, without formatting, formulas or comments."""
        book, out = Workbook(write_only=True), io.BytesIO()
        for name in self.names:
            page = book.create_sheet(sheet_title(name))
            page.sheet_state = "hidden" if name in self._hidden else "visible"
            changed = changes.get(name, {})
            for row, values in zip(self.rows(name), self._values[name], strict=True):
                texts = dict(enumerate(row.cells)) | changed.get(row.line, {})
                kept = dict(enumerate(values))
                cells = range(max(texts, default=-1) + 1)
                page.append([_cell(page, kept.get(i), texts.get(i, "")) for i in cells])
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
        return out.getvalue()

    def _survey_ods(self, path: Path) -> None:
        """calamine gives no merged cells of an ODS file, and expands its repeats without limit."""
        with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
            check_expansion(archive.infolist())
            lines: dict[str, int] = defaultdict(lambda: 1)
            spans: dict[str, tuple[int, int]] = {}
            others = 0
            for _, row in etree.iterparse(
                content, tag=f"{_TABLE}table-row", resolve_entities=False
            ):
                name = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name", "")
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
            if kind == "float":
                shown = cell.findtext("{*}p", "")
                # "1,901" would be no year.
                self._displayed[name, line, index] = "" if "," in shown else shown
            index += _count(cell, "number-columns-repeated")
            width = index if kind or len(cell) else width
        return width


def _count(element: etree._Element, attribute: str) -> int:
    return max(1, int(element.get(_TABLE + attribute, 1)))


def _cell(page: Any, value: object, text: str) -> Any:
    """A number or date stays one, if it would be displayed as before."""
    if not text:
        return None
    if isinstance(value, str) or displayed(value) != text:
        return text_cell(page, text)
    return WriteOnlyCell(page, value)
