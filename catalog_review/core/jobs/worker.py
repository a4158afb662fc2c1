"""Background threads of workers and the scheduler: polling, heartbeats and periodic tasks."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.utils import timezone

from catalog_review.core.jobs.models import Heartbeat, Job, Lane, State
from catalog_review.core.jobs.registry import PERIODIC_TASKS

log = logging.getLogger(__name__)

PERIODIC_SECONDS = 60
PAUSE_AFTER_FAULT_SECONDS = 1
ROUTINE_JOBS_KEPT = timedelta(hours=1)


def repeat_in_thread(
    action: Callable[[], None], pause: float, pulse: Path | None = None
) -> threading.Thread:
    """Repeat an action through a lost database or a full disk. Touch `pulse` when it works."""

    def loop() -> None:
        while True:
            with _errors_logged():
                action()
                if pulse:
                    pulse.touch()
            time.sleep(pause)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread


def start_heartbeat(lanes: Sequence[str], pulse: Path | None) -> threading.Thread:
    def beat() -> None:
        for lane in lanes:
            Heartbeat.objects.update_or_create(lane=lane, defaults={"seen_at": timezone.now()})

    return repeat_in_thread(beat, settings.JOB_LEASE_SECONDS / 3, pulse)


def idle_lanes() -> list[str]:
    """The lanes in which no worker has been seen lately."""
    lately = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    alive = set(Heartbeat.objects.filter(seen_at__gte=lately).values_list("lane", flat=True))
    return [lane for lane in Lane.values if lane not in alive]


def run_periodic_tasks() -> None:
    """One that keeps failing must not keep the others from their turn."""
    for each in (_delete_old_routine_jobs, SessionStore.clear_expired, *PERIODIC_TASKS):
        with _errors_logged():
            each()


def _delete_old_routine_jobs() -> None:
    long_ago = timezone.now() - ROUTINE_JOBS_KEPT
    Job.objects.filter(routine=True, state=State.DONE, finished_at__lt=long_ago).only("pk").delete()


@contextmanager
def _errors_logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        foreseen = isinstance(error, Error | OSError)
        log.warning("Will try again: %s", error, exc_info=not foreseen)
        if not connection.in_atomic_block:
            connection.close()
        time.sleep(PAUSE_AFTER_FAULT_SECONDS)
