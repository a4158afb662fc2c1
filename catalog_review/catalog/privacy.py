"""Withhold versions from volunteers, and restrict them to managers."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F

from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.models import Field, Restriction, Revision, Withholding
from catalog_review.catalog.visibility import public_fields
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import insert_rows
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text


def withhold(revision_ids: Iterable[int]) -> None:
    insert_rows(Withholding, ["revision"], [(pk,) for pk in revision_ids], "DO NOTHING")


def withhold_past(field_ids: Collection[int]) -> None:
    """Withhold all but the current version of each field."""
    past = Revision.objects.filter(field__in=field_ids).exclude(field__current=F("pk"))
    withhold(past.values_list("pk", flat=True))


def withhold_on_revising(revisions: Collection[Revision]) -> None:
    """Call before new revisions become current.

    Wording that is replaced while it is not public never becomes so, unless the source has it.
    While the source's own wording is withheld, so is all that is made from it.
    """
    fields = Field.objects.filter(pk__in=[revision.field_id for revision in revisions])
    private = fields.exclude(pk__in=fields.filter(public_fields())).exclude(current=F("imported"))
    disputed = set(fields.filter(imported__withholding__isnull=False).values_list("pk", flat=True))
    withhold(private.values_list("current", flat=True))
    withhold(revision.pk for revision in revisions if revision.field_id in disputed)


def release(field_ids: Collection[int]) -> None:
    """Let each field's current and imported versions be as public as the field is."""
    for version in ("current", "imported"):
        standing = Field.objects.filter(pk__in=field_ids).values(version)
        Withholding.objects.filter(revision__in=standing).delete()


@transaction.atomic
def restrict(revision: Revision, *, manager: User, reason: str = "") -> None:
    check_role(manager, Role.MANAGER)
    field = Field.objects.select_for_update(no_key=True).get(pk=revision.field_id)
    if field.current_id == revision.pk:
        if not (field.withdrawn or field.unit.withdrawn):
            raise Refused("The current wording cannot be restricted. Revise it first.")
        # It then stays out of the catalogue even if its unit comes back.
        Field.objects.filter(pk=field.pk).update(withdrawn=True)
    Restriction.objects.get_or_create(
        revision=revision, defaults={"manager": manager, "reason": clean_text(reason)}
    )
    units_changed([field.unit_id])


@transaction.atomic
def lift_restriction(revision: Revision, *, manager: User) -> None:
    check_role(manager, Role.MANAGER)
    Restriction.objects.filter(revision=revision).delete()
    # A field that has a place in the source was withdrawn only for its restriction.
    in_source = Field.objects.filter(pk=revision.field_id, occurrence__isnull=False)
    in_source.filter(current=revision).exclude(current__text="").update(withdrawn=False)
    units_changed([revision.field.unit_id])
