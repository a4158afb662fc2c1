"""Judge by their cells which unfamiliar columns hold the titles, reference codes and dates."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.core.formats.other_text import is_prose, suggests_private
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.tree import LEVEL_RANKS

# The filled cells of the first rows, for each column.
Sample = list[list[str]]
SAMPLED_ROWS = 200

_CODE = re.compile(
    r"[A-Z]{1,8}[ /.-]?\d+[a-z]?([ /.:-]+\w+)*|\w{1,8}([/.]\w{1,6})*[/.]\d{1,3}[a-z]?"
)
_ADDED_BY_EXPORT = {ELEMENTS[name] for name in ("processing", "context_note", "content_warning")}
_PLACE = re.compile(r"(box|folder) \d+\w?", re.I)
_YEAR = re.compile(r"(?<![\w.])(c\.? ?)?(1[0-9]|20)\d\ds?\b")
_DATE_WORD = re.compile(
    r"\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|circa|and|undated)\w*", re.I
)
_DATE_HEADING = re.compile(r"\b(dates?|years?|yrs?|when|period)\b", re.I)
# Dates of the record, or of what has been done with the material.
_OTHER_DATE = re.compile(
    r"\w{3}(?<!\bdat)ed\b|digit|scan|birth|death|agent|life|open|review|due", re.I
)
_TITLE_HEADING = re.compile(r"\b(title|desc\w*|what)\b", re.I)


class FirstValues:
    """Each column's first filled cells. Few headings need them, so rows are read on demand."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self.rows = rows
        self.found: dict[int, list[str]] = defaultdict(list)

    def of(self, index: int) -> Iterator[str]:
        while len(self.found[index]) < SAMPLED_ROWS and (row := next(self.rows, None)):
            for at, cell in enumerate(row.cells):
                if cell.strip() and len(self.found[at]) < SAMPLED_ROWS:
                    self.found[at].append(cell)
        yield from self.found[index]


def sample_of(header: list[str], rows: list[Row]) -> tuple[list[str], Sample]:
    """The header, as wide as these rows are filled, and their cells."""
    width = max(map(width_of, [Row(0, header), *rows]))
    # Headings and notes stand alone in their rows, in any column.
    added = [index for index, name in enumerate(header) if name in _ADDED_BY_EXPORT]
    full = [
        r for r in rows if sum(map(bool, r.cells)) > 1 + sum(bool(r.cells[i]) for i in added)
    ] or rows
    return (header + [""] * width)[:width], [
        [text for row in full for cell in row.cells[i : i + 1] if (text := cell.strip())]
        for i in range(max(width, len(header)))
    ]


def width_of(row: Row) -> int:
    return max((number for number, cell in enumerate(row.cells, 1) if cell.strip()), default=0)


def is_value(cell: str) -> bool:
    """A number, date or code, such as no header has."""
    cell = cell.strip()[:200]
    is_code = _CODE.fullmatch(cell) and not is_prose(cell.split()[-1])
    return bool(is_code or _YEAR.search(cell) or re.fullmatch(r"[\W\d]*\d\W*", cell))


def is_wordy(cells: list[str]) -> bool:
    """Whether most are words with no number, as "Minutes" is and "Box 2a" is not."""
    return _mostly(cells, lambda cell: is_prose(cell) and not re.search(r"^\S*\s*\S*\d", cell), 0.5)


def with_guesses(columns: list[Column], free: set[int], sample: Sample) -> list[Column]:
    """`free` are the indexes of the columns whose role no person has chosen."""
    columns = list(columns)

    def has(*roles: str) -> bool:
        return any(column.role in roles for column in columns)

    def take(role: str, fits: Callable[[Column, list[str]], float]) -> None:
        unknown = [c for c in columns if c.role == OTHER and c.index in free]
        scores = {c: fits(c, sample[c.index]) for c in unknown if not suggests_private(c.label)}
        if not has(role) and any(scores.values()):
            best = max(scores, key=scores.__getitem__)
            columns[best.index] = replace(best, role=role, is_guessed=True)

    for column in columns:
        if (
            not column.heading
            and column.index in free
            and _mostly(sample[column.index], _PLACE.fullmatch, 0.7)
        ):
            columns[column.index] = replace(column, role="container", is_guessed=True)
    is_untitled = not has("title", "scope")
    if not has("start"):
        take("dates", lambda column, cells: _are_dates(column, cells, is_untitled))
    take("reference", _are_references)
    take("level", lambda column, cells: "level" in column.label.lower() and _are_levels(cells))
    if is_untitled:
        # Words alone do not make a table a catalogue.
        is_catalogue = has("reference", "dates", "start", "container", "level") or any(
            re.search(r"(?<!job )\btitle$", column.name, re.I) for column in columns
        )
        take("title", lambda column, cells: is_catalogue and _title_score(column, cells))
    return columns


def _are_dates(column: Column, cells: list[str], whatever_the_heading: bool) -> bool:
    is_named = whatever_the_heading or _DATE_HEADING.search(column.name)
    dated = _mostly(cells, lambda cell: len(cell) < 32 and _is_date(cell), 0.6)
    return bool(is_named) and dated and not _OTHER_DATE.search(column.name)


def _is_date(cell: str) -> bool:
    has_words = is_prose(_DATE_WORD.sub("", cell))
    return bool(_YEAR.search(cell)) and not has_words and not _CODE.fullmatch(cell)


def _are_references(column: Column, cells: list[str]) -> bool:
    is_named = column.index == 0 or re.search(r"\b(our|doc\w*|item|file) ref", column.name, re.I)
    are_distinct = len(set(cells)) > 0.8 * len(cells)
    known = set(cells)
    nest = any(re.sub(r"[/.][^/.]*$", "", cell[:200]) in known - {cell} for cell in cells[:50])
    return bool(is_named or nest) and are_distinct and _mostly(cells, _CODE.fullmatch, 0.7)


def _are_levels(cells: list[str]) -> bool:
    return _mostly(cells, lambda cell: header_key(cell) in LEVEL_RANKS, 0.5)


def _title_score(column: Column, cells: list[str]) -> float:
    """Titles are words, and differ from row to row. Long notes count for no more."""
    words = sum(min(3, len(cell.split())) + 2 for cell in set(cells) if is_prose(cell))
    is_note = column.heading.endswith(" note")
    weight = 0.01 if is_note else 10 if _TITLE_HEADING.search(column.name) else 1
    return words * weight / (1 + column.index / 20)


def _mostly(cells: list[str], test: Callable[[str], object], share: float) -> bool:
    return sum(bool(test(cell[:200])) for cell in cells) > share * len(cells)
