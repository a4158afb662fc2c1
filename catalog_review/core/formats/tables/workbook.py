"""What workbooks of all kinds share. Their libraries are slow to load, so they are not imported."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING, Protocol

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables.delimited import Row

if TYPE_CHECKING:
    from openpyxl.worksheet.cell_range import CellRange

# New text by row number, then by column index.
Changes = dict[int, dict[int, str]]
WRITTEN_AS_XLSX = (
    "Revisions cannot be written into an ODS or XLS file, so this is an XLSX workbook. It has the "
    "values of every sheet, without their formatting, formulas or comments."
)


@dataclass
class Survey:
    """What a sheet has besides the values of its cells."""

    merged: list["CellRange"] = field(default_factory=list)
    # Cells, such as B2, whose formula has no saved result.
    uncomputed: list[str] = field(default_factory=list)


class Book(Protocol):
    """An opened workbook. Opening costs time for each sheet, so its tables share one."""

    names: list[str]
    hidden: set[str]

    def rows(self, name: str) -> Iterator[Row]: ...

    def survey(self, name: str) -> Survey: ...

    def write(self, changes: dict[str, Changes], out: IO[bytes]) -> None:
        """As XLSX, with these changes to its sheets."""


def is_workbook(path: Path) -> bool:
    return has_part(path, "xl/workbook.xml")


def has_part(path: Path, name: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return name in archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return False


class MergedCells:
    """Gives each row, in order, the value of a cell that is merged down into it."""

    def __init__(self, ranges: Iterable["CellRange"], places: Mapping[int, int]) -> None:
        """`places` has the sheet's columns that are wanted, each with its index in the rows."""
        self.starting: dict[int, list[tuple[int, int]]] = {}
        for cells in ranges:
            if (index := places.get(cells.min_col - 1)) is not None:
                self.starting.setdefault(cells.min_row, []).append((index, cells.max_row))
        self.open: dict[int, tuple[int, str]] = {}

    def fill(self, row: Row) -> None:
        for index, (last_row, value) in self.open.items():
            if row.line <= last_row:
                row.cells[index] = value
        for index, last_row in self.starting.get(row.line, ()):
            self.open[index] = last_row, row.cells[index]


@contextmanager
def damage_reported() -> Iterator[None]:
    try:
        yield
    except (FormatError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    # Damage surfaces as almost any exception, and from calamine also as a Rust panic.
    except BaseException as error:
        raise FormatError(f"The workbook is damaged and cannot be read ({error}).") from error
