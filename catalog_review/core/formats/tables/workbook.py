"""Rows of an XLSX workbook, read as a stream."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path

from lxml import etree
from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.zips import check_expansion

MAX_ROWS = 1_048_576

# openpyxl warns about styles and extensions that it would not save. It saves no source here.
warnings.filterwarnings("ignore", module=r"openpyxl\..*")


def is_workbook(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return False


@contextmanager
def open_workbook(path: Path) -> Iterator[Workbook]:
    with zipfile.ZipFile(path) as archive:
        check_expansion(archive.infolist())
    with path.open("rb") as file:
        with _damage_reported():
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        yield workbook


def sheet_rows(workbook: Workbook, name: str) -> Iterator[Row]:
    with _damage_reported():
        sheet = workbook[name]
        # Many programs record a wrong size, which would cut rows off.
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise ValueError(f"it has over {MAX_ROWS:,} rows")
            yield Row(number, [_as_text(value) for value in values])


def merged(path: Path, name: str) -> list[CellRange]:
    """A sheet's merged cells. They stand after its rows, where a streaming openpyxl never looks."""
    ranges = []
    with open_workbook(path) as book, _damage_reported(), book[name]._get_source() as sheet:
        wanted = ("{*}row", "{*}mergeCell")
        for _, element in etree.iterparse(sheet, tag=wanted, resolve_entities=False):
            if reference := element.get("ref"):
                ranges.append(CellRange(reference))
            element.clear()
    return ranges


class MergedCells:
    """Gives each row, in order, the value of a cell that is merged down into it."""

    def __init__(self, ranges: Iterable[CellRange], columns: Sequence[int]) -> None:
        self.starting: dict[int, list[CellRange]] = {}
        for cells in ranges:
            if cells.min_col - 1 in columns:
                self.starting.setdefault(cells.min_row, []).append(cells)
        self.open: dict[int, tuple[int, str]] = {}

    def fill(self, row: Row) -> None:
        for index, (last_row, value) in self.open.items():
            if row.line <= last_row:
                row.cells[index] = value
        for cells in self.starting.get(row.line, ()):
            self.open[cells.min_col - 1] = cells.max_row, row.cells[cells.min_col - 1]


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    # openpyxl has no error of its own: damage surfaces as almost any exception.
    except Exception as error:
        raise FormatError(f"The workbook is damaged and cannot be read ({error}).") from error


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return unescape(value)
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)
