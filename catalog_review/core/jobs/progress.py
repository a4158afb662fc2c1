"""Outcomes of jobs, and the backlogs and failures of routine ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import F, Max, Min, Sum
from django.utils import timezone

from catalog_review.core.jobs.models import UNFINISHED, Job, State
from catalog_review.core.jobs.registry import KINDS, OUTCOME_READERS, Outcome

PACE_WINDOW = timedelta(minutes=5)
MOST_FAILURES = 50


@dataclass(frozen=True)
class Backlog:
    title: str
    units: int
    time_left: timedelta | None
    # Why some of it is waiting for another try.
    error: str


def with_outcomes(jobs: Iterable[Job]) -> list[tuple[Job, Outcome | None]]:
    listed, found = list(jobs), {}
    for kind in {job.kind for job in listed} & set(OUTCOME_READERS):
        found.update(OUTCOME_READERS[kind]([job for job in listed if job.kind == kind]))
    return [(job, found.get(job.pk)) for job in listed]


def backlogs() -> list[Backlog]:
    """Units that each kind of routine job has still to handle, and how long at the recent pace."""
    now = timezone.now()
    routine = Job.objects.filter(routine=True).values("kind")
    recent = routine.filter(state=State.DONE, finished_at__gte=now - PACE_WINDOW)
    seconds_per_unit = {
        row["kind"]: (now - row["since"]) / row["units"]
        for row in recent.annotate(units=Sum("total"), since=Min("started_at"))
        if row["units"]
    }
    waiting = routine.filter(state__in=UNFINISHED).order_by("kind")
    return [
        Backlog(
            KINDS[row["kind"]].title,
            row["units"],
            pace * row["units"] if (pace := seconds_per_unit.get(row["kind"])) else None,
            row["cause"],
        )
        for row in waiting.annotate(units=Sum(F("total") - F("done")), cause=Max("error"))
    ]


def failures() -> list[dict[str, Any]]:
    """Routine jobs that have failed, counted by title and cause."""
    failed = Job.objects.filter(routine=True, state=State.FAILED).values("title", "error")
    counted = failed.annotate(units=Sum("total"), first=Min("pk"))
    return [dict(row) for row in counted.order_by("first")[:MOST_FAILURES]]
