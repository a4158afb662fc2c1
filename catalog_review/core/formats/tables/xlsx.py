"""Rows of an XLSX workbook, read as a stream."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from lxml import etree
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.display import displayed
from catalog_review.core.formats.tables.workbook import Changes, Survey, damage_reported
from catalog_review.core.formats.tables.workbook_patch import patch_workbook
from catalog_review.core.formats.zips import check_expansion

MAX_ROWS = 1_048_576

# openpyxl warns about styles and extensions that it would not save. It saves no source here.
warnings.filterwarnings("ignore", module=r"openpyxl\..*")


class XlsxBook:
    def __init__(self, path: Path) -> None:
        with zipfile.ZipFile(path) as archive:
            check_expansion(archive.infolist())
        self._path = path
        # From memory, so that no open file keeps Windows from deleting it.
        packed = io.BytesIO(path.read_bytes())
        with damage_reported():
            book = load_workbook(packed, read_only=True, data_only=True, keep_links=False)
        self._sheets = {sheet.title: sheet for sheet in book.worksheets}
        self._surveys: dict[str, Survey] = {}
        self.names = list(self._sheets)
        self.hidden = {sheet.title for sheet in book.worksheets if sheet.sheet_state != "visible"}

    def rows(self, name: str) -> Iterator[Row]:
        with damage_reported():
            sheet = self._sheets[name]
            # Many programs record a wrong size, which would cut rows off.
            sheet.reset_dimensions()
            for number, cells in enumerate(sheet.iter_rows(), 1):
                if number > MAX_ROWS:
                    raise ValueError(f"it has over {MAX_ROWS:,} rows")
                first = next((cell for cell in cells if cell.value is not None), None)
                yield Row(number, list(map(_text_of, cells)), is_bold=_is_bold(first))

    def survey(self, name: str) -> Survey:
        """Merged cells stand after the rows, where a streaming openpyxl never looks."""
        if name in self._surveys:
            return self._surveys[name]
        found = Survey()
        with damage_reported(), self._sheets[name]._get_source() as sheet:
            wanted = ("{*}row", "{*}mergeCell")
            for _, element in etree.iterparse(sheet, tag=wanted, resolve_entities=False):
                if reference := element.get("ref"):
                    found.merged.append(CellRange(reference))
                for formula in element.iter("{*}f"):
                    cell = next(formula.iterancestors())
                    if cell.get("t") != "str" and not cell.findtext("{*}v"):
                        found.uncomputed.append(cell.get("r", ""))
                element.clear()
        return self._surveys.setdefault(name, found)

    def write(self, changes: dict[str, Changes], out: IO[bytes]) -> None:
        patch_workbook(self._path, changes, out)


def _text_of(cell: Any) -> str:
    if isinstance(cell.value, str):
        return unescape(cell.value)
    try:
        return "" if cell.value is None else displayed(cell.value, cell.number_format)
    except IndexError:
        # Some programs name a style that they do not define.
        return displayed(cell.value)


def _is_bold(cell: Any) -> bool:
    try:
        return bool(cell and cell.font.b)
    except IndexError:
        return False
