"""Read the rows of a spreadsheet as units of description."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from catalog_review.formats.dates import parse_years
from catalog_review.formats.languages import language_codes
from catalog_review.formats.limits import MAX_DEPTH
from catalog_review.formats.records import Findings, FormatError, UnitRecord
from catalog_review.formats.status import YES, says_draft, says_internal, says_unpublished
from catalog_review.formats.tables import tree
from catalog_review.formats.tables.cells import plain, slots_of, unit_rows
from catalog_review.formats.tables.columns import FACTS
from catalog_review.formats.tables.delimited import Row
from catalog_review.formats.tables.grid import header_key
from catalog_review.formats.tables.layout import ASPACE_BULK, ATOM_CSV, BOX_LIST, Layout
from catalog_review.formats.tables.tree import Place

# Excel counts days from 1900, and shows the count where a cell has lost its date format.
_DAY_COUNT = re.compile(r"[1-5]\d{4}([.,]\d+)?")


class _Inherited(NamedTuple):
    row: int | None
    position: int | None = None
    internal: bool = False
    draft: bool = False
    description_language: str = ""
    written_year: int | None = None


def read_layout(
    layout: Layout, findings: Findings, limit: int | None = None
) -> Iterator[UnitRecord]:
    """A child may stand above its parent, so rows wait on disk until the tree is known."""
    reader = RowReader(layout)
    if not reader.text_columns:
        names = ", ".join(column.label for column in layout.columns)[:300]
        raise FormatError(
            f"No column was recognised as a title or a description. The columns are: {names}. "
            "Upload the file in the browser to say what each column holds."
        )
    places, offsets = [], []
    with tempfile.TemporaryFile() as waiting:
        size = 0
        for position, rows in islice(unit_rows(layout), limit):
            places.append(reader.place(rows[0]))
            offsets.append(size)
            line = json.dumps([position, [[row.line, row.cells] for row in rows]]) + "\n"
            size += waiting.write(line.encode())
        above = [_Inherited(None)]
        for index, parent in tree.depth_first(
            places, _parents(layout, places, findings), MAX_DEPTH
        ):
            waiting.seek(offsets[index])
            position, saved = json.loads(waiting.readline())
            unit = reader.unit(position, [Row(*row) for row in saved])
            while above[-1].row != parent:
                above.pop()
            above.append(_inherit(unit, index, above[-1]))
            yield unit
    if not places:
        findings.messages.append("The file is an empty template: it has a header and no rows.")
    elif layout.format == BOX_LIST and (unread := [c.label for c in layout.columns if not c.role]):
        findings.messages.append(f"Columns kept in the file but not read: {', '.join(unread)}.")
    if assumption := layout.tables[0].assumption(limit):
        findings.messages.append(assumption)
    if lines := reader.lines_with_day_counts:
        findings.messages.append(
            f"Rows whose date is a five-digit number, which gives no year: {len(lines):,}, the "
            f"first on line {min(lines)}. In Excel, format that column as dates, then import again."
        )
    if layout.format == BOX_LIST and layout.unread_sheets:
        names = ", ".join(layout.unread_sheets)
        findings.messages.append(f"Sheets with other columns were not read: {names}.")


def _parents(layout: Layout, places: list[Place], findings: Findings) -> list[int | None]:
    if layout.format == ATOM_CSV or any(place.parent for place in places):
        return tree.parents_by_id(places, findings)
    if any(place.depth for place in places):
        return tree.parents_by_depth(places)
    by_reference, by_level = tree.parents_by_reference(places), tree.parents_by_level(places)
    if all(parent is None for parent in by_reference):
        return by_level
    return [by_reference[i] if place.code else by_level[i] for i, place in enumerate(places)]


def _inherit(unit: UnitRecord, index: int, parent: _Inherited) -> _Inherited:
    unit.parent = parent.position
    unit.internal |= parent.internal
    unit.draft |= parent.draft
    unit.description_language = unit.description_language or parent.description_language
    unit.written_year = unit.written_year or parent.written_year
    for field in unit.fields:
        field.internal |= unit.internal
    if unit.parent is not None:
        unit.extra.clear()
    return _Inherited(
        index,
        unit.position,
        unit.internal,
        unit.draft,
        unit.description_language,
        unit.written_year,
    )


class RowReader:
    def __init__(self, layout: Layout) -> None:
        self.format = layout.format
        self.lines_with_day_counts: list[int] = []
        self.text_columns = [column for column in layout.columns if column.element]
        self.fact_columns = defaultdict(list)
        for column in layout.columns:
            if column.role in FACTS:
                self.fact_columns[column.role].append(column)

    def values(self, row: Row, role: str) -> list[str]:
        return [
            text
            for column in self.fact_columns[role]
            for cell in [row.cells[column.index]]
            for value in (cell.split("|") if column.piped else [cell])
            if (text := " ".join(plain(value).split())) and text != "NULL"
        ]

    def value(self, row: Row, role: str) -> str:
        return next(iter(self.values(row, role)), "") if self.fact_columns[role] else ""

    def place(self, row: Row) -> Place:
        roles = ("id", "parent", "reference", "depth", "level")
        return Place(row.line, *(self.value(row, role) for role in roles))

    def unit(self, position: int, rows: list[Row]) -> UnitRecord:
        row = rows[0]
        statuses = self.values(row, "status")
        unit = UnitRecord(
            position,
            None,
            [slot.field for slot in slots_of(rows, self.text_columns)],
            identifier=self.value(row, "id"),
            reference_code=self.value(row, "reference"),
            level=header_key(self.value(row, "level")),
            material_languages=language_codes(" ".join(self.values(row, "language"))),
            description_language="".join(
                language_codes(self.value(row, "description_language"))[:1]
            ),
            written_year=parse_years(self.value(row, "written"))[0],
            internal=any(map(says_internal, statuses))
            or any(map(says_unpublished, self.values(row, "publish")))
            or any(v.lower() in YES or says_internal(v) for v in self.values(row, "internal")),
            draft=any(map(says_draft, statuses)),
        )
        ends = [*self.values(row, "start"), *self.values(row, "end")]
        dates = self.values(row, "dates")
        if any(map(_DAY_COUNT.fullmatch, [*dates, *ends])):
            self.lines_with_day_counts.append(row.line)
        expressed = "; ".join(dates)
        unit.year_from, unit.year_to = parse_years("; ".join(ends) or expressed)
        years = dict.fromkeys(str(year) for year in (unit.year_from, unit.year_to) if year)
        unit.dates = expressed or "–".join(years)
        collection = "finding_aid_id" if self.format == ASPACE_BULK else "collection"
        for key, role in ((collection, "collection"), ("repository", "repository")):
            if value := self.value(row, role):
                unit.extra[key] = value
        return unit
