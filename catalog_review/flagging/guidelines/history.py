"""A page's versions, each with what it changed."""

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from catalog_review.flagging.guidelines.models import PageVersion
from catalog_review.flagging.guidelines.shipped import source_of
from catalog_review.flagging.review.diffs import word_diff


def versions_of(slug: str) -> QuerySet[PageVersion]:
    return PageVersion.objects.filter(slug=slug).select_related("author").order_by("-sequence")


def changes(old: str, new: str) -> SafeString | None:
    return word_diff(old, new, context=120) if old != new else None


def changes_in(version: PageVersion) -> SafeString | None:
    """Against the page as its editor found it, which may have been a newer shipped text."""
    earlier = versions_of(version.slug).filter(sequence__lt=version.sequence).first()
    if earlier and earlier.state != PageVersion.State.SHIPPED:
        found = source_of(earlier.title, earlier.body)
    else:
        found = version.shipped_source
    return changes(found, source_of(version.title, version.body))
