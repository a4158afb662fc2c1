"""The units that a typed list implies: heading rows, and the series that its columns name."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import is_prose, suggests_private
from catalog_review.core.formats.tables.cells import unit_rows
from catalog_review.core.formats.tables.columns import GROUP_ROLES, STATUS_ROLES, Column
from catalog_review.core.formats.tables.containers import holders
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.layout import BOX_LIST, MAX_SHEETS, SHEET_STEP, Layout
from catalog_review.core.formats.tables.usual_columns import CONTENTDM, is_from
from catalog_review.core.formats.text import one_line, plain

# A series has no row of its own, so its position is above that of any row.
FIRST_GROUP = MAX_SHEETS * SHEET_STEP
_LEVEL = re.compile(
    r"((?:sub[ -]?){0,2}series|box|carton)\b ?(?:no\.? ?|#)?(?:\d|(?-i:[IVX]+|[A-Z])\b|:|–|—|-)",
    re.I,
)
_DITTO = {'"', "“", "”", "''", "〃", "ditto", "do", "do.", "as above", "same"}


@dataclass(slots=True)
class Entry:
    """A unit, and the cells that it is read from."""

    position: int
    rows: list[Row]
    # In place of the layout's, if its title stands in a column of something else.
    title: Column | None = None
    # The level of a heading or series, or "" for a heading that does not say.
    grouping: str | None = None
    # A row with nothing but a title. Its neighbours show whether it is a heading.
    is_lone: bool = False
    # The position of the series that it is in.
    group: int | None = None
    # The cells that name a series again, each with that series' position.
    repeats: list[tuple[int, Column]] = field(default_factory=list)
    # False for a row that only names a series again.
    is_unit: bool = True
    # The number of its table, in a workbook.
    sheet: int = 0

    @property
    def has_row(self) -> bool:
        return self.position < FIRST_GROUP

    def text_columns(self, layout: Layout) -> list[Column]:
        columns = (
            layout.text_columns + layout.beyond(self.rows[0])
            if len(self.rows) == 1
            else layout.text_columns
        )
        if not self.title:
            return columns
        others = [column for column in columns if self.has_row and column != self.title]
        return [replace(self.title, role="title"), *others]


def entries(
    layout: Layout, passed_over: Callable[[int, Row], None] = lambda position, row: None
) -> Iterator[Entry]:
    units = unit_rows(layout, passed_over)
    if layout.format != BOX_LIST or is_from(CONTENTDM, layout.tables[0].header.cells):
        yield from (Entry(position, rows, sheet=_sheet(position, rows)) for position, rows in units)
        return
    typed = _TypedList(layout)
    for position, (row,) in units:
        yield from typed.entries_of(position, row)


def _sheet(position: int, rows: list[Row]) -> int:
    return (position - min([row.line for row in rows])) // SHEET_STEP


def level_named(title: str) -> str:
    """The level that a heading such as "Series 1: Letters" gives itself."""
    found = _LEVEL.match(title.strip())
    return header_key(found[1]).replace("carton", "box") if found else ""


class _Carried:
    """A column whose value holds for the rows below, unless the typist repeats it on each."""

    def __init__(self) -> None:
        self.value = ""
        self.is_repeated = False

    def next(self, cell: str) -> str:
        typed = _typed(cell)
        self.is_repeated |= bool(typed) and _key(typed) == _key(self.value)
        if typed or (self.is_repeated and not cell.strip()):
            self.value = typed
        return self.value


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(" .")


@lru_cache(maxsize=1024)
def _typed(cell: str) -> str:
    text = one_line(plain(cell)) if cell else ""
    return "" if text.casefold() in _DITTO else text


class _TypedList:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.groups = [column for role in GROUP_ROLES for column in layout.with_role(role)[:1]]
        self.containers = [column for column, _, _ in holders(layout.columns)]
        self.collections = [(column, _Carried()) for column in layout.with_role("collection")]
        self.own = {c.index for c in layout.columns if c.role not in (*STATUS_ROLES, "collection")}
        self.first = next((c for c in layout.columns if c.heading), layout.columns[0])
        self.positions: dict[tuple[str, ...], int] = {}
        self.sheet = self.lines_before = self.line = 0
        self.start_sheet()

    def start_sheet(self) -> None:
        self.lines_before += self.line
        self.names = [_Carried() for _ in self.groups]
        self.shelf = [""] * len(self.containers)

    def entries_of(self, position: int, row: Row) -> Iterator[Entry]:
        if position - row.line != self.sheet:
            self.sheet = position - row.line
            self.start_sheet()
        self.line = row.line
        entry = Entry(position, [row], sheet=_sheet(position, [row]))
        filled = [
            column
            for column in self.layout.columns_of(row)
            if row.cells[column.index].strip()
            and (column.index in self.own or column.index >= len(self.layout.columns))
        ]
        if len(filled) == 1 and len(self.layout.columns) > 1:
            self.note_heading(entry, filled[0])
        elif filled and self.is_described_heading(row, filled):
            self.note_heading(entry, filled[0])
            entry.is_lone = False
        self.carry_shelf(row, entry)
        for column, carried in self.collections:
            row.cells[column.index] = carried.next(row.cells[column.index])
        if not self.groups:
            yield entry
            return
        new = list(self.new_groups(entry))
        others = [column for column in filled if column not in self.groups]
        is_untitled = all(c.role not in ("title", "reference", "id", "container") for c in others)
        if new and is_untitled and (not others or self.layout.with_role("title")):
            # The row describes the series itself.
            last = new.pop()
            self.positions[next(reversed(self.positions))] = position
            entry = replace(last, position=position, repeats=entry.repeats)
        elif not others and filled:
            entry.is_unit = False
        yield from new
        yield entry

    def is_described_heading(self, row: Row, filled: list[Column]) -> bool:
        """A heading that says that it is a series may have its dates or a note beside it."""
        is_series = level_named(row.cells[filled[0].index]).endswith("series")
        return is_series and {column.role for column in filled[1:]}.isdisjoint(
            {"title", "reference", "id", "container", "level", *GROUP_ROLES}
        )

    def note_heading(self, entry: Entry, column: Column) -> None:
        text = entry.rows[0].cells[column.index].strip()
        level = level_named(text)
        if column.role == "title":
            entry.is_lone, entry.grouping = True, level or None
            return
        is_code = not level and bool(re.search(r"\d", text)) and not re.search("[a-z]{3}", text)
        is_margin = column.role in ("container", "reference") or (
            column == self.first and column.role in (OTHER, "dates", "level", "id", "")
        )
        is_private = column.internal or (
            column.role != "reference" and suggests_private(column.label)
        )
        if is_margin and is_prose(text) and not is_code and not is_private:
            entry.title, entry.grouping = column, level

    def carry_shelf(self, row: Row, entry: Entry) -> None:
        """A folder with no box is in the last box that was named."""
        if entry.title and entry.grouping != "box":
            return
        cells = [_typed(row.cells[column.index]) for column in self.containers]
        first = next((at for at, cell in enumerate(cells) if cell), None)
        if first is not None:
            self.shelf = self.shelf[:first] + cells[first:]
            for column, value in zip(self.containers[:first], self.shelf, strict=False):
                row.cells[column.index] = value

    def new_groups(self, entry: Entry) -> Iterator[Entry]:
        """Sets the entry's group, and gives those that its row is the first to name."""
        row, path = entry.rows[0], tuple[str, ...]()
        has_changed = False
        for depth, (column, carried) in enumerate(zip(self.groups, self.names, strict=True)):
            cell = row.cells[column.index]
            if has_changed and not cell.strip():
                carried.value = ""
            before, name = carried.value, carried.next(cell)
            has_changed |= _key(name) != _key(before)
            path += (_key(name),)
            if not name:
                continue
            if path not in self.positions and _typed(cell):
                number = (self.lines_before + row.line) * len(GROUP_ROLES) + depth
                self.positions[path] = FIRST_GROUP + number
                yield Entry(
                    FIRST_GROUP + number,
                    [row],
                    column,
                    column.role,
                    group=entry.group,
                    sheet=entry.sheet,
                )
            elif _typed(cell):
                entry.repeats.append((self.positions[path], column))
            entry.group = self.positions.get(path, entry.group)
