from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog_review.catalog.append_only import AppendOnly
from catalog_review.catalog.models import Field, Fonds, Revision
from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.models import Flag, Status


class Voice(models.TextChoices):
    """Whose words were flagged."""

    ARCHIVIST = "archivist", "An archivist's"
    CREATOR = "creator", "The creator's"
    QUOTATION = "quotation", "A quotation"
    TITLE = "title", "A formal title"


class Decision(AppendOnly):
    """One step in a flag's life. The flag's status is the verdict of its latest decision."""

    flag = models.ForeignKey(Flag, models.PROTECT, related_name="decisions")
    verdict = models.CharField(max_length=10, choices=Status)
    status_before = models.CharField(max_length=10, choices=Status)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    decided_at = models.DateTimeField(default=timezone.now)
    note = models.TextField(blank=True)
    voice = models.CharField(max_length=10, choices=Voice, blank=True)
    colleague = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # The wording that was judged, and the new wording or note that came of it.
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    result = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    model_version = models.CharField(max_length=64, blank=True)
    # The decisions and revisions of one action share a batch, and its time between them.
    batch = models.UUIDField(db_index=True)
    seconds = models.FloatField(null=True)
    supersedes = models.OneToOneField(
        "self", models.PROTECT, null=True, related_name="superseded_by"
    )
    # An undo puts an earlier decision back in force, or none if the flag had none.
    undo = models.BooleanField(default=False)
    restores = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["flag"], condition=Q(supersedes=None), name="one_first_decision"
            )
        ]
        indexes = [
            models.Index(fields=["decided_at"], name="decision_time"),
        ]

    @property
    def in_force_id(self) -> int | None:
        """The decision that holds while this one is the latest."""
        return self.restores_id if self.undo else self.pk


class Action(AppendOnly):
    """What one person did in one go, and can undo in one go. Its key is the batch of its rows."""

    batch = models.UUIDField(unique=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    done_at = models.DateTimeField(default=timezone.now)
    # Blank for an undo.
    verdict = models.CharField(max_length=10, choices=Status, blank=True)
    flag_count = models.PositiveIntegerField(default=0)
    revision_count = models.PositiveIntegerField(default=0)
    # What was left alone because somebody had changed it meanwhile.
    skipped = models.PositiveIntegerField(default=0)
    # The first of its descriptions, to lead back to.
    field = models.ForeignKey(Field, models.PROTECT, related_name="+")
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        indexes = [models.Index(fields=["author", "id"], name="action_author")]


class Comment(models.Model):
    # The wording under discussion. If it is restricted, so is the comment.
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # Set if it says why its author flagged these words.
    flag = models.ForeignKey(Flag, models.PROTECT, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    written_at = models.DateTimeField(default=timezone.now)


class Assignment(models.Model):
    fonds = models.OneToOneField(Fonds, models.CASCADE, primary_key=True)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")


class Proposal(models.Model):
    """A volunteer's wording, which changes nothing until an archivist approves it."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting for an archivist"
        APPROVED = "approved"
        DECLINED = "declined"

    based_on = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    flag = models.ForeignKey(Flag, models.PROTECT, null=True, related_name="+", db_index=False)
    text = models.TextField()
    reason = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    proposed_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    reply = models.TextField(blank=True)
    result = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["state", "id"], name="proposal_state")]


class Purpose(models.TextChoices):
    """What a house template is for."""

    REASON = "reason", "Reasons for revising"
    KEEPING = "keeping", "Reasons for keeping"
    CONTEXT = "context", "Context notes"
    WARNING = "warning", "Content warnings"
    PROCESSING = "processing", "Processing notes"


class HouseTemplates(models.Model):
    """The archive's own templates for one scope, which stand in place of the shipped ones."""

    # "all", "topic:…", "kind:…" or "voice:…".
    scope = models.CharField(max_length=130, unique=True)
    # By purpose, the usual one first. A purpose that is missing has the shipped templates.
    texts = models.JSONField()
    set_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    set_at = models.DateTimeField(default=timezone.now)
