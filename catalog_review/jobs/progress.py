"""How far the routine work has got."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Min, Sum
from django.utils import timezone

from catalog_review.jobs.models import UNFINISHED, Job, State
from catalog_review.jobs.registry import KINDS

PACE_WINDOW = timedelta(minutes=5)


@dataclass(frozen=True)
class Backlog:
    title: str
    units: int
    time_left: timedelta | None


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
    waiting = routine.filter(state__in=UNFINISHED).annotate(units=Sum("total")).order_by("kind")
    return [
        Backlog(
            KINDS[row["kind"]].title,
            row["units"],
            pace * row["units"] if (pace := seconds_per_unit.get(row["kind"])) else None,
        )
        for row in waiting
    ]
