"""Audits with their results, and the schemes whose branches people tag."""

from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog_review.core.accounts.models import User
from catalog_review.core.files.models import StoredFile
from catalog_review.core.jobs.models import Job

from .results import VERDICT_LABELS, Conclusion


class Scheme(models.Model):
    """A hierarchy. Only an uploaded one is stored; the others are read from the catalogue."""

    class Kind(models.TextChoices):
        ARRANGEMENT = "arrangement", "The archive's own arrangement"
        LCC = "lcc", "Library of Congress call numbers"
        DEWEY = "dewey", "Dewey call numbers"
        UPLOADED = "uploaded"

    name = models.CharField(max_length=150, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    categories = models.JSONField(default=list)
    first_group = models.CharField(max_length=100, default="western")
    second_group = models.CharField(max_length=100, default="non-western")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def listed(cls) -> "models.QuerySet[Scheme]":
        """Every scheme without its categories. The catalogue's own three are made on first use."""
        schemes = cls.objects.defer("categories").order_by("pk")
        if not schemes.filter(kind=cls.Kind.ARRANGEMENT).exists():
            own = [Scheme(name=kind.label, kind=kind) for kind in cls.Kind if kind != "uploaded"]
            Scheme.objects.bulk_create(own, ignore_conflicts=True)
        return schemes

    def get_absolute_url(self) -> str:
        return reverse("audits:scheme", args=[self.pk])

    @property
    def groups(self) -> list[str]:
        return [self.first_group, self.second_group]


class Tag(models.Model):
    """A branch's group. Everything below it inherits the tag, down to the next one."""

    class Side(models.IntegerChoices):
        FIRST = 0
        SECOND = 1
        NEITHER = -2

    scheme = models.ForeignKey(Scheme, models.CASCADE, related_name="tags", db_index=False)
    key = models.TextField()
    side = models.SmallIntegerField(choices=Side)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scheme", "key"], name="one_tag")]


class Audit(models.Model):
    """One run. The same seed on the same data gives the same result."""

    class Kind(models.TextChoices):
        HIERARCHY = "hierarchy", "Hierarchy"
        WORDING = "wording", "Wording by gender"
        SEARCH = "search", "Search"

    kind = models.CharField(max_length=12, choices=Kind)
    subject = models.TextField()
    options = models.JSONField(default=dict)
    seed = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    finished_at = models.DateTimeField(null=True)
    verdict = models.CharField(max_length=15, blank=True)
    finding = models.TextField(blank=True)
    # It is about an uploaded scheme, table or result list, and not about this archive.
    is_outside = models.BooleanField(default=False, db_default=False)
    # The figures, sections and notes of a results.Result.
    result = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} audit"

    def get_absolute_url(self) -> str:
        return reverse("audits:result", args=[self.pk])

    @classmethod
    def latest_of_each_kind(cls) -> dict[str, "Audit"]:
        """The archive's own, never one of an outside file."""
        finished = cls.objects.filter(finished_at__isnull=False, is_outside=False)
        finished = finished.order_by("finished_at")
        return {
            kind: last for kind in cls.Kind.values if (last := finished.filter(kind=kind).last())
        }

    @property
    def verdict_label(self) -> str:
        return VERDICT_LABELS[Conclusion(self.verdict)]

    @property
    def next_step(self) -> str:
        """Empty in a result of an earlier release."""
        return self.result.get("next_step", "")

    @property
    def names_fonds(self) -> list[int]:
        return self.result.get("names_fonds", [])

    def may_be_deleted_by(self, user: User) -> bool:
        return user.is_manager or self.created_by_id == user.pk

    @property
    def tables(self) -> list[dict[str, Any]]:
        return [table for section in self.result.get("sections", ()) for table in section["tables"]]

    @property
    def headline_tables(self) -> list[dict[str, Any]]:
        """For the managers' report. They quote no description."""
        return [table for table in self.tables if table["headline"]]


class AuditFile(models.Model):
    """A file that an audit reads, kept so that the audit can be run again."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="files")
    role = models.CharField(max_length=20)
    name = models.TextField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
