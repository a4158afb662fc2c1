from django.db import models
from django.db.models import Q
from django.utils import timezone
from pydantic_core import from_json

from catalog_review.catalog.models import Field, Fonds, Revision, Unit
from catalog_review.core.accounts.models import User
from classifiers.contract import Priority, Span
from classifiers.kinds import KINDS


class ModelVersion(models.Model):
    """A shipped model, or one adapted to this archive. Exactly one is active."""

    version = models.CharField(max_length=64, unique=True)
    base_version = models.CharField(max_length=64)
    adapter = models.JSONField(null=True)
    active = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["active"], condition=Q(active=True), name="one_active")
        ]


class Outcome(models.TextChoices):
    ASSESSED = "assessed"
    OTHER_LANGUAGE = "language", "Not assessed: the models read English only"
    FAILED = "failed", "Not assessed: the classifier failed on this text"


class Analysis(models.Model):
    """What one model said of one text in one context, so repeated text is classified once."""

    # A digest of the model version, the field, the language and the text.
    key = models.CharField(max_length=32, unique=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    packed_spans = models.JSONField()

    class Meta:
        indexes = [
            models.Index(fields=["outcome"], name="analysis_failed", condition=Q(outcome="failed"))
        ]

    @property
    def spans(self) -> list[Span]:
        return unpack_spans(self.packed_spans)


def pack_spans(spans: tuple[Span, ...]) -> list[list]:
    return [
        [s.code, s.start, s.end, s.reason, s.kind, round(s.score, 4), s.suggestion, s.evidence]
        + [str(s.priority), s.name_key]
        for s in spans
    ]


def unpack_spans(packed: list[list]) -> list[Span]:
    """Earlier models' spans lack the last values."""
    return [Span(*row[:7], tuple(map(tuple, row[7])), *row[8:]) for row in packed]  # type: ignore[call-arg]


def spans_in(stored: str | None) -> list[Span]:
    """From `packed_spans` as `plain_rows` gives it."""
    return unpack_spans(from_json(stored)) if stored and stored != "[]" else []


class Assessment(models.Model):
    """A field's latest analysis. It is out of date while `revision` is not the field's current."""

    field = models.OneToOneField(Field, models.CASCADE, primary_key=True)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    analysis = models.ForeignKey(Analysis, models.PROTECT, related_name="+")


class NameKey(models.Model):
    """A surname, body, place or work that a unit gives, or that would explain a flag there."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    fonds = models.ForeignKey(Fonds, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()
    is_given = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["fonds", "is_given", "key", "unit"], name="name_key")]


class Origin(models.TextChoices):
    MODEL = "model", "Classifier"
    TERM = "term", "Term list"
    PERSON = "person", "Added by a reviewer"


class Status(models.TextChoices):
    """Follows from the flag's latest decision."""

    OPEN = "open", "To review"
    POSTPONED = "postponed"
    RESEARCH = "research", "Needs research"
    REFERRED = "referred", "Referred to a colleague"
    CONFIRMED = "confirmed"
    KEPT = "kept", "Kept, with a reason"
    CONTEXT = "context", "Context added"
    WARNED = "warned", "Content warning added"
    REVISED = "revised"
    DISMISSED = "dismissed", "Not an issue"


PENDING = (Status.OPEN, Status.POSTPONED, Status.RESEARCH, Status.REFERRED)
# A person agreed that the flag was right, whatever they then did about it.
UPHELD = (Status.CONFIRMED, Status.KEPT, Status.CONTEXT, Status.WARNED, Status.REVISED)

PRIORITIES = [(priority.value, priority.capitalize()) for priority in Priority]
# The priorities that count as work to do.
QUEUED = (Priority.HIGH, Priority.MEDIUM)
# In place of a priority, while house policy has switched off the kind of an undecided flag.
OFF = "off"
urgency = (OFF, *reversed(Priority)).index

# The flags that are listed and counted. One that went before anyone decided is neither.
STANDING = (Q(current=True) & ~Q(priority=OFF)) | ~Q(status__in=PENDING)

# After the column that it filters on, each of the queue's indexes has the queue's order.
# The columns that narrow the queue most come first.
QUEUE_ORDER = ("status", "current", "rank", "id")
QUEUE_COLUMNS = ("text_digest", "fingerprint", "fonds", "kind", "code", "element", "origin")
# Filters that are often combined. Having them all, an index rules flags out without the table.
_ALSO_INDEXED = {"kind": ("code", "element", "origin"), "code": ("element", "origin")}


class Flag(models.Model):
    """Words that ask for a look. The row outlives revisions and models, and so do its decisions."""

    field = models.ForeignKey(Field, models.PROTECT, related_name="flags", db_index=False)
    origin = models.CharField(max_length=6, choices=Origin)
    code = models.CharField(max_length=120)
    # With field and code, the flag's identity: a digest of the words, whatever their case.
    fingerprint = models.CharField(max_length=32)

    # The latest version in which the words were found, and each [start, end] in it.
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    places = models.JSONField()
    matched = models.TextField()
    kind = models.CharField(max_length=60, blank=True)
    reason = models.TextField()
    suggestion = models.TextField(blank=True)
    score = models.FloatField()
    # What its rule, its term or local learning gave, and what it has now: see priorities.py.
    base_priority = models.CharField(max_length=6, choices=PRIORITIES, default="medium")
    priority = models.CharField(max_length=6, default="medium")
    # Its place in the queue, lowest first: see ranks.py.
    rank = models.IntegerField(default=0)
    model_version = models.CharField(max_length=64, blank=True)
    # False once the words are gone, or no longer flagged.
    current = models.BooleanField(default=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    # A person has postponed it, passed it on or put it back, so no model or policy may drop it.
    in_hand = models.BooleanField(default=False, db_default=False)
    # The model whose taking over raised or dropped it, if that is how it last came or went.
    changed_by = models.CharField(max_length=64, blank=True, db_default="")

    # Copied in for the queue's indexes.
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="flags")
    fonds = models.ForeignKey(Fonds, models.PROTECT, related_name="flags", db_index=False)
    element = models.CharField(max_length=30)
    written_year = models.IntegerField(null=True)
    text_digest = models.CharField(max_length=32)
    referred_to = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["field", "code", "fingerprint"], name="one_flag")
        ]
        indexes = [
            models.Index(fields=[*QUEUE_ORDER, "written_year"], name="flag_queue"),
            *(
                models.Index(
                    fields=[column, *QUEUE_ORDER, *_ALSO_INDEXED.get(column, ())],
                    name=f"flag_queue_by_{column}",
                )
                for column in QUEUE_COLUMNS
            ),
            models.Index(fields=["status", "current", "written_year"], name="flag_written"),
            models.Index(
                fields=["changed_by"], name="flag_changed", condition=Q(changed_by__gt="")
            ),
        ]

    @property
    def pending(self) -> bool:
        return self.status in PENDING

    @property
    def queued(self) -> bool:
        return self.pending and self.priority in QUEUED

    @property
    def kind_label(self) -> str:
        return KINDS[self.kind].label if self.kind in KINDS else ""


class Treatment(models.TextChoices):
    HIGH = "high", "Raise all to high"
    AT_LEAST_MEDIUM = "at-least-medium", "Raise low ones to medium"
    # For a fonds that is an exception to the archive's policy.
    USUAL = "usual", "Leave as usual"
    AT_MOST_MEDIUM = "at-most-medium", "Lower high ones to medium"
    LOW = "low", "Lower all to low"
    OFF = "off", "Switch off"


class Policy(models.Model):
    """House policy on one kind of flag. That of a fonds overrules that of the archive."""

    kind = models.CharField(max_length=60)
    # None for the whole archive.
    fonds = models.ForeignKey(Fonds, models.CASCADE, null=True, related_name="+")
    treatment = models.CharField(max_length=15, choices=Treatment)
    set_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    set_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "fonds"], name="one_fonds_policy"),
            models.UniqueConstraint(
                fields=["kind"], condition=Q(fonds=None), name="one_archive_policy"
            ),
        ]

    @property
    def kind_label(self) -> str:
        """A later release may have dropped the kind."""
        return KINDS[self.kind].label if self.kind in KINDS else self.kind
