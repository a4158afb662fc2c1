"""Track which version of each field ArchivesSpace was last seen to hold.

Its API is a witness, in a preview or a fetch, and so is wording that is new in a file. A file that
repeats wording which a field has had here is not: it may be our own download, or an old export.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Field, Revision
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import FETCHED, Rejected
from catalog_review.transfer.remote.archivesspace.client import Stale
from catalog_review.transfer.remote.archivesspace.processing_notes import quotes
from catalog_review.transfer.remote.models import (
    DELIVERED,
    Holding,
    Instance,
    Quotation,
    Task,
    TransferItem,
    TransferOutcome,
)


def confirmed_versions(instance: Instance) -> QuerySet[Revision]:
    """A field's first one is the version that ArchivesSpace should have."""
    held = Holding.objects.filter(instance=instance, field=OuterRef("field"))
    repeated = Revision.objects.filter(
        field=OuterRef("field"), sequence__lt=OuterRef("sequence"), text=OuterRef("text")
    )
    is_news = (
        Q(author=None, field__imported__isnull=False)
        & ~Exists(repeated)
        & ~Exists(held.filter(seen_at__gt=OuterRef("recorded_at")))
    )
    is_held = Exists(held.filter(revision=OuterRef("pk")))
    is_fetched = Q(field__imported=F("pk"), field__unit__fonds__source__format=FETCHED) & ~Exists(
        held.filter(seen_at__gt=OuterRef("field__unit__fonds__source__imported_at"))
    )
    return Revision.objects.filter(is_news | is_held | is_fetched).order_by("-sequence")


def expected_version(field: Field, instance: Instance) -> Revision | None:
    """None for a note that ArchivesSpace does not have."""
    return confirmed_versions(instance).filter(field=field).first()


def replaceable_versions(entry: TransferItem) -> list[Revision | None]:
    """The versions that an entry may overwrite, the expected one first."""
    field, instance = entry.revision.field, entry.transfer.instance
    expected = expected_version(field, instance)
    # One of these may have arrived although its reply was lost, or have been typed in there.
    later = field.revisions.filter(sequence__gt=expected.sequence if expected else 0)
    versions = [expected, *later.filter(sequence__lt=entry.revision.sequence).order_by("sequence")]
    if imported_since_seen(instance).filter(field=field).exists():
        versions.append(field.imported)
    return versions


def imported_since_seen(instance: Instance) -> QuerySet[Holding]:
    return Holding.objects.filter(
        instance=instance, seen_at__lt=F("field__unit__fonds__source__imported_at")
    )


@transaction.atomic
def note_observations(entries: list[TransferItem]) -> None:
    for entry in entries:
        if entry.outcome == TransferOutcome.READY or entry.outcome in DELIVERED:
            _note(entry, entry.outcome in DELIVERED)


@contextmanager
def saving(entries: list[TransferItem]) -> Iterator[None]:
    """A save whose reply is lost may have arrived, so an undo must follow it all the same."""
    with transaction.atomic():
        for entry in entries:
            _note(entry, is_delivered=False, in_doubt=True)
            if entry.replaces and any(quotes(e.processing_note, entry.replaces) for e in entries):
                instance = entry.transfer.instance
                Quotation.objects.get_or_create(instance=instance, revision=entry.replaces)
    try:
        yield
    except (Rejected, Stale):
        note_observations(entries)
        raise


def note_done_by_hand(entry: TransferItem, is_done: bool) -> None:
    seen_since = Holding.objects.filter(
        instance=entry.transfer.instance, field=entry.revision.field, seen_at__gt=entry.settled_at
    )
    if not is_done and entry.task != Task.UNQUOTE and seen_since.exists():
        raise Refused("A later preview has compared this with ArchivesSpace. Go by that one.")
    entry.settled_at = timezone.now()
    _note(entry, is_done)


def _note(entry: TransferItem, is_delivered: bool, in_doubt: bool = False) -> None:
    instance, revision = entry.transfer.instance, entry.revision
    if entry.task == Task.UNQUOTE:
        quotation, _ = Quotation.objects.get_or_create(instance=instance, revision=revision)
        if is_delivered:
            quotation.delete()
        return
    if entry.task == Task.TAKE_BACK:
        held = None if is_delivered else revision
    else:
        held = revision if is_delivered else entry.replaces
    seen = {"revision": held, "seen_at": entry.settled_at, "in_doubt": in_doubt}
    Holding.objects.update_or_create(instance=instance, field=revision.field, defaults=seen)
