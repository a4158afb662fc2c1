"""Claim and run jobs, for the local worker, Celery and the commands."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from catalog_review.core.disk import disk_problem
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.models import UNFINISHED, Job, State, due
from catalog_review.core.jobs.queue import family, following
from catalog_review.core.jobs.registry import KINDS, Event
from catalog_review.core.jobs.run import LeaseLost, Run, TryLater, lease_end
from classifiers.contract import ModelError

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 12
LONGEST_PAUSE_SECONDS = 600
POLL_SECONDS = 0.2
WORKER_DIED = "Its worker was ended in the middle of it, perhaps for lack of memory."


def run_next(jobs: QuerySet[Job]) -> bool:
    """Run the oldest of these jobs that is due. False if there is none."""
    while found := due(jobs).order_by("id").only("state", "due_at", "started_at").first():
        lease, now = uuid.uuid4(), timezone.now()
        claimed = due(Job.objects.filter(pk=found.pk, state=found.state)).update(
            state=State.RUNNING,
            lease=lease,
            due_at=lease_end(),
            attempts=F("attempts") + 1,
            started_at=found.started_at + (now - found.due_at) if found.started_at else now,
        )
        if claimed and (job := Job.objects.filter(pk=found.pk, lease=lease).first()):
            _attempt(Run(job, after_crash=found.state == State.RUNNING))
            return True
    return False


def run_due(**filters: Any) -> None:
    """Run jobs in this process until none is due."""
    while run_next(Job.objects.filter(**filters)):
        pass


def wait_for(job: Job, on_progress: Callable[[], None] = lambda: None) -> None:
    """Work on a job and all that follow from it, beside any workers, until they have ended."""
    # Flagging comes last: a process that has the model loaded may be there to do it.
    others = family(job).exclude(kind__in=following(Event.TEXT_CHANGED))
    while family(job).filter(state__in=UNFINISHED).exists():
        if not (run_next(others) or run_next(family(job))):
            time.sleep(POLL_SECONDS / 4)
        on_progress()
    job.refresh_from_db()


def _attempt(run: Run) -> None:
    job = run.job
    try:
        if job.attempts > MOST_ATTEMPTS:
            cause = WORKER_DIED if run.after_crash else job.error
            raise Refused(f"Gave up after {MOST_ATTEMPTS} tries. {cause}".strip())
        with _lease_renewed(run):
            result = KINDS[job.kind].handler(run)
    except LeaseLost:
        pass
    except TryLater as wait:
        _postpone(run, _storable(wait), wait.seconds, attempts=job.attempts - 1)
    except (OperationalError, InterfaceError, OSError) as error:
        log.warning("%s will be tried again: %s", job.title, error)
        if not connection.in_atomic_block:
            connection.close()
        unusable = f"The disk or the database could not be used ({_storable(error)})."
        message = disk_problem(error) or unusable
        _postpone(run, message, min(2**job.attempts, LONGEST_PAUSE_SECONDS), job.attempts)
    except (Refused, FormatError, ModelError) as error:
        _finish(run, State.FAILED, error=_storable(error))
    except Exception as error:
        log.exception("%s failed", job.title)
        message = f"An unexpected fault ({type(error).__name__}). The server's log has details."
        _finish(run, State.FAILED, error=message)
    except KeyboardInterrupt:
        _postpone(run, "", 0, attempts=job.attempts - 1)
        raise
    else:
        _finish(run, State.DONE, result=result or {}, done=F("total"), error="")


def _storable(error: Exception) -> str:
    """A message may quote a damaged file, with characters that no database takes."""
    return str(error).strip().replace("\0", "?").encode(errors="replace").decode()


def _finish(run: Run, state: State, **outcome: Any) -> None:
    run.held().update(state=state, lease=None, finished_at=timezone.now(), **outcome)


def _postpone(run: Run, why: str, seconds: float, attempts: int) -> None:
    due_at = timezone.now() + timedelta(seconds=seconds)
    run.held().update(state=State.QUEUED, lease=None, due_at=due_at, error=why, attempts=attempts)


@contextmanager
def _lease_renewed(run: Run) -> Iterator[None]:
    """Keep the lease through long stretches of work with no step."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.JOB_LEASE_SECONDS / 3):
            with suppress(Error):
                run.held().update(due_at=lease_end())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
