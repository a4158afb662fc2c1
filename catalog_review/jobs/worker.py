"""The loops that workers and the scheduler keep running."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from catalog_review.jobs.models import Heartbeat, Job, Lane, State
from catalog_review.jobs.registry import CHORES

log = logging.getLogger(__name__)

CHORE_SECONDS = 60
ROUTINE_JOBS_KEPT = timedelta(hours=1)


def keep_doing(
    action: Callable[[], None], pause: float, pulse: Path | None = None
) -> threading.Thread:
    """Repeat an action through a lost database or a full disk. Touch `pulse` when it works."""

    def loop() -> None:
        while True:
            try:
                action()
                if pulse:
                    pulse.touch()
            except Exception as error:
                log.warning("Will try again: %s", error, exc_info=not isinstance(error, Error))
                connection.close()
                time.sleep(1)
            time.sleep(pause)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread


def start_heartbeat(lanes: Sequence[str], pulse: Path | None) -> threading.Thread:
    def beat() -> None:
        for lane in lanes:
            Heartbeat.objects.update_or_create(lane=lane, defaults={"seen_at": timezone.now()})

    return keep_doing(beat, settings.JOB_LEASE_SECONDS / 3, pulse)


def idle_lanes() -> list[str]:
    """The lanes in which no worker has been seen lately."""
    lately = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    alive = set(Heartbeat.objects.filter(seen_at__gte=lately).values_list("lane", flat=True))
    return [lane for lane in Lane.values if lane not in alive]


def do_chores() -> None:
    long_ago = timezone.now() - ROUTINE_JOBS_KEPT
    Job.objects.filter(routine=True, state=State.DONE, finished_at__lt=long_ago).delete()
    for chore in CHORES:
        chore()
