"""Enqueue, cancel and retry jobs."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from pydantic_core import from_json, to_json

from catalog_review.core.database import batched, plain_rows
from catalog_review.core.jobs.models import UNFINISHED, Job, Lane, State
from catalog_review.core.jobs.registry import KINDS, Event

UNITS_PER_JOB = 4000
LARGEST_INTERACTIVE_CHANGE = 50


def enqueue(
    kind: str,
    payload: dict[str, Any] | None = None,
    *,
    title: str = "",
    user: Any = None,
    parent: Job | None = None,
    lane: str = "",
    total: int = 0,
    routine: bool = False,
    delay: float = 0,
    once: bool = False,
) -> Job:
    """Queue a job in the caller's transaction. With `once`, an equal waiting job serves instead."""
    if once:
        waiting = Job.objects.filter(state=State.QUEUED, kind=kind, cursor={})
        twin = waiting.filter(payload=payload or {}).first()
        # The update locks the row, so the twin cannot start before the caller's write is visible.
        if twin and waiting.filter(pk=twin.pk).update(attempts=0):
            return twin
    job = Job.objects.create(
        kind=kind,
        title=title or KINDS[kind].title,
        payload=payload or {},
        lane=lane or KINDS[kind].lane,
        routine=routine,
        parent_id=(parent.parent_id or parent.pk) if parent else None,
        created_by=user,
        total=total,
        due_at=timezone.now() + timedelta(seconds=delay),
    )
    _wake(job.lane)
    return job


def enqueue_for_units(kind: str, unit_ids: Iterable[int], parent: Job | None = None) -> None:
    """Queue routine jobs whose payload is {"units": ids}, in batches that workers can share."""
    units = sorted(set(unit_ids))
    small = len(units) <= LARGEST_INTERACTIVE_CHANGE and not (parent and parent.lane == Lane.BULK)
    lane = Lane.INTERACTIVE if small else Lane.BULK
    if units and parent:
        units = _top_up(kind, lane, parent, units)
    for batch in batched(units, UNITS_PER_JOB):
        enqueue(kind, {"units": batch}, parent=parent, lane=lane, total=len(batch), routine=True)


@transaction.atomic(savepoint=False)
def _top_up(kind: str, lane: Lane, parent: Job, units: list[int]) -> list[int]:
    """Fill the latest waiting job, as a small one costs nearly as much as a full one.

    Returns the units that neither it nor the job before it has.
    """
    waiting = Job.objects.filter(state=State.QUEUED, lane=lane, kind=kind, started_at=None)
    siblings = waiting.filter(parent=parent.parent_id or parent.pk).order_by("-pk")
    latest = plain_rows(
        siblings.select_for_update(skip_locked=True).values_list("pk", "payload")[:2]
    )
    if not latest:
        return units
    held, *before = (from_json(payload)["units"] for _, payload in latest)
    new = sorted(set(units).difference(held, *before))
    room = max(UNITS_PER_JOB - len(held), 0)
    if new[:room]:
        batch = sorted(held + new[:room])
        # This runs for every file of an import, where the ORM's own cost adds up.
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {Job._meta.db_table} SET payload = %s, total = %s WHERE id = %s",
                [to_json({"units": batch}).decode(), len(batch), latest[0][0]],
            )
    return new[room:]


def announce(event: Event, unit_ids: Iterable[int], parent: Job | None = None) -> None:
    """Queue every kind of job that follows this event. Call it inside the write's transaction."""
    units = list(unit_ids)
    for kind in following(event):
        enqueue_for_units(kind, units, parent)


def following(event: Event) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.follows is event]


def is_under_way(*kinds: str) -> bool:
    return Job.objects.filter(state__in=UNFINISHED, kind__in=kinds).exists()


def family(job: Job) -> QuerySet[Job]:
    """A job and all that follow from it."""
    return Job.objects.filter(Q(pk=job.pk) | Q(parent=job))


def cancel(job: Job) -> bool:
    """Stop a job at its next step. Routine jobs still run, so what is stored stays consistent."""
    stoppable = family(job).filter(state__in=UNFINISHED, routine=False)
    return bool(
        stoppable.update(state=State.CANCELLED, lease=None, error="", finished_at=timezone.now())
    )


def retry(job: Job) -> bool:
    """Go on from the last step that was saved.

    One full disk can fail thousands of routine jobs, so those are all taken up together.
    """
    jobs = Job.objects.filter(routine=True) if job.routine else family(job)
    count = jobs.filter(state__in=(State.FAILED, State.CANCELLED)).update(
        state=State.QUEUED, attempts=0, error="", due_at=F("finished_at"), finished_at=None
    )
    _wake(job.lane)
    return bool(count)


def _wake(lane: str) -> None:
    if settings.REDIS_URL:
        from catalog_review.core.jobs.broker import wake

        transaction.on_commit(partial(wake, lane))
