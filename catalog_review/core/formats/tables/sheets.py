"""The sheets of a workbook as one list, though their columns may differ."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from catalog_review.core.formats.other_text import suggests_private
from catalog_review.core.formats.status import says_internal
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import Table, header_key
from catalog_review.core.formats.tables.guessing import SAMPLED_ROWS, sample_of, width_of
from catalog_review.core.formats.tables.usual_columns import box_list_columns
from catalog_review.core.formats.tables.workbook import Changes, MergedCells

# Whatever each sheet calls these, they are one column.
_SHARED_ROLES = ("title", "reference", "dates")
_DESCRIBES = re.compile("title|desc|content|scope")


@dataclass(frozen=True)
class Sheet:
    table: Table
    # The list's index for each of the sheet's columns, and the list's width, if they differ.
    places: tuple[int, ...] = ()
    width: int = 0

    def rows(self) -> Iterator[Row]:
        for row in self.table.rows():
            if self.places:
                cells = [""] * self.width + row.cells[len(self.places) :]
                for place, cell in zip(self.places, row.cells, strict=False):
                    cells[place] = cell
                row.cells = cells
            yield row

    def merged_below(self, wanted: Collection[int]) -> MergedCells:
        """The cells in these columns of the list that are merged with those below them."""
        book = self.table.book
        own = enumerate(self.places) if self.places else zip(wanted, wanted, strict=True)
        ranges = book.survey(self.table.sheet).merged if book and wanted else []
        return MergedCells(ranges, {index: place for index, place in own if place in wanted})

    def own_changes(self, changes: Changes, labels: dict[int, str]) -> Changes:
        """By the sheet's own columns. Those that it lacks are added, and `labels` names them."""
        if not self.places or not changes:
            return changes
        own = {place: index for index, place in enumerate(self.places)}
        used = {index for cells in changes.values() for index in cells}
        if lacking := sorted(used & labels.keys() - own.keys()):
            width = max(len(self.places), *map(width_of, self.table.all_rows()))
            own |= {place: width + number for number, place in enumerate(lacking)}
            changes = changes | {self.table.header.line: {at: labels[at] for at in lacking}}
        shift = len(self.places) - self.width
        return {
            line: {own.get(place, place + shift): text for place, text in cells.items()}
            for line, cells in changes.items()
        }

    @property
    def marking(self) -> str:
        """What keeps its rows for staff, in words that a person can overrule."""
        name, book = self.table.sheet, self.table.book
        if book and name in book.hidden:
            return f"The hidden sheet “{name}”"
        return f"The sheet “{name}”" if says_internal(name) else ""


def is_list(table: Table) -> bool:
    """Whether a further sheet describes records, unlike one of donors or of instructions."""
    columns = _own_columns(table)
    describes = any(
        column.role in ("title", "scope") and _DESCRIBES.search(header_key(column.label))
        for column in columns
    )
    is_placed = any(c.role in ("reference", "dates", "start", "container") for c in columns)
    is_office_record = suggests_private(table.sheet) and not says_internal(table.sheet)
    return describes and is_placed and not is_office_record


def joined(tables: list[Table]) -> tuple[list[Sheet], list[str]]:
    """The sheets, and a header that has the columns of them all."""
    names: list[str] = []
    known: dict[tuple[str, int], int] = {}
    by_role: dict[str, int] = {}
    arranged = []
    for table in tables:
        places: list[int] = []
        seen: Counter[str] = Counter()
        columns = _own_columns(table)
        for column in columns:
            key = header_key(column.heading)
            seen[key] += 1
            is_shared = column.role in _SHARED_ROLES and not column.internal
            options = by_role.get(column.role) if is_shared else None, known.get((key, seen[key]))
            place = next((at for at in options if at is not None and at not in places), len(names))
            if place == len(names):
                names.append(column.heading)
                known[key, seen[key]] = place
            if is_shared:
                by_role.setdefault(column.role, place)
            places.append(place)
        arranged.append(tuple(places))
    return [Sheet(*pair, len(names)) for pair in zip(tables, arranged, strict=True)], names


def _own_columns(table: Table) -> list[Column]:
    names, sample = sample_of(table.header.cells, list(islice(table.rows(), SAMPLED_ROWS)))
    return box_list_columns(names, {}, sample.__getitem__, sample)
