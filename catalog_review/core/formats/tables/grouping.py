"""The units that a typed list implies: heading rows, and the series that its columns name."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from catalog_review.core.formats.elements import OTHER
from catalog_review.core.formats.other_text import is_prose, suggests_private
from catalog_review.core.formats.tables.cells import LABELS, unit_rows
from catalog_review.core.formats.tables.columns import GROUP_ROLES, STATUS_ROLES, Column
from catalog_review.core.formats.tables.containers import holders
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.layout import (
    BOX_LIST,
    CONTINUED,
    MAX_SHEETS,
    SHEET_STEP,
    Layout,
)
from catalog_review.core.formats.tables.tree import LEVEL_RANKS, level_named
from catalog_review.core.formats.tables.usual_columns import CONTENTDM, is_from
from catalog_review.core.formats.text import one_line, plain

# A series has no row of its own, so its position is above that of any row.
FIRST_GROUP = MAX_SHEETS * SHEET_STEP
_PLACING = {"reference", "id", "container", "level", "parent", "depth", *GROUP_ROLES}
_NONE = {"-", "–", "—", "n/a", "none"}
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
    # Whether such a row has dates or notes beside its title.
    is_described: bool = False
    # Whether the list's ordinary rows are in capitals too.
    follows_capitals: bool = False
    # The indexes of its row's cells that hold the notes of a series.
    lent: tuple[int, ...] = ()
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
        columns = layout.text_columns
        if len(self.rows) == 1:
            columns = columns + layout.beyond(self.rows[0])
        if not (self.title or self.lent):
            return columns
        own = [replace(self.title, role="title")] if self.title else []
        if self.title and (note := layout.group_notes.get(self.title.index)):
            own.append(note)
        taken = {*self.lent, *(column.index for column in own)}
        return own + [column for column in columns if self.has_row and column.index not in taken]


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


def _level_of(group: Column) -> str:
    key = header_key(group.label).removesuffix("title").removesuffix("name")
    return key.replace("folder", "file") if key in LEVEL_RANKS and key != "box" else group.role


class _Carried:
    """A column whose value holds for the rows below, unless the typist repeats it on each."""

    def __init__(self) -> None:
        self.value = ""
        self.is_repeated = False

    def next(self, cell: str) -> str:
        typed = _typed(cell)
        self.is_repeated |= bool(typed) and _key(typed) == _key(self.value)
        if typed or (cell.strip().casefold() in _NONE if cell.strip() else self.is_repeated):
            self.value = typed
        return self.value


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return CONTINUED.sub("", unicodedata.normalize("NFKC", name).casefold()).rstrip(" .")


@lru_cache(maxsize=1024)
def _typed(cell: str) -> str:
    text = one_line(plain(cell)) if cell else ""
    return "" if text.casefold() in _DITTO or text.casefold() in _NONE else text


class _TypedList:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.groups = [column for role in GROUP_ROLES for column in layout.with_role(role)[:1]]
        self.containers = [column for column, _, _ in holders(layout.columns)]
        self.collections = [(column, _Carried()) for column in layout.with_role("collection")]
        self.own = {c.index for c in layout.columns if c.role not in (*STATUS_ROLES, "collection")}
        self.first = next((c for c in layout.columns if c.heading), layout.columns[0])
        dittoed = ("dates", "start", "end", "container", "level", *STATUS_ROLES)
        self.above = {column.index: "" for column in layout.columns if column.role in dittoed}
        is_numbered = len(self.containers) > 1 or layout.with_role("reference")
        self.numbers_each_row = is_numbered and not self.groups
        self.titles, self.has_capitals = layout.with_role("title"), False
        self.collection: tuple[str, ...] = ()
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
        # A heading stays one when an export has added a note to it.
        typed = [column for column in filled if column.role not in LABELS]
        if len(typed) == 1 and len(self.layout.columns) > 1:
            self.note_heading(entry, typed[0])
        elif len(typed) > 1:
            self.note_described_heading(entry, typed)
        if entry.is_lone:
            entry.follows_capitals = self.has_capitals
        elif self.titles and entry.grouping is None:
            self.has_capitals = row.cells[self.titles[0].index].isupper()
        self.follow_dittos(row)
        self.carry_shelf(row, entry)
        for column, carried in self.collections:
            row.cells[column.index] = carried.next(row.cells[column.index])
        if not self.groups:
            yield entry
            return
        new = list(self.new_groups(entry))
        roles = {column.role for column in filled if column not in self.groups}
        if new and self.describes_group(roles, new[-1]):
            self.positions[next(reversed(self.positions))] = position
            entry = replace(new.pop(), position=position, repeats=entry.repeats, lent=entry.lent)
        elif filled and not roles:
            entry.is_unit = False
        yield from new
        yield entry

    def describes_group(self, roles: set[str], group: Entry) -> bool:
        """Whether a row with cells in these roles is that of the series that it names."""
        if "title" in roles or (roles and not self.titles):
            return False
        is_bare = roles <= {"reference", "dates", "start", "end", "extent", *LABELS}
        return (
            is_bare
            or group.grouping == "file"
            or roles.isdisjoint({"reference", "id", "container"})
        )

    def note_described_heading(self, entry: Entry, filled: list[Column]) -> None:
        """A heading may have its number, its dates or a note beside it."""
        row, first = entry.rows[0], filled[0]
        level = level_named(row.cells[first.index])
        if not (level or first.role == "title"):
            return
        roles = {column.role for column in filled[1:]}
        if not roles.isdisjoint(_PLACING):
            return
        if not level.endswith("series"):
            may_be = first.role == "title" and (row.is_bold or self.numbers_each_row)
            entry.is_lone = entry.is_described = bool(may_be)
        elif "title" not in roles:
            self.note_heading(entry, first)
            entry.is_lone = False
        elif first.role in ("container", "reference"):
            entry.grouping = level

    def follow_dittos(self, row: Row) -> None:
        for index, above in self.above.items():
            if cell := row.cells[index].strip():
                row.cells[index] = (
                    above if above and cell.casefold() in _DITTO else row.cells[index]
                )
                self.above[index] = row.cells[index]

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
        if entry.grouping not in (None, "box"):
            return
        cells = [_typed(row.cells[column.index]) for column in self.containers]
        first = next((at for at, cell in enumerate(cells) if cell), None)
        if first is not None:
            self.shelf = self.shelf[:first] + cells[first:]
            for column, value in zip(self.containers[:first], self.shelf, strict=False):
                row.cells[column.index] = value

    def new_groups(self, entry: Entry) -> Iterator[Entry]:
        """Sets the entry's group, and gives those that its row is the first to name."""
        row, path = entry.rows[0], tuple(_key(carried.value) for _, carried in self.collections)
        has_changed, self.collection = path != self.collection, path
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
                    _level_of(column),
                    group=entry.group,
                    sheet=entry.sheet,
                )
                if note := self.layout.group_notes.get(column.index):
                    entry.lent += (note.index,)
            elif _typed(cell):
                entry.repeats.append((self.positions[path], column))
            entry.group = self.positions.get(path, entry.group)
