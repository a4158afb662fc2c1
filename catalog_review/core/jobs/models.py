from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone


class Lane(models.TextChoices):
    """Each lane has its own workers, so a small job never waits behind a large one."""

    INTERACTIVE = "interactive"
    BULK = "bulk"


class State(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running"
    DONE = "done", "Finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    kind = models.CharField(max_length=60)
    title = models.TextField()
    payload = models.JSONField(default=dict)
    lane = models.CharField(max_length=12, choices=Lane)
    # Routine jobs keep flags and counts in step with the catalogue. Nobody asked for them.
    routine = models.BooleanField(default=False)
    # The job that somebody asked for, if this one follows from it.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="children")
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # When a worker may take the job: its start, its next try, or the end of its lease.
    due_at = models.DateTimeField(default=timezone.now)
    lease = models.UUIDField(null=True)
    # Tries since the job last made progress.
    attempts = models.PositiveIntegerField(default=0)
    cursor = models.JSONField(default=dict)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    # Moved on by the time for which the job lay idle, so that it gives the pace of the work.
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "lane", "id"], name="job_to_claim"),
            models.Index(fields=["routine", "id"], name="job_asked_for"),
        ]

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED

    @property
    def has_stopped(self) -> bool:
        return self.state in (State.FAILED, State.CANCELLED)

    @property
    def time_left(self) -> timedelta | None:
        if self.state != State.RUNNING or not self.started_at or not 0 < self.done < self.total:
            return None
        return (timezone.now() - self.started_at) * (self.total - self.done) / self.done


class Heartbeat(models.Model):
    """When a worker was last seen in a lane."""

    lane = models.CharField(primary_key=True, max_length=12, choices=Lane)
    seen_at = models.DateTimeField()


def due(jobs: models.QuerySet[Job]) -> models.QuerySet[Job]:
    """Jobs that wait for a worker, or whose worker has stopped renewing its lease."""
    return jobs.filter(state__in=UNFINISHED, due_at__lte=timezone.now())
