"""The only ways in which wording changes. Nothing is ever overwritten."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from catalog_review.accounts.access import check_role
from catalog_review.accounts.models import Role, User
from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.models import Field, Restriction, Revision, Unit
from catalog_review.database import reserve_ids
from catalog_review.errors import Refused
from catalog_review.formats.text import clean_text


class EditConflict(Refused):
    """Somebody else changed the field first."""

    def __init__(self, current: Revision) -> None:
        super().__init__("This description was changed while you were editing it.")
        self.current = current


@transaction.atomic
def revise(
    field: Field, text: str, *, author: User, reason: str, based_on: int, batch: UUID | None = None
) -> Revision:
    """Add an archivist's wording. `based_on` is the id of the revision that they were reading."""
    revision = append_revision(
        field, text, author=author, reason=reason, based_on=based_on, batch=batch
    )
    units_changed([field.unit_id])
    return revision


@transaction.atomic
def append_revision(
    field: Field, text: str, *, author: User, reason: str, based_on: int, batch: UUID | None = None
) -> Revision:
    """`revise` for a bulk action, which calls `units_changed` once at its end."""
    text = _checked(text, author, reason)
    current_id = Field.objects.select_for_update(no_key=True).get(pk=field.pk).current_id
    current = Revision.objects.get(pk=current_id)
    if current.pk != based_on:
        raise EditConflict(current)
    if text == current.text:
        raise Refused("The wording is the same as before, so there is nothing to save.")
    field.current = Revision.objects.create(
        field=field,
        sequence=current.sequence + 1,
        text=text,
        author=author,
        reason=reason.strip(),
        written_year=timezone.localdate().year,
        batch=batch,
    )
    field.save(update_fields=["current"])
    return field.current


@transaction.atomic
def add_field(
    unit: Unit,
    element: str,
    text: str,
    *,
    author: User,
    reason: str,
    internal: bool = False,
    batch: UUID | None = None,
) -> Field:
    """Add a note that the source does not have, such as context or a content warning."""
    text = _checked(text, author, reason)
    (revision_id,) = reserve_ids(Revision, 1)
    field = Field.objects.create(
        unit=unit, element=element, internal=internal, current_id=revision_id
    )
    field.current = Revision.objects.create(
        pk=revision_id,
        field=field,
        sequence=1,
        text=text,
        author=author,
        reason=reason.strip(),
        written_year=timezone.localdate().year,
        batch=batch,
    )
    units_changed([unit.pk])
    return field


@transaction.atomic
def restrict(revision: Revision, *, manager: User, reason: str = "") -> None:
    check_role(manager, Role.MANAGER)
    field = Field.objects.select_for_update(no_key=True).get(pk=revision.field_id)
    if field.current_id == revision.pk:
        raise Refused("The current wording cannot be restricted. Revise it first.")
    Restriction.objects.get_or_create(
        revision=revision, defaults={"manager": manager, "reason": reason}
    )
    units_changed([field.unit_id])


@transaction.atomic
def lift_restriction(revision: Revision, *, manager: User) -> None:
    check_role(manager, Role.MANAGER)
    Restriction.objects.filter(revision=revision).delete()
    units_changed([revision.field.unit_id])


def _checked(text: str, author: User, reason: str) -> str:
    check_role(author, Role.ARCHIVIST)
    if not clean_text(reason):
        raise Refused("Give a reason for the revision.")
    if not (cleaned := clean_text(text)):
        raise Refused("A description cannot be left empty.")
    return cleaned
