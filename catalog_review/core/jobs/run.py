"""One attempt at a job: the payload, cursor, lease and steps that its handler uses."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog_review.core.database import on_postgresql
from catalog_review.core.jobs.models import Job, State

T = TypeVar("T")


class LeaseLost(Exception):
    """The job was cancelled, or another worker has taken it over."""


class TryLater(Exception):
    """Raised by a handler that cannot go on yet. The message says what it waits for."""

    def __init__(self, message: str, seconds: float = 10) -> None:
        super().__init__(message)
        self.seconds = seconds


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


class Run:
    def __init__(self, job: Job, after_crash: bool = False) -> None:
        self.job = job
        # The try before this one ended with its worker, not with a failed write or a pause.
        self.after_crash = after_crash
        self._part: tuple[int, int, int] | None = None

    @property
    def payload(self) -> dict[str, Any]:
        return self.job.payload

    @property
    def cursor(self) -> dict[str, Any]:
        """What the last committed step saved, in this try or an earlier one."""
        return self.job.cursor

    def held(self) -> QuerySet[Job]:
        """The job's row, for as long as this try holds its lease."""
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease, state=State.RUNNING)

    @contextmanager
    def step(
        self,
        cursor: dict[str, Any] | None = None,
        done: int | None = None,
        total: int | None = None,
    ) -> Iterator[None]:
        """A transaction that commits together with the job's progress, or not at all."""
        if self._part and done is not None:
            before, size, whole = self._part
            done, total = before + (size * done // total if total else 0), whole
        given = {"cursor": cursor, "done": done, "total": total}
        changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        if cursor is not None and cursor != self.cursor:
            changes["attempts"] = 1
        with transaction.atomic():
            if not self.held().update(due_at=lease_end(), error="", **changes):
                raise LeaseLost
            begun = time.monotonic()
            yield
            # While the row was locked, nothing else could renew the lease.
            if time.monotonic() - begun > settings.JOB_LEASE_SECONDS / 10:
                self.held().update(due_at=lease_end())
        for name, value in changes.items():
            setattr(self.job, name, value)

    def read_ahead(self, read: Callable[[], T]) -> Callable[[], T]:
        """Read about this job's units now, so that its step holds SQLite's one lock for less.

        Call the result in the step. A change meanwhile has queued another job of this kind, which
        will put things right unless it has begun already. In that case they are read again.
        """
        if on_postgresql():
            return read
        begun, found = timezone.now(), read()

        def unless_overtaken() -> T:
            rivals = Job.objects.filter(kind=self.job.kind, started_at__gte=begun)
            theirs = rivals.exclude(pk=self.job.pk).values_list("payload", flat=True)
            own = set(self.payload["units"])
            return found if all(own.isdisjoint(one["units"]) for one in theirs) else read()

        return unless_overtaken

    @contextmanager
    def part(self, before: int, size: int, whole: int) -> Iterator[None]:
        """Count the progress reported inside as one part of the job, such as one file of many."""
        self._part = before, size, whole
        try:
            yield
        finally:
            self._part = None

    def progress(self, done: int, total: int | None = None) -> None:
        """Show progress, and stop here if the job was cancelled."""
        with self.step(done=done, total=total):
            pass
