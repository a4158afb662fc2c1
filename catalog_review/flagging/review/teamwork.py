"""Comments, and who reviews which fonds."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from catalog_review.catalog.models import Field, Fonds
from catalog_review.catalog.revisions import lock_current
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.text.counts import count_of
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.review.ledger import checked_note
from catalog_review.flagging.review.models import Assignment, Comment


def reviewers() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role__gte=Role.ARCHIVIST).order_by("name", "pk")


def managers() -> QuerySet[User]:
    return reviewers().filter(role=Role.MANAGER)


@transaction.atomic
def add_comment(
    field: Field, text: str, *, author: User, based_on: int, flag: Flag | None = None
) -> Comment:
    """`based_on` is the id of the revision that the author was reading."""
    check_role(author, Role.ARCHIVIST)
    if not (text := checked_note(text)):
        raise Refused("Write the comment first.")
    current = lock_current([field.pk])[field.pk]
    revision = field.revisions.filter(pk=based_on).first() or current
    last = Comment.objects.filter(revision=revision).order_by("pk").last()
    if last and (last.author_id, last.text, last.flag) == (author.pk, text, flag):
        return last
    return Comment.objects.create(revision=revision, flag=flag, author=author, text=text)


def assign(fonds: Fonds, reviewer: User | None, *, by: User) -> None:
    assign_all([fonds], reviewer, by=by)


@transaction.atomic
def assign_all(fonds: Collection[Fonds], reviewer: User | None, *, by: User) -> None:
    """A manager assigns anyone. An archivist takes on free fonds, or gives up their own."""
    check_role(by, Role.ARCHIVIST)
    lock("assignments")
    held = Assignment.objects.filter(fonds__in=fonds)
    if not by.is_manager and reviewer not in (by, None):
        raise PermissionDenied("Only a manager can assign a collection to somebody else.")
    if not by.is_manager and (taken := held.exclude(reviewer=by).first()):
        raise PermissionDenied(
            f"“{taken.fonds}” is assigned to {taken.reviewer}. Only a manager can change that."
        )
    if reviewer and not reviewers().filter(pk=reviewer.pk).exists():
        raise Refused("A collection can be assigned to an archivist or a manager.")
    held.delete()
    if reviewer:
        Assignment.objects.bulk_create(Assignment(fonds=one, reviewer=reviewer) for one in fonds)


def hand_over(leaver: User) -> list[str]:
    """Free their fonds. A referral is somebody's decision, so it stands until it is changed."""
    lock("assignments")
    freed, _ = Assignment.objects.filter(reviewer=leaver).delete()
    referred = Flag.objects.filter(status=Status.REFERRED, current__in=[True], referred_to=leaver)
    notes = (
        [f"Their {freed:,} {'collection is' if freed == 1 else 'collections are'} now unassigned."]
        if freed
        else []
    )
    if count := referred.count():
        notes.append(
            f"Find the {count_of(count, 'flag')} referred to them in the queue, under the status "
            f"“{Status.REFERRED.label}”."
        )
    return notes
