"""A CSV file for AtoM's "update matches" import, and the changes that it cannot carry."""

import csv
import io
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from catalog_review.catalog.models import Field, Source, Unit
from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats.spreadsheet import Sheet, guard_for_catalogue
from catalog_review.core.formats.tables.atom_columns import ATOM_REPLACED, is_piped
from catalog_review.core.formats.tables.cells import LABELS
from catalog_review.core.formats.tables.headings import atom_column
from catalog_review.core.formats.tables.layout import ATOM_CSV
from catalog_review.core.formats.tables.spacing import respelled
from catalog_review.core.formats.tables.writer import fit
from catalog_review.transfer.exchange.exporting.atom import records as why
from catalog_review.transfer.exchange.exporting.atom.from_csv import records_in_csv
from catalog_review.transfer.exchange.exporting.atom.from_ead import SOFT_LINE_END, records_in_ead
from catalog_review.transfer.exchange.exporting.atom.records import (
    AtomQuestion,
    AtomRecord,
    CellField,
)
from catalog_review.transfer.exchange.exporting.changes import UnsentChange, changes_by_unit
from catalog_review.transfer.exchange.exporting.headings import new_authorities
from catalog_review.transfer.exchange.exporting.notes import revision_note
from catalog_review.transfer.exchange.exporting.sheets import REMOVED
from catalog_review.transfer.exchange.models import ExportPolicy

FORMATS = (ATOM_CSV, "ead")
ANSWERS = {"yes": True, "no": False}

_COMMAND = 'php symfony csv:import --update="match-and-update" {} --skip-unmatched --index FILE'
_NOTE_COLUMNS = ("generalNote", "archivistNote")
# AtoM reads 60,000 bytes of a line. This leaves room for commas and quotation marks.
_LONGEST_ROW = 59_900
_MISREAD_BACKSLASH = re.compile(r'\\("|$)')

Row = dict[str, str]


@dataclass
class Update:
    rows: list[Row] = field(default_factory=list)
    applied: int = 0
    by_hand: list[tuple[Unit, UnsentChange, str]] = field(default_factory=list)
    changes_titles: bool = False
    # How many updated records get no processing note.
    without_note: int = 0
    # The slugs of the fonds within which AtoM must match, if the rows have no ids.
    fonds: list[str] = field(default_factory=list)
    question: AtomQuestion | None = None
    answer: bool | None = None

    @property
    def commands(self) -> list[str]:
        options = [f"--limit={shlex.quote(slug)}" for slug in self.fonds] or ["--roundtrip"]
        return [_COMMAND.format(option) for option in options] if self.rows else []

    def csv(self) -> bytes:
        # AtoM records the legacyId of each row that it matches, even if that is blank.
        header = [*dict.fromkeys(["legacyId", *(name for row in self.rows for name in row)])]
        buffer = io.StringIO()
        rows = ([guard_for_catalogue(row.get(name, "")) for name in header] for row in self.rows)
        csv.writer(buffer).writerows([header, *rows])
        return buffer.getvalue().encode()

    def by_hand_sheet(self) -> Sheet:
        rows = (
            (unit.identifier, unit.reference_code, str(unit), change.field.label)
            + (change.text or REMOVED, why, change.earlier if _shows_earlier(change) else "")
            for unit, change, why in self.by_hand
        )
        header = ("legacyId", "reference", "unit", "field", "new wording", "why", "old heading")
        return Sheet("To do by hand", header, rows)


def _shows_earlier(change: UnsentChange) -> bool:
    """A record has many access points, so the new wording does not say which is meant."""
    return change.element == "subject" and change.quotable


def answer_in(query: Mapping[str, object]) -> bool | None:
    """The answer to an update's question, from the query of its page or its download."""
    return ANSWERS.get(str(query.get("answer")))


def update_for(source: Source, answer: bool | None = None) -> Update:
    """Until the update's `question` has an `answer`, the changes that hang on it are by hand."""
    changed = list(changes_by_unit(source))
    update = Update(answer=answer)
    if not changed:
        return update
    positions = {unit.position for unit, _ in changed}
    with local_copy(source.file, source.name) as path:
        if source.format == ATOM_CSV:
            found = records_in_csv(path, source.mapping, positions, answer)
        else:
            withheld = _with_restricted_titles(source)
            found = records_in_ead(path, positions - withheld, answer)
            found.records |= dict.fromkeys(withheld, AtomRecord(obstacle=why.RESTRICTED_TITLE))
    update.question = found.question
    keep_earlier = ExportPolicy.current().keep_earlier_wording
    for unit, changes in changed:
        record = found.records.get(unit.position) or AtomRecord(obstacle=why.NO_ID)
        _add_unit(update, unit, changes, record, keep_earlier)
    return update


def _with_restricted_titles(source: Source) -> set[int]:
    titles = Field.objects.filter(
        unit__fonds__source=source,
        unit__withdrawn=False,
        element="title",
        imported__restriction__isnull=False,
    )
    return set(titles.values_list("unit__position", flat=True))


def _add_unit(
    update: Update, unit: Unit, changes: list[UnsentChange], record: AtomRecord, keep_earlier: bool
) -> None:
    rows: dict[str, Row] = {}
    applied = []
    for change in changes:
        if obstacle := _write(_cell_for(unit, change, record), record, rows):
            update.by_hand.append((unit, change, obstacle))
        else:
            applied.append(change)
    if not applied:
        return
    # A note that cannot be sent with its quotations may still go without them.
    notes = (revision_note(applied, quoting) for quoting in (keep_earlier, False))
    update.without_note += all(
        note and _write(_note("processing", note, record), record, rows) for note in notes
    )
    # Translations follow the row of the record's own culture.
    update.rows += [rows[culture] for culture in record.keys if culture in rows]
    update.applied += len(applied)
    update.changes_titles |= any(change.element == "title" for change in applied)
    if record.fonds and record.fonds not in update.fonds:
        update.fonds.append(record.fonds)


def _cell_for(unit: Unit, change: UnsentChange, record: AtomRecord) -> CellField | str:
    """Return the cell that carries a change, or why there is none."""
    element, occurrence = change.element, change.field.occurrence
    if change.field.internal and not unit.internal:
        return why.STAFF_ONLY
    if element in ("biography", "creator"):
        return why.SHARED
    if element == "subject" and occurrence is not None:
        return why.TERM if change.text else why.UNLINK
    if record.obstacle:
        return record.obstacle
    if authority := new_authorities([change]).get(change.field.pk):
        return CellField(next(iter(record.keys)), atom_column(authority.type), fit(change.text))
    if occurrence is not None:
        old = record.cells.get((element, occurrence), why.NO_COLUMN)
    elif element in LABELS:
        return _note(element, change.text, record)
    elif element in ATOM_REPLACED and (element, 0) not in record.cells:
        old = CellField(next(iter(record.keys)), ATOM_REPLACED[element], "")
    else:
        return why.NO_COLUMN
    if isinstance(old, str):
        return old
    if "|" in change.text:
        return why.PIPE
    text = respelled(old.text, change.text)
    return CellField(
        old.culture, old.column, text.replace(SOFT_LINE_END, "\n") if record.fonds else text
    )


def _note(element: str, text: str, record: AtomRecord) -> CellField | str:
    column = _NOTE_COLUMNS[element == "processing"]
    if column in record.unsafe_notes:
        return why.TRANSLATED_NOTE
    # On a translation's row, a note would overwrite the translation of another.
    return CellField(next(iter(record.keys)), column, fit(LABELS[element] + text))


def _write(cell: CellField | str, record: AtomRecord, rows: dict[str, Row]) -> str:
    """Put a cell in its row, or return why that is not safe."""
    if isinstance(cell, str):
        return cell
    row = dict(rows.get(cell.culture) or record.keys[cell.culture])
    if is_piped(cell.column) and cell.column in row:
        row[cell.column] += "|" + cell.text
    elif cell.column in row:
        return why.NO_COLUMN
    else:
        row[cell.column] = cell.text
    if not row["publicationStatus"]:
        return why.NO_STATUS
    if "|" in row.get("title", "") + row.get("identifier", ""):
        return why.PIPE
    if any(map(_MISREAD_BACKSLASH.search, row.values())):
        return why.BACKSLASH
    if sum(len(text.encode()) + text.count('"') for text in row.values()) > _LONGEST_ROW:
        return why.TOO_LONG
    rows[cell.culture] = row
    return ""
