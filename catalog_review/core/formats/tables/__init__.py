"""Spreadsheets as catalogues: AtoM CSV, ArchivesSpace bulk sheets and box lists."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from catalog_review.core.formats.fields import LeftOut
from catalog_review.core.formats.records import Edits, ReadLog, UnitRecord
from catalog_review.core.formats.tables.layout import LABELS, ColumnMapping, find_layout
from catalog_review.core.formats.tables.reader import read_layout
from catalog_review.core.formats.tables.writer import write_layout

__all__ = ["LABELS", "detect", "read", "write"]


def detect(path: Path) -> str:
    """Which of the three formats the file has. Raises FormatError if it is no table."""
    return find_layout(path).format


def read(
    path: Path, format: str, read_log: ReadLog, mapping: ColumnMapping | None = None
) -> Iterator[UnitRecord]:
    return read_layout(find_layout(path, mapping, format), read_log)


def write(
    path: Path, format: str, edits: Edits, out: Path, mapping: ColumnMapping | None = None
) -> list[LeftOut]:
    if not edits.units:
        shutil.copyfile(path, out)
        return []
    with out.open("wb") as file:
        return write_layout(find_layout(path, mapping, format), edits, file)
