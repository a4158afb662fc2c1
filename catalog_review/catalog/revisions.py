"""Revise, add and withdraw fields. Every change appends a revision."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.privacy import withhold_on_revising
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import reserve_ids
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text


class EditConflict(Refused):
    """Somebody else changed the field first."""

    def __init__(self, current: Revision) -> None:
        super().__init__("This description was changed while you were editing it.")
        self.current = current


@dataclass(frozen=True)
class Wording:
    """New text for a field, and the revision that its writer was reading."""

    based_on: Revision
    text: str
    # The earlier version that this brings back. Its wording keeps the date that it had.
    restores: Revision | None = None
    # The field is a heading that is to go, so there is no text.
    removes: bool = False


@transaction.atomic
def revise(
    field: Field, text: str, *, author: User, reason: str, based_on: int, batch: UUID | None = None
) -> Revision:
    """Add an archivist's wording. `based_on` is the id of the revision that they were reading."""
    current = lock_current([field.pk])[field.pk]
    if current.pk != based_on:
        raise EditConflict(current)
    (field.current,) = append_revisions(
        [Wording(current, text)], author=author, reason=reason, batch=batch
    )
    return field.current


def lock_current(field_ids: Iterable[int]) -> dict[int, Revision]:
    """The current revisions by field id. They stay current until the transaction ends."""
    fields = Field.objects.select_for_update(no_key=True).filter(pk__in=field_ids).order_by("pk")
    ids = list(fields.values_list("current", flat=True))
    revisions = Revision.objects.filter(pk__in=ids).select_related("field")
    return {revision.field_id: revision for revision in revisions}


@transaction.atomic
def append_revisions(
    wordings: Sequence[Wording], *, author: User, reason: str, batch: UUID | None = None
) -> list[Revision]:
    """Revise many fields at once. Each wording is based on a revision from `lock_current`."""
    reason = _checked_reason(author, reason)
    revisions = []
    for wording in wordings:
        before, restored = wording.based_on, wording.restores
        text = restored.text if restored else "" if wording.removes else checked_text(wording.text)
        if text == before.text:
            raise Refused("The wording is the same as before, so there is nothing to save.")
        revisions.append(
            Revision(
                field=before.field,
                sequence=before.sequence + 1,
                text=text,
                author=author,
                reason=reason,
                written_year=restored.written_year if restored else timezone.localdate().year,
                batch=batch,
            )
        )
    Revision.objects.bulk_create(revisions)
    withhold_on_revising(revisions)
    latest = Revision.objects.filter(field=OuterRef("pk")).order_by("-sequence").values("pk")[:1]
    Field.objects.filter(pk__in=[revision.field_id for revision in revisions]).update(
        current=Subquery(latest)
    )
    gone = [revision.field_id for revision in revisions if not revision.text]
    back = [wording.based_on.field_id for wording in wordings if not wording.based_on.text]
    Field.objects.filter(pk__in=gone).update(withdrawn=True)
    Field.objects.filter(pk__in=back).update(withdrawn=False)
    units_changed(revision.field.unit_id for revision in revisions)
    return revisions


@transaction.atomic
def add_fields(
    internal_by_unit: Mapping[int, bool],
    element: str,
    text: str,
    *,
    author: User,
    reason: str,
    batch: UUID | None = None,
) -> list[Field]:
    """Add a note that the source lacks, such as context or a content warning, to each unit."""
    reason, text = _checked_reason(author, reason), checked_text(text)
    revision_ids = reserve_ids(Revision, len(internal_by_unit))
    fields = Field.objects.bulk_create(
        Field(unit_id=unit_id, element=element, internal=internal, current_id=revision_id)
        for (unit_id, internal), revision_id in zip(
            internal_by_unit.items(), revision_ids, strict=True
        )
    )
    for field in fields:
        field.current = Revision(
            pk=field.current_id,
            field=field,
            sequence=1,
            text=text,
            author=author,
            reason=reason,
            written_year=timezone.localdate().year,
            batch=batch,
        )
    Revision.objects.bulk_create(field.current for field in fields)
    units_changed(internal_by_unit)
    return fields


@transaction.atomic
def withdraw_fields(fields: Sequence[Field]) -> None:
    """Take back notes that were added here. Their revisions stay."""
    Field.objects.filter(pk__in=[field.pk for field in fields]).update(withdrawn=True)
    units_changed(field.unit_id for field in fields)


def checked_text(text: str) -> str:
    if not (cleaned := clean_text(text)):
        raise Refused("A description cannot be left empty.")
    return cleaned


def _checked_reason(author: User, reason: str) -> str:
    check_role(author, Role.ARCHIVIST)
    if not (cleaned := clean_text(reason)):
        raise Refused("Give a reason for the revision.")
    return cleaned
