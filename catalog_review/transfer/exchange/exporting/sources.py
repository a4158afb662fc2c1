"""Each source in its own format and under its own name, with the revisions applied."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Restriction, Source, Unit
from catalog_review.core.errors import Refused
from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats import registry
from catalog_review.core.formats.archivesspace.records import FETCHED
from catalog_review.core.formats.fields import LeftOut
from catalog_review.core.formats.records import (
    Edits,
    FieldRecord,
    FormatError,
    ReadLog,
    RecordTooLong,
    UnitEdit,
)
from catalog_review.core.formats.tables.workbook import WRITTEN_AS_XLSX, is_workbook
from catalog_review.transfer.exchange.exporting.changes import (
    UnsentChange,
    changes_by_unit,
    restricted_conflicts,
    sources_that_may_differ,
)
from catalog_review.transfer.exchange.exporting.downloads import digest_of
from catalog_review.transfer.exchange.exporting.headings import new_authorities
from catalog_review.transfer.exchange.exporting.notes import (
    header_entry,
    revision_note,
    without_quotations,
)
from catalog_review.transfer.exchange.exporting.remnants import Remnants
from catalog_review.transfer.exchange.models import Conflict, ExportPolicy

# A larger file takes more than a second or two to write and search.
LARGEST_PREVIEWED = 1_000_000
WORKBOOK_PACKING = 10

NO_FILE = "It was fetched, so there is no file. Send its revisions under Connected systems."
_STAFF_ONLY = "it is for staff only, and this format would publish it."
_NO_PUBLISHED_CELL = "its row has no cell that could be published with it. Add it in the catalogue."
_RESERVED_ON_WINDOWS = re.compile(
    r'[<>:"/\\|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))|\.$', re.I
)


@dataclass(frozen=True)
class Exported:
    """The file that was written, if one could be, and what its reader should know."""

    path: Path | None
    messages: list[str]
    # It was left out without fault: it is the imported file byte for byte, or it was fetched.
    is_unchanged: bool = False


def exportable_sources() -> QuerySet[Source]:
    """Not those that were withdrawn, or whose records have all come again in later harvests."""
    live = Fonds.objects.filter(source=OuterRef("pk"), withdrawn=False)
    return Source.objects.filter(Exists(live))


Changed = list[tuple[Unit, list[UnsentChange]]]


def edits_of(source: Source) -> Edits:
    return _edits(list(changes_by_unit(source)), source)


def _edits(changed: Changed, source: Source, left_out: Collection[int] = ()) -> Edits:
    """`left_out` are the ids of fields that the file cannot hold."""
    keep_earlier = ExportPolicy.current().keep_earlier_wording
    units, times = {}, []
    authorities = new_authorities(change for _, changes in changed for change in changes)
    for unit, all_changes in changed:
        if not (changes := [change for change in all_changes if change.field.pk not in left_out]):
            continue
        edit = units[unit.position] = UnitEdit()
        for change in changes:
            authority = authorities.get(change.field.pk)
            if change.field.occurrence is None:
                edit.additions.append(_addition(change).having(authority))
            else:
                key = change.element, change.field.occurrence
                edit.texts[key] = change.text
                edit.authorities |= {key: authority} if authority else {}
            times.append(change.field.current.recorded_at)
        if note := revision_note(changes, keep_earlier):
            edit.additions.append(FieldRecord("processing", note))
    # MARC records the time as well as the day.
    latest = timezone.localtime(max(times, default=source.imported_at))
    return Edits(units, latest, header_entry(len(units)))


def _addition(change: UnsentChange) -> FieldRecord:
    field = change.field
    return FieldRecord(
        field.element, change.text, internal=field.internal and not field.unit.internal
    )


def write_source(source: Source, out: Path, as_marcxml: bool = False) -> list[str]:
    """Returns what the file's reader should know. `out` appears whole or not at all."""
    changed = list(changes_by_unit(source, over_restricted=True))
    if Source.objects.get(pk=source.pk).imported_at != source.imported_at:
        raise Refused(f"A new version of {source.name} has just been imported. Export it again.")
    remnants = Remnants(source, (change for _, changes in changed for change in changes))
    partial = out.with_name(f".{source.pk}.partial")
    try:
        with local_copy(source.file, source.name) as original:

            def write(left_out: Collection[int] = ()) -> list[LeftOut]:
                edits = _edits(changed, source, left_out)
                _unquote_restricted(source, original, edits)
                if as_marcxml:
                    registry.write_as_marcxml(original, edits, partial)
                    return []
                return registry.write(original, source.format, edits, partial, source.mapping)

            unwritten = write()
            # The processing notes must not say that these were added.
            if homeless := _changes_among(unwritten, changed):
                unwritten = write({change.field.pk for change in homeless})
            is_converted = is_workbook(partial) and not is_workbook(original)
        messages = _left_out_messages(homeless, unwritten, changed, remnants)
        messages += [WRITTEN_AS_XLSX] * is_converted
        messages += remnants.messages(partial, "marcxml" if as_marcxml else source.format)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
    return messages


def _changes_among(unwritten: list[LeftOut], changed: Changed) -> list[UnsentChange]:
    keys = {(position, note.element, note.text) for position, note in unwritten}
    return [
        change
        for unit, changes in changed
        for change in changes
        if change.is_addition and (unit.position, change.element, change.text) in keys
    ]


def _left_out_messages(
    homeless: list[UnsentChange], notes: list[LeftOut], changed: Changed, remnants: Remnants
) -> list[str]:
    messages = [
        f"The {change.field.label}{remnants.of_unit(change.field)} is left out: "
        + (_STAFF_ONLY if _addition(change).internal else _NO_PUBLISHED_CELL)
        for change in homeless
    ]
    positions = {position for position, _ in notes}
    return messages + [
        f"The processing note{remnants.of_unit(changes[0].field)} is left out: {_NO_PUBLISHED_CELL}"
        for unit, changes in changed
        if unit.position in positions
    ]


def _unquote_restricted(source: Source, original: Path, edits: Edits) -> None:
    """Once an export has come back, the source's own notes may quote what is now restricted."""
    restricted = Restriction.objects.filter(revision__field__unit__fonds__source=source)
    texts: dict[int, list[str]] = defaultdict(list)
    for position, text in restricted.values_list(
        "revision__field__unit__position", "revision__text"
    ):
        texts[position].append(text)
    if not texts:
        return
    for unit in registry.read(original, source.format, ReadLog(), source.mapping):
        for note in unit.fields:
            if (
                shorter := without_quotations(note.text, texts.get(unit.position, []))
            ) != note.text:
                edit = edits.units.setdefault(unit.position, UnitEdit())
                edit.texts.setdefault((note.element, note.occurrence), shorter)
                edits.revised_on = timezone.localtime()
                edits.summary = header_entry(len(edits.units))


def export_source(source: Source, folder: Path, taken: set[str]) -> Exported:
    """Write into the folder under a name that is not in `taken`, and add that name to it."""
    if source.format == FETCHED:
        return Exported(None, [NO_FILE], is_unchanged=True)
    messages = []
    if overruled := restricted_conflicts(source).count():
        messages.append(
            "Conflicts in which our wording is written, because the file's may repeat restricted "
            f"words: {overruled:,}. Have a manager resolve them before you use this file."
        )
    if waiting := Conflict.objects.filter(field__unit__fonds__source=source).count() - overruled:
        messages.append(f"Revisions left out until their conflicts are resolved: {waiting:,}.")
    path = folder / free_name(source.name, taken)
    try:
        try:
            messages += write_source(source, path)
        except RecordTooLong as error:
            path = folder / free_name(f"{PurePath(source.name).stem}.xml", taken)
            messages.append(f"{error} It was written as MARCXML instead.")
            messages += write_source(source, path, as_marcxml=True)
    except (FormatError, Refused) as error:
        return Exported(None, [str(error)])
    if WRITTEN_AS_XLSX in messages and path.suffix.lower() != ".xlsx":
        path = path.replace(folder / free_name(f"{PurePath(source.name).stem}.xlsx", taken))
    if path.name != source.name:
        messages.append(f"Written as {path.name}.")
    return Exported(path, messages)


def export_preview(source: Source) -> list[str] | None:
    """What an export would say now, or None if the file is too large to try while a page loads."""
    if source.format == FETCHED:
        return []
    packing = WORKBOOK_PACKING if source.name.lower().endswith((".xlsx", ".xlsm", ".ods")) else 1
    if source.file.size * packing > LARGEST_PREVIEWED:
        return None
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "preview")
        try:
            with suppress(RecordTooLong):
                return write_source(source, out)
            return write_source(source, out, as_marcxml=True)
        except (FormatError, Refused) as error:
            return [str(error)]


def export_sources(folder: Path, changed_only: bool = False) -> Iterator[tuple[Source, Exported]]:
    """One source that cannot be written does not hold up the others."""
    taken: set[str] = set()
    candidates = sources_that_may_differ() if changed_only else None
    for source in exportable_sources().select_related("file").order_by("pk"):
        if candidates is not None and source.pk not in candidates:
            # Each file has the name that a whole export gives it, so it replaces the right one.
            free_name(source.name, taken)
            continue
        exported = export_source(source, folder, taken)
        if changed_only and exported.path and digest_of(exported.path) == source.file.sha256:
            exported.path.unlink()
            exported = Exported(None, exported.messages, is_unchanged=True)
        yield source, exported


def free_name(name: str, taken: set[str]) -> str:
    """A name that every system accepts. Different finding aids may have come with the same one."""
    path = PurePath(_RESERVED_ON_WINDOWS.sub("_", name))
    stem = path.stem.encode()[:220].decode(errors="ignore")
    name, number = stem + path.suffix[:20], 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} ({number}){path.suffix[:20]}"
    taken.add(name.casefold())
    return name
