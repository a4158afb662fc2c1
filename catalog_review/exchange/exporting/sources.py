"""Each source in its own format and under its own name, with the revisions applied."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePath

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Restriction, Source
from catalog_review.errors import Refused
from catalog_review.exchange.exporting.changes import changes_by_unit
from catalog_review.exchange.exporting.notes import header_entry, revision_note, without_quotations
from catalog_review.exchange.models import Conflict, ExportPolicy
from catalog_review.files.storage import local_copy
from catalog_review.formats import registry
from catalog_review.formats.records import (
    Edits,
    FieldRecord,
    Findings,
    FormatError,
    RecordTooLong,
    UnitEdit,
)

_RESERVED_ON_WINDOWS = re.compile(
    r'[<>:"/\\|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))|\.$', re.I
)


@dataclass(frozen=True)
class Exported:
    """The file that was written, if one could be, and what its reader should know."""

    path: Path | None
    messages: list[str]


def exportable_sources() -> QuerySet[Source]:
    """Not those that were withdrawn, or whose records have all come again in later harvests."""
    live = Fonds.objects.filter(source=OuterRef("pk"), withdrawn=False)
    return Source.objects.filter(Exists(live))


def edits_of(source: Source) -> Edits:
    keep_earlier = ExportPolicy.current().keep_earlier_wording
    units, latest = {}, date.min
    for unit, changes in changes_by_unit(source):
        edit = units[unit.position] = UnitEdit()
        for change in changes:
            field = change.field
            if field.occurrence is None:
                internal = field.internal and not unit.internal
                edit.additions.append(FieldRecord(field.element, change.text, internal=internal))
            else:
                edit.texts[field.element, field.occurrence] = change.text
            latest = max(latest, change.revised_on)
        edit.additions.append(FieldRecord("processing", revision_note(changes, keep_earlier)))
    return Edits(units, latest, header_entry(len(units)))


def write_source(source: Source, out: Path, as_marcxml: bool = False) -> None:
    """`out` appears whole or not at all."""
    edits = edits_of(source)
    if Source.objects.get(pk=source.pk).imported_at != source.imported_at:
        raise Refused(f"A new version of {source.name} has just been imported. Export it again.")
    partial = out.with_name(f".{source.pk}.partial")
    try:
        with local_copy(source.file, source.name) as original:
            _unquote_restricted(source, original, edits)
            if as_marcxml:
                registry.write_as_marcxml(original, edits, partial)
            else:
                registry.write(original, source.format, edits, partial, source.mapping)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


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
    for unit in registry.read(original, source.format, Findings(), source.mapping):
        for note in unit.fields:
            if (
                shorter := without_quotations(note.text, texts.get(unit.position, []))
            ) != note.text:
                edit = edits.units.setdefault(unit.position, UnitEdit())
                edit.texts.setdefault((note.element, note.occurrence), shorter)
                edits.revised_on = max(edits.revised_on, timezone.localdate())
                edits.summary = header_entry(len(edits.units))


def export_source(source: Source, folder: Path, taken: set[str]) -> Exported:
    """Write into the folder under a name that is not in `taken`, and add that name to it."""
    messages = []
    if waiting := Conflict.objects.filter(field__unit__fonds__source=source).count():
        messages.append(f"Revisions left out until their conflicts are resolved: {waiting:,}.")
    path = folder / free_name(source.name, taken)
    try:
        try:
            write_source(source, path)
        except RecordTooLong as error:
            path = folder / free_name(f"{PurePath(source.name).stem}.xml", taken)
            write_source(source, path, as_marcxml=True)
            messages.append(f"{error} It was written as MARCXML instead.")
    except (FormatError, Refused) as error:
        return Exported(None, [str(error)])
    if path.name != source.name:
        messages.append(f"Written as {path.name}.")
    return Exported(path, messages)


def export_sources(folder: Path) -> Iterator[tuple[Source, Exported]]:
    """One source that cannot be written does not hold up the others."""
    taken: set[str] = set()
    for source in exportable_sources().select_related("file").order_by("pk"):
        yield source, export_source(source, folder, taken)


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
