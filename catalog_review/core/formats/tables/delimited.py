"""Rows of a CSV or TSV file, each with the exact text that it came from."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_path

from catalog_review.core.formats.records import FormatError

# A file of one column has no separator, and its commas are text.
NO_SEPARATOR = "\x1f"
SEPARATORS = (NO_SEPARATOR, ",", ";", "\t", "|")
WESTERN = "cp1252"
MAX_CELL_CHARACTERS = 10_000_000

csv.field_size_limit(MAX_CELL_CHARACTERS)


@dataclass(slots=True)
class Row:
    # The line of a text file on which the row starts, or the row number in a workbook.
    line: int
    cells: list[str]
    raw: str = ""

    @property
    def is_blank(self) -> bool:
        return not "".join(self.cells).strip()


@dataclass(frozen=True, slots=True)
class Dialect:
    encoding: str
    separator: str
    # Whether a space follows each separator, as people type it.
    spaced: bool = False


def encoding_of(path: Path, code_page: str = WESTERN) -> str:
    """The first of UTF-8, UTF-16 and the code page in which the whole file is valid."""
    # No sample is scored: by its looks, a short or symbol-heavy text is often misjudged.
    match = from_path(
        path,
        cp_isolation=["utf_8", "utf_16", code_page],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise FormatError("The file is not text in a known encoding. Save a list as CSV UTF-8.")
    return match.encoding


def read_rows(path: Path, dialect: Dialect) -> Iterator[Row]:
    """Every row, blank or not. The raw texts add up to the file, less a byte order mark."""
    consumed: list[str] = []

    def remember(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            consumed.append(line)
            yield line

    encoding = "utf_8_sig" if dialect.encoding == "utf_8" else dialect.encoding
    line = 1
    with path.open(encoding=encoding, newline="") as file:
        reader = csv.reader(
            remember(file),
            delimiter=dialect.separator,
            skipinitialspace=dialect.spaced,
            strict=True,
        )
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                cells = _cells_with_stray_quotes(consumed, dialect, line, str(error))
            yield Row(line, cells, "".join(consumed))
            line += len(consumed)
            consumed.clear()


def _cells_with_stray_quotes(lines: list[str], dialect: Dialect, line: int, why: str) -> list[str]:
    """A typed cell such as `"Ivanhoe" programme` is text. A quote that never closes is a fault."""
    if "field limit" in why:
        raise FormatError(f"Line {line}: a cell has over {MAX_CELL_CHARACTERS:,} characters.")
    if len(lines) > 1 or "end of data" in why:
        raise FormatError(f"Line {line}: a quotation mark opens a cell and nothing closes it.")
    return [_unquote(cell) for cell in split_raw(lines[0].rstrip("\r\n"), dialect.separator)]


_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


def split_raw(raw: str, separator: str) -> list[str]:
    """The cells of one row as they are written, quotation marks included."""
    mark = re.escape(separator)
    return re.findall(rf"( *{_QUOTED} *|[^{mark}]*){mark}", raw + separator)


def _unquote(cell: str) -> str:
    quoted = re.fullmatch(_QUOTED, cell.strip(" "))
    return quoted[0][1:-1].replace('""', '"') if quoted else cell


def quote(text: str) -> str:
    """One cell as CSV writes it, safe under any separator."""
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text
