from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString

from catalog_review.catalog.models import Field, Fonds, Revision, Source
from catalog_review.core.accounts.models import User
from catalog_review.core.files.models import StoredFile
from catalog_review.core.formats.archivesspace.records import SHARED, SUBJECTS, kind_of
from catalog_review.core.jobs.models import Job
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.transfer.exchange.models import Import, Upload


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

    class State(models.TextChoices):
        # To be asked for by its identifier.
        WANTED = "wanted"
        # Fetched by a harvest that has not ended well yet.
        ARRIVED = "arrived"
        IMPORTED = "imported"
        # The repository has it, but did not supply it.
        UNAVAILABLE = "unavailable"
        # The repository says that it has no such record.
        GONE = "gone"

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField(db_index=True)
    identifier = models.TextField()
    listed_at = models.DateTimeField()
    state = models.CharField(max_length=12, choices=State, default=State.IMPORTED)
    # Of the version that was last fetched.
    datestamp = models.TextField(blank=True)
    checksum = models.CharField(max_length=64, blank=True)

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


class Task(models.TextChoices):
    REVISE = "revise"
    # Remove a note that was added here, sent, and then undone.
    TAKE_BACK = "take_back"
    # Remove from a processing note a version that may no longer be quoted.
    UNQUOTE = "unquote"


class TransferOutcome(models.TextChoices):
    READY = "ready", "Ready to send"
    SENT = "sent"
    PRESENT = "present", "Already there"
    CONFLICT = "conflict", "Changed there"
    BY_HAND = "by_hand", "To do by hand"
    DONE = "done", "Done by hand"
    OUTDATED = "outdated", "Out of date"
    REFUSED = "refused", "Not sent"


DELIVERED = (TransferOutcome.SENT, TransferOutcome.PRESENT, TransferOutcome.DONE)


class TransferItem(models.Model):
    """What a transfer will do, or did, with one revision."""

    transfer = models.ForeignKey(Transfer, models.CASCADE, related_name="entries")
    task = models.CharField(max_length=10, choices=Task, default=Task.REVISE)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # The version that ArchivesSpace has, or should have. Null for a new note.
    replaces = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    uri = models.TextField(blank=True)
    outcome = models.CharField(max_length=10, choices=TransferOutcome)
    explanation = models.TextField(blank=True)
    # In a conflict, the wording that ArchivesSpace has.
    theirs = models.TextField(blank=True)
    processing_note = models.TextField(blank=True)
    # As (place, new text): the copies that change with a title, or the parts of a heading.
    copies = models.JSONField(default=list)
    # The places that keep the old title.
    leftovers = models.JSONField(default=list)
    lock_version = models.IntegerField(null=True)
    # For an agent or subject, how many records link to it. Null if they could not be counted.
    shared_by = models.IntegerField(null=True)
    done_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    settled_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["transfer", "revision"], name="entry_once")]

    @property
    def is_shared(self) -> bool:
        return kind_of(self.uri) in SHARED

    @property
    def shared_kind(self) -> str:
        return "subject" if kind_of(self.uri) == SUBJECTS else "agent"

    @property
    def difference(self) -> SafeString:
        if self.task != Task.REVISE:
            return word_diff(self.revision.text, "")
        return word_diff(self.replaces.text if self.replaces else "", self.revision.text, 120)

    def settle(self, outcome: TransferOutcome, explanation: str = "") -> None:
        """Give it an outcome, without what an earlier look at the record found."""
        self.outcome, self.explanation, self.settled_at = outcome, explanation, timezone.now()
        self.theirs, self.processing_note, self.copies, self.leftovers = "", "", [], []


class Holding(models.Model):
    """The version of a field that ArchivesSpace was last seen to hold."""

    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    field = models.ForeignKey(Field, models.CASCADE, related_name="+")
    # Null if it did not have the note.
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    seen_at = models.DateTimeField()
    # A save went out after that, and no answer has come.
    in_doubt = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["field", "instance"], name="held_once")]


class Quotation(models.Model):
    """A version that one of our processing notes in ArchivesSpace quotes."""

    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "instance"], name="quoted_once")]


class Login(models.Model):
    """An ArchivesSpace session, kept only while its job runs. The password is never stored."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="+")
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    token = models.TextField()


class Offer(models.Model):
    """An ArchivesSpace session, kept for some minutes while a manager chooses a repository."""

    manager = models.ForeignKey(User, models.CASCADE, related_name="+")
    url = models.CharField(max_length=1000)
    token = models.TextField()
    # The URI, name and number of resources of each.
    repositories = models.JSONField()
    made_at = models.DateTimeField(default=timezone.now)


class Connection(models.Model):
    """A repository in ArchivesSpace that is fetched."""

    instance = models.ForeignKey(Instance, models.CASCADE, related_name="connections")
    uri = models.CharField(max_length=100)
    name = models.TextField()
    is_published = models.BooleanField(default=False)
    # When the last complete fetch began, in seconds by the server's clock.
    fetched_to = models.BigIntegerField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instance", "uri"], name="connected_once")]


class FetchedResource(models.Model):
    """A resource and the source that it is here. One more stands for the agents and subjects."""

    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    connection = models.ForeignKey(Connection, models.CASCADE, null=True, related_name="+")
    number = models.BigIntegerField()
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+")
    # Of the file that was last made of it.
    sha256 = models.CharField(max_length=64, blank=True)
    # Set while that file is being imported.
    last_import = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    # By the URI of each record that it links to, whether a published description does.
    links = models.JSONField(default=dict)
    is_due = models.BooleanField(default=True)
    # Deleted or suppressed in ArchivesSpace.
    is_gone = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instance", "number"], name="resource_once")]


class FetchedRecord(models.Model):
    """A record as ArchivesSpace last gave it."""

    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=30)
    number = models.BigIntegerField()
    # Its URI without the number.
    path = models.CharField(max_length=100)
    # Null for a linked record, such as an agent.
    resource = models.ForeignKey(
        FetchedResource, models.CASCADE, null=True, related_name="records", db_index=False
    )
    parent = models.BigIntegerField(null=True)
    position = models.BigIntegerField(db_default=0)
    # JSON. Blank for a linked record that has not come yet.
    content = models.TextField(blank=True, db_default="")
    # To be asked for, whatever its date.
    is_wanted = models.BooleanField(db_default=False)
    # A linked record whose change has not yet been passed on to the resources that show it.
    is_changed = models.BooleanField(db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["instance", "kind", "number"], name="fetched_once")
        ]
        indexes = [models.Index(fields=["resource", "parent"], name="fetched_children")]
