"""Notes and proposals may quote the wording that they concern, so they share its restrictions."""

from django.db.models import QuerySet

from catalog_review.catalog.visibility import readable_versions
from catalog_review.core.accounts.models import User
from catalog_review.flagging.review.models import Comment, Decision, Proposal


def visible_decisions(user: User) -> QuerySet[Decision]:
    """The team's notes are not for volunteers."""
    if not user.is_archivist:
        return Decision.objects.none()
    versions = ("revision", "result", "flag__revision")
    return Decision.objects.filter(*(readable_versions(user, v, "flag__field__") for v in versions))


def visible_comments(user: User) -> QuerySet[Comment]:
    if not user.is_archivist:
        return Comment.objects.none()
    return Comment.objects.filter(readable_versions(user, "revision", "revision__field__"))


def visible_proposals(user: User) -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(
        *(readable_versions(user, v, "based_on__field__") for v in ("based_on", "result"))
    )
    return proposals if user.is_archivist else proposals.filter(author=user)
