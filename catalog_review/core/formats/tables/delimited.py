"""Rows of a CSV or TSV file, each with the exact text that it came from."""

import csv
import re
from collections.abc import Iterator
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
    # Whether its first filled cell is bold, as headings often are.
    is_bold: bool = False
    # Whether a quotation mark opens a cell and nothing closes it.
    has_open_quote: bool = False

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


@dataclass(frozen=True, slots=True)
class Dialect:
    encoding: str
    separator: str
    # Whether a space follows each separator, as people type it.
    spaced: bool = False
    # False where quotation marks are text, as in many tab-delimited files.
    quotes: bool = True
    # The header's width, if known. It shows where a quotation mark has swallowed rows.
    width: int = 0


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
    encoding = "utf_8_sig" if dialect.encoding == "utf_8" else dialect.encoding
    line = 1
    with path.open(encoding=encoding, newline="") as file:
        lines = _Lines(file)
        reader = csv.reader(
            lines,
            delimiter=dialect.separator,
            skipinitialspace=dialect.spaced,
            quoting=csv.QUOTE_MINIMAL if dialect.quotes else csv.QUOTE_NONE,
            strict=True,
        )
        while True:
            try:
                cells, fault = next(reader), ""
            except StopIteration:
                return
            except csv.Error as error:
                cells, fault = [], str(error)
            is_open = bool(fault or lines.taken[1:]) and _has_open_quote(
                lines.taken, dialect, fault
            )
            if is_open:
                lines.keep_first()
                cells = _cells_of_line(lines.taken[0], dialect)
            elif fault:
                cells = _cells_with_stray_quotes(lines.taken, dialect, line, fault)
            yield Row(line, cells, "".join(lines.taken), has_open_quote=is_open)
            line += len(lines.taken)
            lines.taken.clear()


class _Lines:
    """Remembers the lines that the CSV reader has taken, and can give them again."""

    def __init__(self, file: Iterator[str]) -> None:
        self.file = file
        self.taken: list[str] = []
        self.returned: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.returned.pop() if self.returned else next(self.file))
        return self.taken[-1]

    def keep_first(self) -> None:
        self.returned += reversed(self.taken[1:])
        del self.taken[1:]


def _has_open_quote(lines: list[str], dialect: Dialect, fault: str) -> bool:
    """Whether lines that were read as one row are whole rows by themselves."""
    is_tabbed = dialect.separator == "\t"
    if dialect.width < (2 if is_tabbed else 3) or (len(lines) == 1 and "end of data" not in fault):
        return False
    filled = [line for line in lines if line.strip()]
    if fault:
        return all(len(_cells_of_line(line, dialect)) == dialect.width for line in filled[:2])
    # In prose, a space follows a comma.
    mark = re.compile("\t" if is_tabbed else re.escape(dialect.separator) + "(?! )")
    return all(
        len(mark.findall(line)) + 1 == dialect.width == len(_cells_of_line(line, dialect))
        for line in filled
    )


def quotes_are_text(path: Path, dialect: Dialect, usually: bool) -> bool:
    """Whether a tab-delimited file was written without quoting. `usually` is its system's habit."""
    has_bare_marks = False
    for row in read_rows(path, dialect):
        for cell in split_raw(row.raw.rstrip("\r\n"), "\t") if '"' in row.raw else ():
            if not re.fullmatch(_QUOTED, cell):
                has_bare_marks |= '"' in cell
            elif row.line == 1 or re.search('["\t\r\n]', cell[1:-1]):
                return False
            elif "," in cell:
                # Excel quotes these.
                usually = False
    return has_bare_marks or usually


def _cells_with_stray_quotes(lines: list[str], dialect: Dialect, line: int, why: str) -> list[str]:
    """A typed cell such as `"Ivanhoe" programme` is text. A quote that never closes is a fault."""
    if "field limit" in why:
        raise FormatError(f"Line {line}: a cell has over {MAX_CELL_CHARACTERS:,} characters.")
    if len(lines) > 1 or "end of data" in why:
        raise FormatError(f"Line {line}: a quotation mark opens a cell and nothing closes it.")
    return _cells_of_line(lines[0], dialect)


def _cells_of_line(line: str, dialect: Dialect) -> list[str]:
    return [_unquote(cell) for cell in split_raw(line.rstrip("\r\n"), dialect.separator)]


_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


def split_raw(raw: str, separator: str) -> list[str]:
    """The cells of one row as they are written, quotation marks included."""
    mark = re.escape(separator)
    return re.findall(rf"( *{_QUOTED} *|[^{mark}]*){mark}", raw + separator)


def _unquote(cell: str) -> str:
    quoted = re.fullmatch(_QUOTED, cell.strip(" "))
    return quoted[0][1:-1].replace('""', '"') if quoted else cell


def quote(text: str, dialect: Dialect) -> str:
    """One cell as the file would have it."""
    if not dialect.quotes:
        return re.sub(r"\r?\n", "<br>", text.replace("\t", " "))
    special = '["\t\r\n]' if dialect.separator == "\t" else '[",;|\t\r\n]'
    return '"' + text.replace('"', '""') + '"' if re.search(special, text) else text
