from django.db import models
from django.utils import timezone

from catalog_review.catalog.append_only import AppendOnly
from catalog_review.core.accounts.models import User
from catalog_review.flagging.review.models import Decision


class PageVersion(AppendOnly):
    """One change to a page. A shipped page that nobody has edited has no rows."""

    class State(models.TextChoices):
        WRITTEN = "written"
        # The page shows the shipped text again, and follows upgrades.
        SHIPPED = "shipped"
        REMOVED = "removed"

    slug = models.CharField(max_length=80)
    sequence = models.PositiveIntegerField()
    state = models.CharField(max_length=7, choices=State)
    title = models.TextField()
    body = models.TextField()
    # The shipped page that the archive last saw, to show what an upgrade has changed since.
    shipped_source = models.TextField(blank=True)
    note = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slug", "sequence"], name="one_next_page")]


class Example(models.Model):
    """A real decision on a page. It holds no copy of the wording, which may be restricted later."""

    decision = models.OneToOneField(Decision, models.PROTECT, related_name="+")
    slug = models.CharField(max_length=80)
    explanation = models.TextField(blank=True)


class Readership(models.IntegerChoices):
    TEAM = 0, "Only people who have signed in"
    PAGES = 1, "Anyone, without the examples from our catalogue"
    PAGES_AND_EXAMPLES = 2, "Anyone, with the examples from our catalogue"


class Opening(AppendOnly):
    """A manager's choice of who may read the guide. The latest holds."""

    readership = models.PositiveSmallIntegerField(choices=Readership)
    manager = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    chosen_at = models.DateTimeField(default=timezone.now)
