"""Add our dated processing note to a record, and correct it after an undo or a restriction."""

from collections.abc import Iterator
from copy import copy

from catalog_review.catalog.models import Revision
from catalog_review.catalog.visibility import not_withheld, unrestricted
from catalog_review.core.formats.archivesspace.content import as_content
from catalog_review.core.formats.archivesspace.records import Json, Rejected
from catalog_review.transfer.exchange.exporting.changes import UnsentChange, change_of
from catalog_review.transfer.exchange.exporting.notes import (
    is_revision_note,
    revision_note,
    without_quotations,
)
from catalog_review.transfer.exchange.models import ExportPolicy
from catalog_review.transfer.remote.archivesspace.notes import new_note, remove_note
from catalog_review.transfer.remote.models import TransferItem


def change_made_by(entry: TransferItem, is_published: bool) -> UnsentChange:
    """`is_published` says whether the public could read the wording that is replaced there."""
    # ArchivesSpace may not have what the last imported file has.
    field = copy(entry.revision.field)
    field.current, field.imported = entry.revision, entry.replaces
    field.occurrence = 0 if entry.replaces else None
    quotable = Revision.objects.filter(
        unrestricted("pk"), not_withheld("pk"), pk=entry.replaces_id or 0
    )
    return change_of(field, not (is_published and quotable.exists()))


def add_processing_note(changes: list[UnsentChange], record: Json) -> str:
    publish = not changes[0].field.unit.internal
    text = revision_note(changes, ExportPolicy.current().keep_earlier_wording)
    try:
        note = new_note("processinfo", text, publish)
    except Rejected:
        text = revision_note(changes, keep_earlier_wording=False)
        note = new_note("processinfo", text, publish)
    if text and all(part["content"] != as_content(text) for _, part in _our_notes(record)):
        record.setdefault("notes", []).append(note)
    return text


def quotes(text: str, version: Revision) -> bool:
    return without_quotations(text, [version.text]) != text


def remove_quotation(version: Revision, record: Json) -> bool:
    """Returns whether the record had it."""
    stored, found = as_content(" ".join(version.text.split())), False
    for _, part in _our_notes(record):
        if (shorter := without_quotations(part["content"], [stored])) != part["content"]:
            part["content"], found = shorter, True
    return found


def remove_mention(label: str, record: Json) -> None:
    """Stop saying that a note with this label was added or revised, once none is left."""
    if any(note.get("label") == label for note in record["notes"]):
        return
    for note, part in list(_our_notes(record)):
        opening, colon, rest = part["content"].partition(": ")
        listed, stop, quotations = rest.partition(".")
        kept = [item for item in listed.split("; ") if item.rpartition(" ")[0] != label]
        if kept:
            part["content"] = f"{opening}{colon}{'; '.join(kept)}{stop}{quotations}"
        elif not quotations and len(note["subnotes"]) == 1:
            remove_note(note, record)


def _our_notes(record: Json) -> Iterator[tuple[Json, Json]]:
    for note in record.get("notes", ()):
        for part in note.get("subnotes", ()):
            if is_revision_note(part.get("content", "")):
                yield note, part
