"""Find the header of a catalogue's table, and the title above it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise, zip_longest
from statistics import median_high

from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.status import says_internal
from catalog_review.core.formats.tables.columns import labels_of
from catalog_review.core.formats.tables.containers import CONTAINERS
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import Table, header_key
from catalog_review.core.formats.tables.guessing import is_value
from catalog_review.core.formats.tables.tree import level_named
from catalog_review.core.formats.tables.usual_columns import usual_role
from catalog_review.core.formats.text import one_line, plain

LONGEST_TITLE = 200
_LIST = r"(?:(?:box|folder|container|item|shelf|file|hand)[ -]?)?(?:list(?:ing)?|inventory)"
_AROUND_TITLE = re.compile(
    rf"^[#\s]+|^{_LIST}(?: of| for|\s*[:–—-])\s+(?:the )?|[\s:,(–—-]*\b{_LIST}\)?$", re.I
)
_TITLE_KEY = re.compile(
    r"(collection|fonds)(title|name)?|(nameof|titleof)?(collection|fonds)|title"
)
_NO_TITLE = re.compile(
    r"(export|print|generat|creat|compil|list|prepar|updat|download|revis)ed\b"
    r"|(last updated|page|sheet|sep=|draft|version|report|notes?|date|accession|ref(erence)?)\b"
    r"|(records? )?(transfer|transmittal)( form| sheet)?$",
    re.I,
)
# A list may have its archive's name above the collection's.
_NAMES_ARCHIVE = re.compile(
    r"\b(library|archives|collections|university|museum|record office)\b", re.I
)
_NAMES_COLLECTION = re.compile(
    r"\b(papers|fonds|records|collection|archive)\b(?! (office|service))", re.I
)


def headers_among(candidates: list[Table], chosen: Collection[str]) -> list[Table]:
    """The best for each sheet or separator. A table with no header gets a blank one.

    `chosen` are the labels of a person's mapping.
    """
    keys = set(map(header_key, chosen))
    return [_header_among(rows, keys) for rows in by_way(candidates).values()]


def by_way(candidates: list[Table]) -> dict[str, list[Table]]:
    """By their sheet or separator."""
    ways = defaultdict(list)
    for table in candidates:
        ways[_shape(table)[0]].append(table)
    return ways


def with_first_heading(table: Table, ways: dict[str, list[Table]]) -> Table:
    """Where each series has a header under its name, the first name is above the table."""
    rows = table.first_rows() if table.dialect else [other.header for other in ways[table.sheet]]
    names = [
        (row.line, _filled(row.cells)[0])
        for row, below in pairwise(rows)
        if len(_filled(row.cells)) == 1
        and (
            below.line == table.header.line + 1
            if table.header.is_blank
            else below.cells == table.header.cells
        )
    ]
    if not names or names[0][0] > table.header.line:
        return table
    (line, name), *later = names
    differ = later and not any(header_key(name) in header_key(other) for _, other in later)
    is_heading = level_named(name) or (differ and not any(level_named(other) for _, other in later))
    return replace(table, heading_line=line) if is_heading else table


def with_two_row_headers(candidates: list[Table]) -> list[Table]:
    """Where "From" and "To" stand under "Dates", their row takes the other names from above."""
    found = candidates[:1]
    for upper, table in pairwise(candidates):
        above, own = upper.header, table.header
        is_next = _shape(upper)[0] == _shape(table)[0] and own.line == above.line + 1
        if is_next and _is_second_row(above.cells, own.cells):
            pairs = zip_longest(above.cells, own.cells, fillvalue="")
            cells = [name if name.strip() else general for general, name in pairs]
            table = replace(table, header=replace(own, cells=cells))
        found.append(table)
    return found


def _is_second_row(above: list[str], own: list[str]) -> bool:
    """Its names start under one that is merged across, and go on where that has left a gap."""
    pairs = [(bool(a.strip()), bool(b.strip())) for a, b in zip_longest(above, own, fillvalue="")]
    return (
        (True, False) in pairs
        and ((True, True), (False, True)) in pairwise(pairs)
        and all(_is_familiar(cell, set()) for cell in _filled(own))
        and _familiarity(above, set()) > 1
    )


def most_familiar(headers: list[Table], candidates: list[Table], chosen: Collection[str]) -> Table:
    shapes, keys = Counter(map(_shape, candidates)), set(map(header_key, chosen))

    def rank(table: Table) -> tuple[int, float, int, int]:
        cells = table.header.cells
        # Failing that, a table is where many rows have one width. Any text is one column wide.
        regularity = shapes[_shape(table)] / (2 if len(cells) == 1 else 1)
        return _familiarity(cells, keys), regularity, len(_filled(cells)), -table.header.line

    return max(headers, key=rank)


def has_labels(table: Table, chosen: Collection[str]) -> bool:
    """Whether a person's mapping was made for this header."""
    cells = table.header.cells
    named = {
        header_key(label)
        for label, cell in zip(labels_of(cells), cells, strict=True)
        if cell.strip()
    }
    return named <= set(map(header_key, chosen))


def without_header(rows: list[Table], line: int) -> Table:
    """The table that starts at this line, or else at its first full row."""
    first = next((table for table in rows if table.header.line >= line), rows[0])
    width = max(len(table.header.cells) for table in rows)
    return replace(first, header=Row(first.header.line - 1, [""] * width))


def _header_among(rows: list[Table], keys: set[str]) -> Table:
    widths = [len(_filled(table.header.cells)) for table in rows]
    usual = median_high([width for width in widths if width > 1] or [1])
    found: list[tuple[int, Table]] = []
    first_data = 0
    for at, table in enumerate(rows):
        cells = _filled(table.header.cells)
        familiar = _familiarity(cells, keys)
        values = sum(is_value(cell) and not _is_familiar(cell, keys) for cell in cells)
        is_full = 2 * len(cells) > usual or len(cells) > 2
        if _is_preamble(rows, at, usual, keys):
            continue
        is_mostly_familiar = familiar > 1 and 2 * familiar > len(cells)
        if values > familiar or (values and not is_mostly_familiar and (found or familiar < 2)):
            first_data = first_data or (table.header.line if is_full else 0)
        # Among the data, a few familiar words are chance.
        elif is_mostly_familiar if first_data else (familiar or is_full):
            found.append((familiar, table))
    if not found:
        return without_header(rows, first_data)
    best = max(familiar for familiar, _ in found)
    equals = [table for familiar, table in found if familiar == best]
    if not best and first_data and len(equals) > 1:
        return max(equals[:3], key=lambda table: _named(table, rows))
    return equals[0]


def _named(table: Table, rows: list[Table]) -> int:
    """How many of the columns that are mostly filled it names. A stray note adds none."""
    counts = Counter(i for row in rows for i, cell in enumerate(row.header.cells) if cell.strip())
    cells = enumerate(table.header.cells)
    return sum(bool(cell.strip()) and 2 * counts[index] > len(rows) for index, cell in cells)


def _is_preamble(rows: list[Table], at: int, usual: int, keys: set[str]) -> bool:
    """A line such as "Title: | Papers of Agnes Dunn", which has a header's words."""
    row = rows[at].header
    cells = _filled(row.cells)
    if len(cells) > 1 and all(_is_familiar(cell, keys) for cell in cells):
        return False
    if len(cells) > 1 and cells[0].endswith(":") and not cells[1].endswith(":"):
        return True
    if len(cells) > 2 or len(cells) >= usual or at + 1 == len(rows):
        return False
    below = rows[at + 1].header
    return below.line > row.line + 1 or len(_filled(below.cells)) <= len(cells) == 2


def _familiarity(cells: list[str], keys: set[str]) -> int:
    roles = {usual_role(cell) for cell in cells if cell} - {""}
    others = sum(header_key(cell) in (*CONTAINERS, "location") for cell in cells if cell)
    count = len(roles) + others + sum(header_key(cell) in keys for cell in cells if keys and cell)
    # One familiar word proves little, as it may be a cell of data.
    return count if count > 1 or roles & {"title", "scope"} else 0


def _is_familiar(cell: str, keys: set[str]) -> bool:
    return bool(usual_role(cell)) or header_key(cell) in keys or header_key(cell) in CONTAINERS


def _filled(cells: list[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def _shape(table: Table) -> tuple[str, int]:
    return table.dialect.separator if table.dialect else table.sheet, len(table.header.cells)


def title_among(rows: list[Row]) -> tuple[str, Row | None]:
    """The collection's name in the rows above a header, and its row."""
    unlabelled: list[tuple[str, Row | None]] = []
    for row in rows:
        cells = [one_line(plain(cell)) for cell in _filled(row.cells)]
        key, *rest = cells[0].split(":", 1) if len(cells) == 1 else cells
        is_labelled = bool(rest and _TITLE_KEY.fullmatch(header_key(key)))
        title = _AROUND_TITLE.sub("", (rest[0] if is_labelled else cells[0])[:1000].strip()).strip()
        if not is_prose(title) or len(title) > LONGEST_TITLE:
            continue
        if is_labelled:
            return title, row
        is_remark = _NO_TITLE.match(title) or says_internal(title) and len(title.split()) < 3
        if len(cells) == 1 and not is_remark:
            unlabelled.append((title, row))
    is_archive = unlabelled and _NAMES_ARCHIVE.search(unlabelled[0][0])
    named = [found for found in unlabelled if is_archive and _NAMES_COLLECTION.search(found[0])]
    return (*named, *unlabelled, ("", None))[0]
