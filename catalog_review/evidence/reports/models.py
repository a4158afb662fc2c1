"""Counts, their sums and their index, which can all be rebuilt, and drafts of reports."""

from django.db import models
from django.db.models.functions import Coalesce

from catalog_review.catalog.models import Unit
from catalog_review.core.database import OrderedTextField
from catalog_review.flagging.projects.models import Project

RANKINGS = ("stereotype", "omission", "stereotype_rate", "omission_rate", "to_review")
LONGEST_GROUP = 150


class Contribution(models.Model):
    """A unit's last counts and the scopes that they were added to, kept to be subtracted."""

    unit = models.OneToOneField(Unit, models.PROTECT, primary_key=True, related_name="+")
    # From the catalogue down. The unit's own is the last, if it has ever had children.
    scopes = models.TextField()
    # A JSON object, kept as text to be compared without being parsed.
    counts = models.TextField()


class MeasureIndex(models.Model):
    """The units of one scope in which a measure occurs, as a bitmap over a block of their ids.

    A row for each unit and measure would outnumber all other rows of an import.
    """

    pk = models.CompositePrimaryKey("measure", "path", "block")
    measure = OrderedTextField()
    # Of the units' innermost scope, so that any scope with all below it is one index range.
    path = OrderedTextField()
    block = models.BigIntegerField()
    bits = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["bits"], condition=models.Q(bits=0), name="block_empty")]


class Rollup(models.Model):
    """The sums of the catalogue (scope 0), a fonds (minus its id) or a unit's subtree (its id)."""

    scope = models.BigIntegerField(primary_key=True)
    above = models.BigIntegerField(null=True)
    counts = models.JSONField()

    # Taken from `counts`, so that the first ten of any number of parts are one index range.
    stereotype = models.IntegerField()
    omission = models.IntegerField()
    stereotype_rate = models.FloatField()
    omission_rate = models.FloatField()
    to_review = models.IntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["above", f"-{name}", "-scope"], name=f"rollup_by_{name}")
            for name in RANKINGS
        ]


class TopicCount(models.Model):
    """A scope's `Tally` on one topic, copied from its rollup for SQL to add up and sort by."""

    pk = models.CompositePrimaryKey("scope", "is_public", "topic")
    scope = models.BigIntegerField()
    # It counts only what a volunteer may read.
    is_public = models.BooleanField()
    # Empty for all topics together.
    topic = models.CharField(max_length=120)

    high = models.IntegerField()
    medium = models.IntegerField()
    low = models.IntegerField()
    confirmed = models.IntegerField()
    dismissed = models.IntegerField()
    touched = models.IntegerField()
    phrases = models.IntegerField()


class PhraseCount(models.Model):
    """How often a phrase occurs in a scope. There are too many to keep in its rollup."""

    scope = models.BigIntegerField()
    group = models.CharField(max_length=LONGEST_GROUP)
    # A context word, or the fingerprint of flagged words, which only their flags can spell out.
    phrase = models.TextField()
    count = models.IntegerField()
    # How many of those are in internal or draft text.
    hidden = models.IntegerField()
    # The last unit that added it: where to look first for an example.
    seen_in = models.BigIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["scope", "group", "phrase"], name="one_phrase_count")
        ]
        indexes = [
            models.Index(fields=["scope", "group", "-count", "phrase"], name="commonest_phrases"),
            models.Index(fields=["count"], condition=models.Q(count=0), name="phrase_gone"),
        ]


class ProgressDraft(models.Model):
    """What a manager wrote and picked for a project's progress report, whatever the period."""

    # None for the whole catalogue.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    title = models.CharField(max_length=80, blank=True)
    opening = models.TextField(blank=True)
    closing = models.TextField(blank=True)
    # Counts the saves of those three, so that one manager cannot overwrite another unawares.
    version = models.PositiveIntegerField(default=0)
    # Ids of fields. Their wording is read, and checked for being public, each time.
    examples = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Coalesce("project", 0, output_field=models.BigIntegerField()), name="one_draft"
            )
        ]
