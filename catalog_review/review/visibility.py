"""Notes and proposals may quote the wording that they concern, so they share its restrictions."""

from django.db.models import QuerySet

from catalog_review.accounts.models import User
from catalog_review.catalog.visibility import public_fields
from catalog_review.review.models import Comment, Decision, Proposal


def visible_decisions(user: User) -> QuerySet[Decision]:
    """The team's notes are not for volunteers."""
    if user.is_manager:
        return Decision.objects.all()
    if not user.is_archivist:
        return Decision.objects.none()
    return Decision.objects.filter(
        revision__restriction=None, result__restriction=None, flag__revision__restriction=None
    )


def visible_comments(user: User) -> QuerySet[Comment]:
    if user.is_manager:
        return Comment.objects.all()
    if not user.is_archivist:
        return Comment.objects.none()
    return Comment.objects.filter(revision__restriction=None)


def visible_proposals(user: User) -> QuerySet[Proposal]:
    if user.is_manager:
        return Proposal.objects.all()
    proposals = Proposal.objects.filter(based_on__restriction=None, result__restriction=None)
    if user.is_archivist:
        return proposals
    return proposals.filter(public_fields("based_on__field__"), author=user)
