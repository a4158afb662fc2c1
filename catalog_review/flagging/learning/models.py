from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Revision
from catalog_review.core.accounts.models import User
from catalog_review.core.jobs.models import Job
from catalog_review.flagging.analysis.models import ModelVersion


class ModelEvent(models.Model):
    """One line in the history of the local model."""

    class Kind(models.TextChoices):
        TOOK_OVER = "took over", "A new local model took over"
        UNCHANGED = "unchanged", "The model in use was kept"
        ROLLED_BACK = "rolled back", "Rolled back, and learning paused"
        RESUMED = "resumed", "Learning resumed"

    kind = models.CharField(max_length=12, choices=Kind)
    made_at = models.DateTimeField(default=timezone.now)
    # The model in use afterwards.
    model = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    manager = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # By code, the fields of a classifiers.models.adaptation.learning.Comparison.
    comparisons = models.JSONField(default=dict)
    # How many decisions and answers had been recorded, to tell when there are new ones.
    decisions_seen = models.PositiveIntegerField(default=0)


class Round(models.Model):
    """Questions about whole descriptions of one fonds."""

    class Purpose(models.TextChoices):
        TEACHING = "teaching", "Teaching the model"
        SPOT_CHECK = "spot check", "Spot check"

    purpose = models.CharField(max_length=10, choices=Purpose)
    fonds = models.ForeignKey(Fonds, models.PROTECT, related_name="+")
    size = models.PositiveIntegerField()
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    drawn_at = models.DateTimeField(null=True)
    model_version = models.CharField(max_length=64, blank=True)
    # What a spot check drew from.
    flagged_total = models.PositiveIntegerField(default=0)
    unflagged_total = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("learning:round", args=[self.pk])

    @property
    def is_spot_check(self) -> bool:
        return self.purpose == self.Purpose.SPOT_CHECK


class Question(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="questions")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # Whether a spot check drew it from the flagged descriptions.
    flagged = models.BooleanField(default=False)
    # The codes that apply. Null until somebody answers.
    codes = models.JSONField(null=True)
    words = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
