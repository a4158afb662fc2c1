"""Read the cells of a spreadsheet's row as the fields and facts of a unit."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from catalog_review.core.formats import status
from catalog_review.core.formats.dates import parse_years
from catalog_review.core.formats.headings import HEADING_ELEMENTS
from catalog_review.core.formats.languages import language_codes
from catalog_review.core.formats.records import AUTHORITY_RECORD, FieldRecord, UnitRecord
from catalog_review.core.formats.tables.cells import slots_of
from catalog_review.core.formats.tables.columns import FACTS, STATUS_ROLES
from catalog_review.core.formats.tables.containers import LISTED, container_of, holders, number_in
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.grouping import Entry
from catalog_review.core.formats.tables.headings import authority_in
from catalog_review.core.formats.tables.layout import (
    ASPACE_BULK,
    ASPACE_UPDATE,
    ATOM_AUTHORITY,
    BOX_LIST,
    Layout,
)
from catalog_review.core.formats.tables.tree import RowPlacement
from catalog_review.core.formats.text import plain

# Excel counts days from 1900, and shows the count where a cell has lost its date format.
_DAY_COUNT = re.compile(r"[1-5]\d{4}([.,]\d+)?")
_BOX = re.compile(r"box ?\d+\w?", re.I)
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
        self.fact_columns = {role: layout.with_role(role) for role in FACTS}
        self.indexes = {header_key(column.label): column.index for column in layout.columns}
        self.holders = list(holders(layout.columns))
        has_several = self.format == BOX_LIST and len(layout.sheets) > 1
        self.sheet_markings = [sheet.marking if has_several else "" for sheet in layout.sheets]
        self.questions = [
            (column, self._public_answers(role))
            for role in STATUS_ROLES
            for column in self.fact_columns[role]
        ]

    def _public_answers(self, role: str) -> frozenset[str]:
        if role == "status":
            # AtoM shows every authority record, so only a draft is held back.
            return status.TO_STATUS | ({"", "revised"} if self.format == ATOM_AUTHORITY else set())
        if role == "publish":
            return status.TO_ARCHIVESSPACE if self.format == ASPACE_BULK else status.TO_PUBLISH
        return status.TO_INTERNAL

    def values(self, row: Row, role: str) -> tuple[str, ...]:
        found: tuple[str, ...] = ()
        for column in self.fact_columns[role]:
            if cell := row.cells[column.index]:
                found += _values_in(cell, column.separator)
        return found

    def value(self, row: Row, role: str) -> str:
        for column in self.fact_columns[role]:
            if found := _values_in(row.cells[column.index], column.separator):
                return found[0]
        return ""

    def level(self, row: Row) -> str:
        level = self.value(row, "level")
        if self.format == ATOM_AUTHORITY:
            return AUTHORITY_RECORD
        if "citablereference" in self.indexes:
            return _DISCOVERY_LEVELS.get(level, level)
        return header_key(LISTED.sub(r"\2", level[:200]) if "[" in level else level)

    def place(self, entry: Entry, group: int | None) -> RowPlacement:
        row, value = self.facts_of(entry), self.value
        typed = self.holders if self.format == BOX_LIST else ()
        numbers = [number_in(row.cells[one.column.index], one.kind).casefold() for one in typed]
        while numbers and not numbers[-1]:
            numbers.pop()
        return RowPlacement(
            row.line,
            value(row, "id"),
            value(row, "parent"),
            value(row, "reference"),
            value(row, "depth"),
            entry.grouping or self.level(row),
            tuple(numbers),
            group,
            value(row, "collection").casefold(),
        )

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

    def markings(self, entry: Entry) -> Iterator[tuple[str, bool]]:
        """What hides a unit, and whether that makes it internal rather than a draft."""
        if self.format == ASPACE_UPDATE and not self.fact_columns["publish"]:
            yield NO_PUBLISH_COLUMN, False
        if found := self.sheet_markings[entry.sheet]:
            yield found, True
        for column, public in self.questions:
            # AtoM needs the status on only one of a record's translations.
            answer = next(filter(str.strip, [row.cells[column.index] for row in entry.rows]), "")
            if found := _marking(column.label, answer, public):
                yield found, column.role != "status" or status.says_internal(answer)

    def has_status(self, row: Row) -> bool:
        return any(self.value(row, role) for role in STATUS_ROLES)

    def container(self, entry: Entry, row: Row) -> str:
        """A workbook may have a sheet for each box."""
        own, sheet = container_of(row.cells, self.holders), self.layout.tables[entry.sheet].sheet
        if not (sheet and _BOX.fullmatch(sheet)) or entry.title or "box" in own.casefold():
            return own
        return f"{sheet}, {own}" if own else sheet

    def fields(self, entry: Entry) -> list[FieldRecord]:
        return [
            slot.field.having(authority_in(slot.column, slot.row.cells, self.indexes))
            if slot.field.element in HEADING_ELEMENTS
            else slot.field
            for slot in slots_of(entry.rows, entry.text_columns(self.layout))
        ]

    def unit(self, entry: Entry, place: RowPlacement, parent: int | None) -> UnitRecord:
        row = self.facts_of(entry)
        unit = UnitRecord(
            entry.position,
            parent,
            self.fields(entry),
            identifier=place.identifier,
            reference_code=place.reference,
            level=place.level,
            material_languages=[*_languages(" ".join(self.values(row, "language")))],
            description_language="".join(_languages(self.value(row, "description_language"))[:1]),
            written_year=parse_years(" ".join(self.values(row, "written")[-1:]))[0],
            container=self.container(entry, row),
        )
        ends = self.values(row, "start") + self.values(row, "end")
        dates = self.values(row, "dates")
        if any(map(_DAY_COUNT.fullmatch, dates + ends)):
            self.lines_with_day_counts.append(row.line)
        expressed = "; ".join(dates)
        span = parse_years("; ".join(ends))
        unit.year_from, unit.year_to = span if span[0] else parse_years(expressed)
        years = (str(year) for year in (unit.year_from, unit.year_to) if year)
        unit.dates = expressed or "–".join(dict.fromkeys(years))
        if parent is None:
            collection = "finding_aid_id" if self.format == ASPACE_BULK else "collection"
            for key, role in ((collection, "collection"), ("repository", "repository")):
                if value := self.value(row, role):
                    unit.extra[key] = value
        return unit


# Most facts recur on row after row.
_languages = lru_cache(maxsize=256)(language_codes)


@lru_cache(maxsize=4096)
def _values_in(cell: str, separator: str) -> tuple[str, ...]:
    texts = [plain(value) for value in (cell.split(separator) if separator else [cell])]
    return tuple([" ".join(text.split()) for text in texts if text not in ("", "NULL")])


@lru_cache(maxsize=256)
def _marking(question: str, answer: str, public: frozenset[str]) -> str:
    return status.marking(question, unicodedata.normalize("NFKC", plain(answer)), public)
