"""A process that flags while another imports. It must be importable before Django is set up."""

import gc
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess

import django
from django.db import Error, connections
from django.db.models import Q
from django.utils import timezone

# After the first, a job is left this long to fill up. Many small ones would hold up the import.
TIME_TO_FILL = timedelta(seconds=3)


def start(import_job_id: int) -> BaseProcess:
    """It runs the jobs that follow from the import, until they end or this process does."""
    # A copy of this process need not load everything again, but must share no connection with it.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if can_fork:
        connections.close_all()
    context = get_context("fork") if can_fork else get_context("spawn")
    arguments = import_job_id, gc.get_threshold()
    process = context.Process(target=_follow, args=arguments, daemon=True)
    process.start()
    return process


def _follow(import_job_id: int, collector_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*collector_thresholds)
    django.setup()
    from catalog_review.core.jobs.models import UNFINISHED, Job
    from catalog_review.core.jobs.queue import UNITS_PER_JOB, family, following
    from catalog_review.core.jobs.registry import Event
    from catalog_review.core.jobs.runner import run_next
    from catalog_review.core.sqlite import syncing_later
    from catalog_review.flagging.analysis.active_model import warm_up

    parent, patience = parent_process(), timedelta(0)
    with suppress(KeyboardInterrupt, Error), syncing_later():
        # The first file is still being read.
        warm_up()
        unfinished = family(Job(pk=import_job_id)).filter(state__in=UNFINISHED)
        while parent and parent.is_alive() and unfinished.exists():
            jobs = Job.objects.filter(parent=import_job_id)
            if unfinished.filter(pk=import_job_id).exists():
                has_waited = Q(created_at__lte=timezone.now() - patience)
                jobs = jobs.filter(has_waited | Q(total__gte=UNITS_PER_JOB))
            if run_next(jobs.filter(kind__in=following(Event.TEXT_CHANGED))) or run_next(jobs):
                patience = TIME_TO_FILL
            else:
                time.sleep(0.1)
