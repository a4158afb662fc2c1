from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString

from catalog_review.accounts.models import User
from catalog_review.catalog.models import Fonds, Revision, Source
from catalog_review.exchange.models import Upload
from catalog_review.files.models import StoredFile
from catalog_review.jobs.models import Job
from catalog_review.review.diffs import word_diff


class Repository(models.Model):
    """An OAI-PMH address, with the set and format to take from it."""

    class Schedule(models.IntegerChoices):
        BY_HAND = 0, "Only when asked"
        DAILY = 1, "Every day"
        WEEKLY = 7, "Every week"

    name = models.CharField(max_length=100)
    url = models.CharField(max_length=1000)
    set_spec = models.CharField(max_length=300, blank=True)
    # Blank until the first harvest has chosen the richest format on offer.
    metadata_prefix = models.CharField(max_length=100, blank=True)
    every_days = models.PositiveSmallIntegerField(choices=Schedule, default=Schedule.BY_HAND)
    # When the last complete harvest began, by the repository's own clock.
    harvested_to = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # The files of the latest harvest.
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")
    # The one file in which its Dublin Core or MARC records are gathered.
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "repositories"

    def __str__(self) -> str:
        return self.name

    @property
    def file_stem(self) -> str:
        return self.name.replace("/", "-").replace("\\", "-")


class WaitingPage(models.Model):
    """A page of Dublin Core or MARC records that is not yet in its repository's one file."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="waiting_pages")
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")


class ListedRecord(models.Model):
    """A record that a repository has listed. Many never say that one was deleted."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField(db_index=True)
    identifier = models.TextField()
    listed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "key"], name="listed_once")]


class Instance(models.Model):
    """An address of ArchivesSpace's API. The newest is in use, and the others keep their logs."""

    url = models.CharField(max_length=1000)
    set_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def current(cls) -> "Instance | None":
        return cls.objects.order_by("set_at", "pk").last()


class Transfer(models.Model):
    """One fonds' revisions on their way to ArchivesSpace: first a preview, afterwards the log."""

    instance = models.ForeignKey(Instance, models.PROTECT, related_name="+")
    fonds = models.ForeignKey(Fonds, models.PROTECT, related_name="+")
    resource_uri = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    previewed_at = models.DateTimeField(null=True)
    sent_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The ArchivesSpace account under which it was sent.
    username = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("remote:transfer", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return bool(self.job and self.job.unfinished)


class Outcome(models.TextChoices):
    READY = "ready", "Ready to send"
    SENT = "sent"
    PRESENT = "present", "Already there"
    CONFLICT = "conflict", "Changed there"
    BY_HAND = "by_hand", "To do by hand"
    REFUSED = "refused", "Not sent"


DELIVERED = (Outcome.SENT, Outcome.PRESENT)


class Entry(models.Model):
    """What a transfer will do, or did, with one revision."""

    transfer = models.ForeignKey(Transfer, models.CASCADE, related_name="entries")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # The version that ArchivesSpace should have. Null for a new note.
    replaces = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    uri = models.TextField(blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    explanation = models.TextField(blank=True)
    # In a conflict, the wording that ArchivesSpace has.
    theirs = models.TextField(blank=True)
    processing_note = models.TextField(blank=True)
    lock_version = models.IntegerField(null=True)
    settled_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["transfer", "revision"], name="entry_once")]

    @property
    def difference(self) -> SafeString:
        return word_diff(self.replaces.text if self.replaces else "", self.revision.text, 120)


class Login(models.Model):
    """An ArchivesSpace session, kept only while its job runs. The password is never stored."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="+")
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    token = models.TextField()
