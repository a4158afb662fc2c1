"""Term lists as files: the layouts that other projects publish, and this product's own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from django.template.defaultfilters import pluralize

from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.spreadsheet import Sheet
from catalog_review.core.formats.tables.delimited import NO_SEPARATOR, Dialect, Row
from catalog_review.core.formats.tables.grid import Table, candidate_tables, header_key
from catalog_review.flagging.terms.editing import MOST_TERMS, tidy
from catalog_review.flagging.terms.models import Term, TermList
from classifiers.contract import Priority

MOST_BYTES = 20 * 1024**2

# By the attribute of Term: the heading that is written, then others that are read.
COLUMNS = {
    "wording": (
        "term",
        "terms",
        "wording",
        "word",
        "words",
        "phrase",
        "keyword",
        "keywords",
        "search term",
    ),
    "other_forms": ("other forms", "variants", "spellings"),
    "category": ("category", "categories", "group", "theme", "type"),
    "explanation": ("explanation", "reason", "description", "context", "note", "notes"),
    "suggestion": (
        "suggested wording",
        "suggestion",
        "suggestions",
        "preferred term",
        "alternative",
        "alternatives",
        "replacement",
    ),
    "except_phrases": ("exceptions", "exception", "except"),
    "priority": ("priority", "usually harmful"),
}
_ATTRIBUTES = {header_key(name): key for key, names in COLUMNS.items() for name in names}
# Earlier releases wrote yes or nothing, under "usually harmful".
_PRIORITIES = {
    **{priority.value: priority for priority in Priority},
    **dict.fromkeys(("yes", "y", "true", "1", "x"), Priority.HIGH),
    **dict.fromkeys(("", "no", "n", "false", "0"), Priority.MEDIUM),
}
_PADDING = " ,;|\t\u00a0"

NumberedRow = tuple[int, dict[str, str]]


@dataclass(frozen=True, slots=True)
class TermFile:
    # How the file was understood, to follow "Read as".
    layout: str
    terms: list[Term]
    # The spellings to check, if the character set was assumed.
    assumption: str

    def outcome(self, term_list: TermList, added: int) -> str:
        repeated = len(self.terms) - added
        return (
            f"Read as {self.layout}. Added {added:,} term{pluralize(added)} to “{term_list}”."
            + (f" {repeated:,} repeated or already there." if repeated else "")
            + (f" {self.assumption}" if self.assumption else "")
        )


def read_terms(path: Path, category: str) -> TermFile:
    """`category` is for the terms to which the file gives none."""
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise FormatError(f"A term list can be at most {MOST_BYTES // 1024**2} MB.")
    candidates = list(candidate_tables(path))
    if table := _table_with_headings(candidates):
        layout, entries = "a table with one term a row", _by_row(table)
    elif table := _table_of_categories(candidates):
        layout, entries = "a table with one category a column", _by_column(table)
    else:
        layout, entries = "a plain list with one term a line", _by_line(candidates)
    terms: list[Term] = []
    for line, cells in entries:
        if len(terms) == MOST_TERMS:
            raise FormatError(f"A list can hold at most {MOST_TERMS:,} terms.")
        try:
            terms.append(_term(cells, category))
        except (Refused, FormatError) as error:
            raise FormatError(f"Line {line}: {error}") from error
    if not terms:
        raise FormatError("The file has no terms. Put each term on a line of its own.")
    if len(terms) > 4 * len({(term.key, term.category) for term in terms}):
        raise FormatError("The file repeats a few values. Check that it has the column of terms.")
    return TermFile(layout, terms, candidates[0].assumption())


def as_sheet(term_list: TermList) -> Sheet:
    rows = term_list.terms.order_by("category", "key").values_list(*COLUMNS)
    header = [names[0] for names in COLUMNS.values()]
    return Sheet("Terms", header, list(rows))


def _term(cells: dict[str, str], category: str) -> Term:
    given = cells.pop("priority", "").strip()
    if given.casefold() not in _PRIORITIES:
        raise FormatError(f"A priority is high, medium or low, not “{given[:40]}”.")
    term = Term(**cells, priority=_PRIORITIES[given.casefold()].value)
    term.wording = term.wording.strip(_PADDING)
    term.category = term.category.strip() or category
    term.other_forms = term.other_forms.replace("|", "\n")
    term.except_phrases = term.except_phrases.replace("|", "\n")
    return tidy(term)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell.strip(_PADDING)]


def _columns(header: Row) -> dict[str, int]:
    keys = [header_key(cell) for cell in header.cells]
    columns: dict[str, int] = {}
    for key, attribute in _ATTRIBUTES.items():
        if keys.count(key) > 1:
            raise FormatError(f"Line {header.line} has two columns named “{key}”.")
        if key in keys:
            columns.setdefault(attribute, keys.index(key))
    return columns


def _table_with_headings(candidates: list[Table]) -> Table | None:
    """Below the first row, "word" alone is a term like any other, and no heading."""
    top = min((table.header.line for table in candidates), default=0)

    def known(table: Table) -> set[str]:
        return {_ATTRIBUTES.get(header_key(cell), "") for cell in table.header.cells} - {""}

    def is_header(table: Table) -> bool:
        plainly = "term" in (header_key(cell).removesuffix("s") for cell in table.header.cells)
        return "wording" in known(table) and (
            plainly or table.header.line == top or len(known(table)) > 1
        )

    def rank(table: Table) -> tuple[int, int]:
        return len(known(table)), -table.header.line

    return max(filter(is_header, candidates), key=rank, default=None)


def _table_of_categories(candidates: list[Table]) -> Table | None:
    """A few commas in a plain list do not make it a table: most first rows must be split."""
    ways = defaultdict(list)
    for table in candidates:
        if len(_filled(table.header)) > 1:
            ways[table.sheet, table.dialect and table.dialect.separator].append(table)
    for (sheet, _), split in sorted(ways.items(), key=lambda way: -len(way[1])):
        header = max(split, key=lambda table: len(_filled(table.header)))
        below = [t for t in candidates if t.sheet == sheet and t.header.line >= header.header.line]
        lines = {table.header.line for table in below}
        separator = header.dialect and header.dialect.separator
        cut = {t.header.line for t in below if (t.dialect and t.dialect.separator) == separator}
        if 2 * len(cut) > len(lines):
            return header
    return None


def _by_row(table: Table) -> Iterator[NumberedRow]:
    columns = _columns(table.header)
    for row in table.rows():
        if row.cells[columns["wording"]].strip():
            yield row.line, {name: row.cells[index] for name, index in columns.items()}


def _by_column(table: Table) -> Iterator[NumberedRow]:
    rows = list(table.rows())
    for index in range(max((len(row.cells) for row in rows), default=0)):
        category = "".join(table.header.cells[index : index + 1]).strip()
        cells = [(row.line, "".join(row.cells[index : index + 1]).strip()) for row in rows]
        terms = [(line, cell) for line, cell in cells if cell]
        if terms and not _is_category(category, [cell for _, cell in terms]):
            raise FormatError(
                f"Column {index + 1} does not look like a category with its terms below it. "
                "Add a first row that names the columns, such as term, category and explanation."
            )
        for line, cell in terms:
            yield line, {"wording": cell, "category": category}


def _is_category(heading: str, cells: list[str]) -> bool:
    repeats_itself = heading in cells or 2 * len(set(cells)) <= len(cells)
    is_prose = sum(len(cell.split()) > 6 for cell in cells) * 2 > len(cells)
    is_other_column = header_key(heading) in _ATTRIBUTES
    return bool(heading) and not (repeats_itself or is_prose or is_other_column)


def _by_line(candidates: list[Table]) -> Iterator[NumberedRow]:
    if not candidates:
        return
    table = replace(candidates[0], header=Row(0, [""]))
    if table.dialect:
        table = replace(table, dialect=Dialect(table.dialect.encoding, NO_SEPARATOR))
    for row in table.rows():
        for cell in _filled(row):
            if not cell.lstrip().startswith("#"):
                yield row.line, {"wording": cell}
