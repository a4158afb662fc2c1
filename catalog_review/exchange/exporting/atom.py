"""A CSV file for AtoM's "update matches" import, and the changes that it cannot carry."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, field

from catalog_review.catalog.models import Field, Source, Unit
from catalog_review.exchange.exporting.changes import Change, changes_by_unit
from catalog_review.exchange.exporting.notes import revision_note
from catalog_review.exchange.models import ExportPolicy
from catalog_review.files.storage import local_copy
from catalog_review.formats.spreadsheet import Sheet, guard_for_catalogue
from catalog_review.formats.tables.cells import LABELS, slots_of, unit_rows
from catalog_review.formats.tables.columns import ATOM_REPLACED
from catalog_review.formats.tables.delimited import Row
from catalog_review.formats.tables.grid import header_key
from catalog_review.formats.tables.layout import ATOM_CSV, find_layout

FORMATS = (ATOM_CSV, "ead")
# There is no parentId: one that AtoM cannot resolve would move the record.
MATCHED_ON = ("legacyId", "identifier", "title", "repository", "culture")
_REPLACED_COLUMNS = {
    header_key(name): name
    for name in (*ATOM_REPLACED.values(), "alternateTitle", "revisionHistory")
}

SHARED = "AtoM keeps this in an authority record that other descriptions share. Edit that record."
APPENDED = "AtoM would add the new wording and keep the old beside it. Edit the record in AtoM."
NO_ID = "With no legacyId, AtoM finds a record by its title, so the title cannot be changed."
NO_MATCH = "With no legacyId, AtoM needs a title and an identifier to find the record."
NO_CULTURE = "AtoM would file this as an English translation. Import its CSV export here instead."
STAFF_ONLY = "This text is for staff only, and AtoM would publish it."


@dataclass(frozen=True)
class Origin:
    """The cells by which AtoM knows a unit, and the column that holds one of its fields."""

    keys: dict[str, str]
    column: str
    # Whether the field is all that its column holds.
    alone: bool = True


@dataclass
class Update:
    rows: list[dict[str, str]] = field(default_factory=list)
    applied: int = 0
    by_hand: list[tuple[Unit, Change, str]] = field(default_factory=list)
    changes_titles: bool = False

    def csv(self) -> bytes:
        used = dict.fromkeys(name for row in self.rows for name, cell in row.items() if cell)
        header = [*dict.fromkeys(["legacyId", "title", *used])]
        buffer = io.StringIO()
        rows = ([guard_for_catalogue(row.get(name, "")) for name in header] for row in self.rows)
        csv.writer(buffer, lineterminator="\n").writerows([header, *rows])
        return buffer.getvalue().encode()

    def by_hand_sheet(self) -> Sheet:
        rows = (
            (unit.identifier, unit.reference_code, str(unit), change.field.label, change.text, why)
            for unit, change, why in self.by_hand
        )
        header = ("legacyId", "reference", "unit", "field", "new wording", "why")
        return Sheet("To do by hand", header, rows)


def update_for(source: Source) -> Update:
    changed = {unit.position: (unit, changes) for unit, changes in changes_by_unit(source)}
    keep_earlier = ExportPolicy.current().keep_earlier_wording
    origins_of = _origins_in_csv if source.format == ATOM_CSV else _origins_in_ead
    update = Update()
    for unit, changes, origins in origins_of(source, changed):
        # Translations are rows of their own, next to each other.
        by_culture: dict[str, dict[str, str]] = {}
        applied = []
        for change, origin in zip(changes, origins, strict=True):
            if why := _obstacle(unit, change, origin):
                update.by_hand.append((unit, change, why))
                continue
            row = by_culture.setdefault(origin.keys.get("culture", ""), dict(origin.keys))
            if change.is_addition and change.element in LABELS:
                _append(row, "generalNote", LABELS[change.element] + change.text)
            else:
                row[_REPLACED_COLUMNS[header_key(origin.column)]] = change.text
                update.changes_titles |= change.element == "title"
            applied.append(change)
        if rows := list(by_culture.values()):
            note = LABELS["processing"] + revision_note(applied, keep_earlier)
            _append(rows[0], "archivistNote", note)
            update.rows += rows
            update.applied += len(applied)
    return update


def _obstacle(unit: Unit, change: Change, origin: Origin) -> str:
    if change.field.internal and not unit.internal:
        return STAFF_ONLY
    if not origin.keys.get("legacyId"):
        if change.element == "title":
            return NO_ID
        if not (origin.keys.get("title") and origin.keys.get("identifier")):
            return NO_MATCH
        if unit.description_language not in ("", "eng") and not origin.keys.get("culture"):
            return NO_CULTURE
    if change.is_addition and change.element in LABELS:
        return ""
    if change.element in ("biography", "creator"):
        return SHARED
    return "" if origin.alone and header_key(origin.column) in _REPLACED_COLUMNS else APPENDED


def _append(row: dict[str, str], column: str, text: str) -> None:
    row[column] = "|".join(filter(None, [row.get(column), text.replace("|", "¦")]))


Changed = dict[int, tuple[Unit, list[Change]]]
Located = Iterator[tuple[Unit, list[Change], list[Origin]]]


def _origins_in_csv(source: Source, changed: Changed) -> Located:
    with local_copy(source.file, source.name) as path:
        layout = find_layout(path, format=ATOM_CSV)
        indexes = {header_key(column.label): column.index for column in layout.columns}
        texts = [column for column in layout.columns if column.element]

        def keys(row: Row) -> dict[str, str]:
            found = (name for name in MATCHED_ON if header_key(name) in indexes)
            return {name: row.cells[indexes[header_key(name)]].strip() for name in found}

        for position, rows in unit_rows(layout):
            if position not in changed:
                continue
            unit, changes = changed[position]
            slots = slots_of(rows, texts)
            cells = [(slot.row.line, slot.column.index) for slot in slots]
            known = {
                (slot.field.element, slot.field.occurrence): Origin(
                    keys(slot.row), slot.column.label, alone=cells.count(cell) == 1
                )
                for slot, cell in zip(slots, cells, strict=True)
            }
            origins = [
                Origin(keys(rows[0]), ATOM_REPLACED.get(change.element, ""))
                if change.field.occurrence is None
                else known[change.element, change.field.occurrence]
                for change in changes
            ]
            yield unit, changes, origins


def _origins_in_ead(source: Source, changed: Changed) -> Located:
    for unit, changes in changed.values():
        fields = Field.objects.filter(unit=unit, withdrawn=False).order_by("occurrence")
        imported = list(fields.values_list("element", "imported__text"))
        elements = [element for element, _ in imported]
        top = [*unit.ancestors(), unit][0]
        keys = {
            "identifier": unit.reference_code,
            "title": next((text for element, text in imported if element == "title" and text), ""),
            "repository": top.extra.get("repository", ""),
        }
        origins = [
            Origin(keys, ATOM_REPLACED.get(change.element, ""), elements.count(change.element) == 1)
            for change in changes
        ]
        yield unit, changes, origins
