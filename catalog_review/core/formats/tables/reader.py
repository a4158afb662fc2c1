"""Read the rows of a spreadsheet as units of description."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest

from catalog_review.core.formats import status
from catalog_review.core.formats.dates import parse_years
from catalog_review.core.formats.headings import HEADING_ELEMENTS
from catalog_review.core.formats.inheritance import inherit
from catalog_review.core.formats.languages import language_codes
from catalog_review.core.formats.limits import MAX_DEPTH
from catalog_review.core.formats.records import FieldRecord, FormatError, ReadLog, UnitRecord
from catalog_review.core.formats.tables import tree
from catalog_review.core.formats.tables.cells import plain, slots_of, unit_rows
from catalog_review.core.formats.tables.columns import FACTS, container_columns
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.headings import authority_in
from catalog_review.core.formats.tables.layout import ASPACE_BULK, ATOM_CSV, BOX_LIST, Layout
from catalog_review.core.formats.tables.tree import RowPlacement

# Excel counts days from 1900, and shows the count where a cell has lost its date format.
_DAY_COUNT = re.compile(r"[1-5]\d{4}([.,]\d+)?")
# The containers of ArchivesSpace's first two instances, largest first.
_LEVELS = ("1", "2", "3", "1_2", "2_2", "3_2")
_NOTHING = ("", "NULL")


def read_layout(
    layout: Layout, read_log: ReadLog, limit: int | None = None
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

        def units() -> Iterator[UnitRecord]:
            positions: dict[int | None, int | None] = {None: None}
            parents = _parents(layout, places, read_log)
            for index, parent in tree.depth_first(places, parents, MAX_DEPTH):
                waiting.seek(offsets[index])
                position, saved = json.loads(waiting.readline())
                while next(reversed(positions)) != parent:
                    positions.popitem()
                yield reader.unit(position, positions[parent], [Row(*row) for row in saved])
                positions[index] = position

        yield from inherit(units())
    read_log.is_from_atom = layout.format == ATOM_CSV
    read_log.caption = layout.tables[0].caption()
    if not places:
        read_log.messages.append("The file is an empty template: it has a header and no rows.")
    elif layout.format == BOX_LIST and (unread := reader.unread_columns):
        read_log.messages.append(f"Columns kept in the file but not read: {', '.join(unread)}.")
    if assumption := layout.tables[0].assumption(limit):
        read_log.messages.append(assumption)
    if lines := reader.lines_with_day_counts:
        read_log.messages.append(
            f"Rows whose date is a five-digit number, which gives no year: {len(lines):,}, the "
            f"first on line {min(lines)}. In Excel, format that column as dates, then import again."
        )
    if layout.format == BOX_LIST and layout.unread_sheets:
        names = ", ".join(layout.unread_sheets)
        read_log.messages.append(f"Sheets with other columns were not read: {names}.")


def _parents(layout: Layout, places: list[RowPlacement], read_log: ReadLog) -> list[int | None]:
    if layout.format == ATOM_CSV or any(place.parent for place in places):
        return tree.parents_by_id(places, read_log)
    if any(place.depth for place in places):
        return tree.parents_by_depth(places)
    by_reference, by_level = tree.parents_by_reference(places), tree.parents_by_level(places)
    if all(parent is None for parent in by_reference):
        return by_level
    return [by_reference[i] if place.code else by_level[i] for i, place in enumerate(places)]


class RowReader:
    def __init__(self, layout: Layout) -> None:
        self.format = layout.format
        self.lines_with_day_counts: list[int] = []
        self.text_columns = [column for column in layout.columns if column.element]
        self.fact_columns = defaultdict(list)
        for column in layout.columns:
            if column.role in FACTS:
                self.fact_columns[column.role].append(column)
        self.indexes = {header_key(column.label): column.index for column in layout.columns}
        self.containers = container_columns(layout.columns)
        self.unread_columns = [
            c.label for c in layout.columns if not c.role and c not in self.containers
        ]
        to_publish = status.TO_ARCHIVESSPACE if self.format == ASPACE_BULK else status.TO_PUBLISH
        self.public_answers = {
            "status": status.TO_STATUS,
            "publish": to_publish,
            "internal": status.TO_INTERNAL,
        }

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

    def place(self, row: Row) -> RowPlacement:
        roles = ("id", "parent", "reference", "depth", "level")
        return RowPlacement(row.line, *(self.value(row, role) for role in roles))

    def mark(self, unit: UnitRecord, rows: list[Row]) -> None:
        for role, public in self.public_answers.items():
            for column in self.fact_columns[role]:
                # AtoM needs the status on only one of a record's translations.
                answer = next(filter(None, (plain(row.cells[column.index]) for row in rows)), "")
                internal = role != "status" or status.says_internal(answer)
                status.mark(unit, status.marking(column.label, answer, public), internal)

    def container(self, row: Row) -> str:
        def cell(name: str) -> str:
            index = self.indexes.get(header_key(name))
            return "" if index is None else plain(row.cells[index])

        if self.format == ASPACE_BULK:
            pairs = [(cell(f"type_{n}").capitalize(), cell(f"indicator_{n}")) for n in _LEVELS]
        elif self.format == ATOM_CSV:
            kinds, names = (cell(f"physicalObject{part}").split("|") for part in ("Type", "Name"))
            pairs = [
                ("" if name.lower().startswith(kind.lower()) else kind, name)
                for kind, name in zip_longest(kinds, names, fillvalue="")
            ]
        else:
            pairs = [(column.label, plain(row.cells[column.index])) for column in self.containers]
        return ", ".join(" ".join(f"{kind} {n}".split()) for kind, n in pairs if n not in _NOTHING)

    def fields(self, rows: list[Row]) -> list[FieldRecord]:
        return [
            slot.field.having(authority_in(slot.column, slot.row.cells, self.indexes))
            if slot.field.element in HEADING_ELEMENTS
            else slot.field
            for slot in slots_of(rows, self.text_columns)
        ]

    def unit(self, position: int, parent: int | None, rows: list[Row]) -> UnitRecord:
        row = rows[0]
        unit = UnitRecord(
            position,
            parent,
            self.fields(rows),
            identifier=self.value(row, "id"),
            reference_code=self.value(row, "reference"),
            level=header_key(self.value(row, "level")),
            material_languages=language_codes(" ".join(self.values(row, "language"))),
            description_language="".join(
                language_codes(self.value(row, "description_language"))[:1]
            ),
            written_year=parse_years(self.value(row, "written"))[0],
            container=self.container(row),
        )
        self.mark(unit, rows)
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
            if parent is None and (value := self.value(row, role)):
                unit.extra[key] = value
        return unit
