"""Read the cells of a spreadsheet's row as the fields and facts of a unit."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from catalog_review.core.formats import status
from catalog_review.core.formats.dates import parse_years
from catalog_review.core.formats.headings import HEADING_ELEMENTS
from catalog_review.core.formats.languages import language_codes
from catalog_review.core.formats.records import FieldRecord, UnitRecord
from catalog_review.core.formats.tables.cells import slots_of
from catalog_review.core.formats.tables.columns import FACTS, STATUS_ROLES, Column
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.grouping import Entry
from catalog_review.core.formats.tables.headings import authority_in
from catalog_review.core.formats.tables.layout import (
    ASPACE_BULK,
    ASPACE_UPDATE,
    ATOM_AUTHORITY,
    ATOM_CSV,
    BOX_LIST,
    Layout,
)
from catalog_review.core.formats.tables.tree import RowPlacement
from catalog_review.core.formats.tables.usual_columns import holders
from catalog_review.core.formats.text import plain

# Excel counts days from 1900, and shows the count where a cell has lost its date format.
_DAY_COUNT = re.compile(r"[1-5]\d{4}([.,]\d+)?")
# The containers of ArchivesSpace's first two instances, largest first.
_LEVELS = ("1", "2", "3", "1_2", "2_2", "3_2")
_INSTANCE_PARTS = ("top_container_{}", "sub_container_{}_2", "sub_container_{}_3")
_NOTHING = ("", "NULL")
# ArchivesSpace's bulk update sheet spells a value from one of its lists as "File [file]".
_LISTED = re.compile(r"(.*\S) \[([\w -]+)\]")
_DISCOVERY_LEVELS = dict(
    zip(
        "1234567",
        "department division series subseries subsubseries piece item".split(),
        strict=True,
    )
)
NO_PUBLISH_COLUMN = "A bulk update spreadsheet without the column “Publish?”"


class RowReader:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.format = layout, layout.format
        self.lines_with_day_counts: list[int] = []
        self.fact_columns = defaultdict(list)
        for column in layout.columns:
            if column.role in FACTS:
                self.fact_columns[column.role].append(column)
        self.indexes = {header_key(column.label): column.index for column in layout.columns}
        self.holders = list(holders(layout.columns)) if self.format == BOX_LIST else []
        to_publish = status.TO_ARCHIVESSPACE if self.format == ASPACE_BULK else status.TO_PUBLISH
        self.public_answers = {
            # AtoM shows every authority record, so only a draft is held back.
            "status": status.TO_STATUS
            | ({"", "revised"} if self.format == ATOM_AUTHORITY else set()),
            "publish": to_publish,
            "internal": status.TO_INTERNAL,
        }

    def values(self, row: Row, role: str) -> list[str]:
        return [
            text
            for column in self.fact_columns[role]
            for cell in [row.cells[column.index]]
            for value in (cell.split(column.separator) if column.separator else [cell])
            if (text := " ".join(plain(value).split())) and text != "NULL"
        ]

    def value(self, row: Row, role: str) -> str:
        return next(iter(self.values(row, role)), "") if self.fact_columns[role] else ""

    def level(self, row: Row) -> str:
        level = self.value(row, "level")
        if self.format == ATOM_AUTHORITY:
            return "authority record"
        if "citablereference" in self.indexes:
            return _DISCOVERY_LEVELS.get(level, level)
        return header_key(_LISTED.sub(r"\2", level[:200]))

    def place(self, entry: Entry) -> RowPlacement:
        row = self.facts_of(entry)
        numbers = [self.number(c, row).casefold() for c, _, _ in self.holders]
        while numbers and not numbers[-1]:
            numbers.pop()
        level = entry.grouping or self.level(row)
        own, parent, code, depth = (
            self.value(row, r) for r in ("id", "parent", "reference", "depth")
        )
        return RowPlacement(row.line, own, parent, code, depth, level, tuple(numbers))

    def facts_of(self, entry: Entry) -> Row:
        """A series that has no row takes only its collection from the first row in it."""
        row = entry.rows[0]
        if not entry.title:
            return row
        cells = [
            row.cells[c.index]
            if c != entry.title and (entry.has_row or c.role == "collection")
            else ""
            for c in self.layout.columns
        ]
        return Row(row.line, cells)

    def markings(self, rows: list[Row]) -> Iterator[tuple[str, bool]]:
        """What hides a unit, and whether that makes it internal rather than a draft."""
        if self.format == ASPACE_UPDATE and not self.fact_columns["publish"]:
            yield NO_PUBLISH_COLUMN, False
        for role, public in self.public_answers.items():
            for column in self.fact_columns[role]:
                # AtoM needs the status on only one of a record's translations.
                answer = next(filter(None, (plain(row.cells[column.index]) for row in rows)), "")
                answer = unicodedata.normalize("NFKC", answer)
                if found := status.marking(column.label, answer, public):
                    yield found, role != "status" or status.says_internal(answer)

    def has_status(self, row: Row) -> bool:
        return any(self.value(row, role) for role in STATUS_ROLES)

    def number(self, column: Column, row: Row) -> str:
        """Without the column's own name, which people type in "Box 1"."""
        cell, kind = " ".join(plain(row.cells[column.index]).split()), column.label.split()[0]
        return (
            cell[len(kind) :].strip() if cell.casefold().startswith(f"{kind.casefold()} ") else cell
        )

    def container(self, row: Row) -> str:
        def cell(name: str) -> str:
            index = self.indexes.get(header_key(name)) if name else None
            return "" if index is None else plain(row.cells[index])

        if self.format == ASPACE_BULK:
            pairs = [(cell(f"type_{n}").capitalize(), cell(f"indicator_{n}")) for n in _LEVELS]
        elif self.format == ASPACE_UPDATE:
            paths = [f"instances/{n}/{part}" for n in range(2) for part in _INSTANCE_PARTS]
            pairs = [
                (
                    _LISTED.sub(r"\1", cell(path.format("type"))[:200]),
                    cell(path.format("indicator")),
                )
                for path in paths
            ]
        elif self.format == ATOM_CSV:
            kinds, names = (cell(f"physicalObject{part}").split("|") for part in ("Type", "Name"))
            pairs = [
                ("" if name.lower().startswith(kind.lower()) else kind, name)
                for kind, name in zip_longest(kinds, names, fillvalue="")
            ]
        else:
            pairs = [
                (cell(type_column) or kind, self.number(column, row))
                for column, kind, type_column in self.holders
            ]
        return ", ".join(" ".join(f"{kind} {n}".split()) for kind, n in pairs if n not in _NOTHING)

    def fields(self, entry: Entry) -> list[FieldRecord]:
        return [
            slot.field.having(authority_in(slot.column, slot.row.cells, self.indexes))
            if slot.field.element in HEADING_ELEMENTS
            else slot.field
            for slot in slots_of(entry.rows, entry.text_columns(self.layout))
        ]

    def unit(self, entry: Entry, parent: int | None) -> UnitRecord:
        row = self.facts_of(entry)
        unit = UnitRecord(
            entry.position,
            parent,
            self.fields(entry),
            identifier=self.value(row, "id"),
            reference_code=self.value(row, "reference"),
            level=self.level(row),
            material_languages=language_codes(" ".join(self.values(row, "language"))),
            description_language="".join(
                language_codes(self.value(row, "description_language"))[:1]
            ),
            written_year=parse_years(" ".join(self.values(row, "written")[-1:]))[0],
            container=self.container(row),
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
            if parent is None and (value := self.value(row, role)):
                unit.extra[key] = value
        return unit
