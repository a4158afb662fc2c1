"""Any CSV file or workbook as people save it: find the header, then give the rows below it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, takewhile, zip_longest
from pathlib import Path

from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables import delimited, workbook
from catalog_review.core.formats.tables.delimited import Dialect, Row

# How far down a header is looked for, in rows that are not blank.
HEADER_SEARCH_ROWS = 40
# The line that a plain-text table draws under its header.
_RULE = re.compile(r"\s*:?(-{3,}|={3,}):?\s*")
# A table that was copied from a chat or a wiki stands between these.
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\w*\s*")


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """A column name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold().replace("&", "and"))


@dataclass(frozen=True, slots=True)
class Table:
    """Where the table stands in a file. A text file has a dialect, a workbook a sheet."""

    path: Path
    header: Row
    dialect: Dialect | None = None
    sheet: str = ""
    # The file is not Unicode, and nobody has said which code page it is in.
    assumes_western: bool = False
    book: workbook.Book | None = None
    # Whether a line of a text file may end with a note that has no column.
    takes_stray_notes: bool = False
    # That of a heading which belongs to the table, though it stands above the header.
    heading_line: int = 0

    def rows(self) -> Iterator[Row]:
        """The rows below the header that hold anything, each at least as wide as the header."""
        names = self.header.cells
        spelled = [name.strip().casefold() for name in names]
        for row in self.all_rows():
            is_above = row.line <= self.header.line and row.line != self.heading_line
            if is_above or row.is_blank or _is_decoration(row):
                continue
            if self.dialect and len(row.cells) > len(names):
                self._check_width(row, self.dialect)
            row.cells += [""] * (len(names) - len(row.cells))
            if not _repeats(row, spelled):
                yield row

    def _check_width(self, row: Row, dialect: Dialect) -> None:
        """A separator within a sentence shifts the cells after it, and a space follows it."""
        width = len(self.header.cells)
        extra = [cell.strip() for cell in row.cells[width:] if cell.strip()]
        is_shifted = dialect.separator != "\t" and any(cell[:1] == " " for cell in row.cells)
        if extra and (is_shifted or not self.takes_stray_notes or not all(map(is_prose, extra))):
            raise FormatError(
                f"Line {row.line} has {len(row.cells)} cells, but the header has {width}. "
                f"Put quotation marks around text that contains {dialect.separator!r}."
            )

    def above(self) -> list[Row]:
        """The rows above the header that hold anything."""
        # A table with no header has a blank one, on the line before its first row.
        last = self.header.line - (not self.header.is_blank)
        last = self.heading_line - 1 if self.heading_line else last
        rows = takewhile(lambda row: row.line <= last, self.all_rows())
        return [row for row in rows if not (row.is_blank or _is_decoration(row))]

    def first_rows(self) -> list[Row]:
        """Those that could be the header."""
        return list(_first_rows(self.all_rows()))

    def assumption(self, most_rows: int | None = None) -> str:
        """What a person should check if the character set was assumed: a word for each accent."""
        examples: dict[str, str] = {}
        for row in islice(self.all_rows(), most_rows) if self.assumes_western else ():
            for word in () if row.raw.isascii() else " ".join(row.cells).split():
                if letters := set(re.findall("[^ -~‘’“”–—…]", word)) - examples.keys():
                    examples |= dict.fromkeys(letters, f"“{word[:40]}”")
        words = ", ".join(islice(dict.fromkeys(examples.values()), 8))
        return words and (
            "The file does not name its character set, so it was read as Western European. "
            f"Check these spellings: {words}. If any is wrong, save the file as CSV UTF-8, or "
            "choose a box list's character set along with its columns."
        )

    def all_rows(self) -> Iterator[Row]:
        if self.dialect:
            yield from delimited.read_rows(self.path, self.dialect)
        elif self.book:
            yield from self.book.rows(self.sheet)


def find_table(path: Path, score: Callable[[list[str]], float]) -> Table:
    """The table whose header scores best, over all separators or sheets and the first rows."""

    def rank(table: Table) -> tuple[float, int]:
        return score(table.header.cells), -table.header.line

    best = max(candidate_tables(path), key=rank, default=None)
    if best is None:
        raise FormatError("The file is empty.")
    return best


def candidate_tables(path: Path, code_page: str = "") -> Iterator[Table]:
    """Every way to read the file's first rows as a header. Unicode overrules `code_page`."""
    try:
        with path.open("rb") as file:
            head = file.read(4096)
    except OSError as error:
        raise FormatError(f"{path} cannot be opened: {error.strerror}.") from error
    start = head[:4]
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        book = _opened(path)
        for sheet in book.names:
            for row in _first_rows(book.rows(sheet)):
                yield Table(path, row, sheet=sheet, book=book)
        return
    encoding = delimited.encoding_of(path, code_page or delimited.WESTERN)
    assumes_western = not code_page and encoding == delimited.WESTERN
    if start == b"%PDF" or (head.count(0) > 8 and encoding != "utf_16"):
        raise FormatError("The file is not a catalogue or a spreadsheet in a format that is read.")
    for separator in delimited.SEPARATORS:
        dialect = Dialect(encoding, separator)
        # A wrong separator trips over quotation marks. Real faults come up again in Table.rows.
        with suppress(FormatError):
            for row in _first_rows(delimited.read_rows(path, dialect)):
                if _is_split_by(row, separator):
                    spaced = len(row.cells) > 1 and all(c.startswith(" ") for c in row.cells[1:])
                    yield Table(path, row, replace(dialect, spaced=spaced), "", assumes_western)


def _opened(path: Path) -> workbook.Book:
    # Loading their libraries would slow the start of every command.
    from catalog_review.core.formats.tables.other_workbooks import OtherBook
    from catalog_review.core.formats.tables.xlsx import XlsxBook

    return XlsxBook(path) if workbook.is_workbook(path) else OtherBook(path)


def _repeats(row: Row, names: list[str]) -> bool:
    """Printed lists repeat their header on each page. An export adds to the first only."""
    for cell, name in zip_longest(row.cells, names, fillvalue=""):
        if cell and cell.strip().casefold() not in (name, ""):
            return False
    return sum(bool(cell.strip()) for cell in row.cells) > 1


def _is_decoration(row: Row) -> bool:
    if next(filter(None, row.cells), "").lstrip()[:1] not in ":-=`~":
        return False
    filled = list(filter(None, row.cells))
    return all(map((_RULE if len(filled) > 1 else _FENCE).fullmatch, filled))


def _is_split_by(row: Row, separator: str) -> bool:
    if separator == delimited.NO_SEPARATOR:
        return not re.search(r"^[,;\t|]|[,;\t|]$", row.cells[0])
    return len(row.cells) > 1


def _first_rows(rows: Iterable[Row]) -> Iterator[Row]:
    filled = (row for row in rows if not (row.is_blank or _is_decoration(row)))
    return islice(filled, HEADER_SEARCH_ROWS)


def read_dicts(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    others: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its unstripped cells, by the wanted names that the file has.

    `aliases` gives other spellings of a wanted name. With `others`, the remaining columns come
    too, under their own headers. A missing required column raises FormatError at once.
    """
    spellings = {
        name: [header_key(spelling) for spelling in (name, *(aliases or {}).get(name, ()))]
        for name in (*required, *optional)
    }

    def locate(cells: list[str]) -> dict[str, int]:
        keys = [header_key(cell) for cell in cells]
        found = {}
        for name, wanted in spellings.items():
            if key := next((key for key in wanted if key in keys), None):
                found[name] = keys.index(key)
        return found

    def score(cells: list[str]) -> float:
        found = locate(cells)
        return len(found) + 100 * sum(name in found for name in required) + (len(cells) > 1) / 2

    table = find_table(path, score)
    columns = locate(table.header.cells)
    names = [cell.strip() for cell in table.header.cells]
    if missing := [name for name in required if name not in columns]:
        raise FormatError(
            f"The file has no column named {' or '.join(map(repr, missing))}. "
            f"Line {table.header.line} has: {', '.join(filter(None, names))[:300]}"
        )
    for name, index in columns.items():
        if sum(header_key(other) == header_key(names[index]) for other in names) > 1:
            raise FormatError(f"Line {table.header.line} has two columns named {name!r}.")
    if others:
        taken = set(columns.values())
        columns = {n: i for i, n in enumerate(names) if n and i not in taken} | columns
    in_order = sorted(columns.items(), key=lambda column: column[1])
    return ((row.line, {name: row.cells[at] for name, at in in_order}) for row in table.rows())
