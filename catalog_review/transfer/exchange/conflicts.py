"""Resolving a field that changed both here and in its source."""

from django.db import transaction
from django.db.models import QuerySet

from catalog_review.catalog import privacy
from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.models import Field, Restriction, Revision
from catalog_review.catalog.revisions import EditConflict, revise
from catalog_review.catalog.visibility import has_restriction
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.rewording import settle_flags
from catalog_review.transfer.exchange.importing.updating import Inherited, inherit_wordings
from catalog_review.transfer.exchange.models import Conflict

LIKE_THE_LAST = "Like the version before it."


def visible_conflicts(user: User) -> QuerySet[Conflict]:
    """The source's wording for a field with a restriction probably still has the words."""
    every = Conflict.objects.all()
    return every if user.is_manager else every.filter(~has_restriction("field"))


@transaction.atomic
def resolve(conflict: Conflict, text: str | None, *, user: User, based_on: int) -> None:
    """Settle on `text`, or with None on what the source says. Both wordings stay in the history."""
    is_restricted = Restriction.objects.filter(revision__field=conflict.field_id).exists()
    check_role(user, Role.MANAGER if is_restricted else Role.ARCHIVIST)
    lock("flags")
    field = Field.objects.select_for_update(no_key=True).get(pk=conflict.field_id)
    if not Conflict.objects.filter(pk=conflict.pk).delete()[0]:
        raise Refused("This conflict has already been resolved.")
    ours = field.current
    if ours.pk != based_on:
        raise EditConflict(ours)
    if conflict.theirs:
        reason = conflict.found_by.reason
        if text is None:
            reason += f"; accepted by {user} in place of the revision made here"
        taken = Inherited(field.pk, ours.sequence + 1, conflict.theirs, conflict.written_year)
        theirs = latest = Revision.objects.get(pk=inherit_wordings([taken], reason)[0])
        if field.withdrawn and text is not None and clean_text(text) == ours.text:
            privacy.restrict(theirs, manager=user, reason=LIKE_THE_LAST)
            return
        Field.objects.filter(pk=field.pk).update(withdrawn=False)
        if text is not None and clean_text(text) != conflict.theirs:
            why = f"Chosen over the wording in {conflict.found_by.name}"
            latest = revise(field, text, author=user, reason=why, based_on=theirs.pk)
            if is_restricted:
                privacy.restrict(theirs, manager=user, reason=LIKE_THE_LAST)
        settle_flags(ours, latest, Act(user, f"Settling a conflict with {conflict.found_by.name}."))
    elif text is None:
        Field.objects.filter(pk=field.pk).update(withdrawn=True)
    else:
        # It is now a note added here, and export will put it back.
        Field.objects.filter(pk=field.pk).update(imported=None)
        if clean_text(text) != ours.text:
            why = f"Kept although {conflict.found_by.name} no longer has it"
            revise(field, text, author=user, reason=why, based_on=ours.pk)
        privacy.release([field.pk])
    units_changed([field.unit_id])
