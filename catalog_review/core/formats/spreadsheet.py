"""Compose CSV and XLSX files, row by row. Text is never read as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.text import FORMULA

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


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
        # Loading its library would slow the start of every command.
        from catalog_review.core.formats.xlsx_sheets import write_xlsx

        write_xlsx(out, [(sheet.name, sheet.header, sheet.rows) for sheet in sheets])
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


def _csv_cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S")
    return "'" + value if isinstance(value, str) and FORMULA.match(value) else value
