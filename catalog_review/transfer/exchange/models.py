from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.models import Field, Source, Unit
from catalog_review.core.accounts.models import User
from catalog_review.core.files.models import StoredFile
from catalog_review.core.formats.registry import FORMATS
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.models import State as JobState

COUNTS = ("units", "created", "updated", "unchanged", "withdrawn", "conflicts")


class Upload(models.Model):
    """Files that were handed over together."""

    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("exchange:progress", args=[self.pk])


class Import(models.Model):
    """One file on its way into the catalogue, and afterwards the record of what it changed."""

    class State(models.TextChoices):
        PREVIEW = "preview", "Check its columns"
        ASKING = "asking", "Needs your answer"
        WAITING = "waiting"
        # The file has been read to its end without fault, and its units are being written.
        STORING = "storing", "Importing"
        DONE = "done", "Imported"
        SKIPPED = "skipped"
        FAILED = "failed", "Refused"

    class Purpose(models.TextChoices):
        FILE = "file"
        # The source's own file is read again, as after a person has said what is public.
        REREAD = "reread"
        UNDO = "undo"

    purpose = models.CharField(max_length=6, choices=Purpose, default=Purpose.FILE)
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="imports")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    name = models.TextField()
    # Let go once the import has ended. The source keeps its own reference.
    file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    format = models.CharField(max_length=30, blank=True)
    mapping = models.JSONField(null=True)
    # Set beforehand if a person says that the file is a new version of this source.
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="imports")
    # Set beforehand if a person says that it is no version of the source that it resembles.
    is_separate = models.BooleanField(default=False)
    # Whether it waits for a person's answer before it withdraws or changes much.
    asks_first = models.BooleanField(default=False)
    # The fields of the Forecast that the person was shown.
    forecast = models.JSONField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    messages = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    # While storing: which units continue which, how many are written, and where the next goes.
    plan = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    written = models.PositiveIntegerField(default=0)
    ancestors = models.JSONField(default=list)

    # Kept for a source's latest import, to undo it: the name, format and mapping of the version
    # that it replaced, that file, and the unit at each of its positions.
    earlier = models.JSONField(default=dict)
    earlier_file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    earlier_units = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    undoes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="undone_by")

    units = models.PositiveIntegerField(default=0)
    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    withdrawn = models.PositiveIntegerField(default=0)
    conflicts = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["state"], name="import_storing", condition=Q(state="storing"))
        ]

    @property
    def state_label(self) -> str:
        """A file whose job has ended waits for nothing, unless someone tries the job again."""
        job = self.job if self.state in (self.State.WAITING, self.State.STORING) else None
        if job and job.state in (JobState.CANCELLED, JobState.FAILED):
            return "Not imported" if self.state == self.State.WAITING else "Partly imported"
        return self.get_state_display()

    @property
    def format_label(self) -> str:
        return FORMATS[self.format].label if self.format else ""

    @property
    def reason(self) -> str:
        """For the revisions that this import records."""
        if self.purpose == self.Purpose.UNDO:
            return f"Brought back from {self.name} by undoing a later import"
        return f"Imported from {self.name}"

    @property
    def lists_changes(self) -> bool:
        """A first import adds all of its units, so it keeps no list."""
        return bool(self.earlier)

    @property
    def can_be_undone(self) -> bool:
        return self.state == self.State.DONE and self.earlier_file_id is not None


AWAITING_A_PERSON = (Import.State.PREVIEW, Import.State.ASKING)


class UnitChange(models.Model):
    """What a new version did to one unit."""

    class Kind(models.TextChoices):
        WITHDRAWN = "withdrawn"
        CHANGED = "changed"
        ADDED = "added"

    made_by = models.ForeignKey(Import, models.CASCADE, related_name="changes")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=9, choices=Kind)


class Download(models.Model):
    """A file that was written here. It may be written over, and it is no news from a catalogue."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    # Without revisions it is the catalogue's own file, byte for byte.
    is_revised = models.BooleanField()


class SourceProfile(models.Model):
    """What a source is about, so that its next version is recognised."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="profile")
    facts = models.JSONField()


class SourceKey(models.Model):
    """Finds the few profiles that are worth comparing with a new file."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    key = models.BigIntegerField(db_index=True)


class OaiRecord(models.Model):
    """The top unit of an OAI-PMH record. Records move from file to file between harvests."""

    unit = models.OneToOneField(Unit, models.CASCADE, primary_key=True, related_name="+")
    key = models.BigIntegerField(db_index=True)


class Conflict(models.Model):
    """A field that changed both here and in its source. The row goes when a person resolves it."""

    field = models.OneToOneField(Field, models.CASCADE, related_name="conflict")
    # Blank if the source no longer has the field.
    theirs = models.TextField(blank=True)
    written_year = models.IntegerField(null=True)
    found_by = models.ForeignKey(Import, models.PROTECT, related_name="+")


class ExportPolicy(models.Model):
    """The archive's choices. There is at most one row."""

    keep_earlier_wording = models.BooleanField(default=False)

    @classmethod
    def current(cls) -> "ExportPolicy":
        return cls.objects.first() or cls(pk=1)
