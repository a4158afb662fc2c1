"""A process that flags while another imports. It must be importable before Django is set up."""

import gc
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess

import django
from django.db import Error, connections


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
    from catalog_review.core.jobs.queue import family, following
    from catalog_review.core.jobs.registry import Event
    from catalog_review.core.jobs.runner import run_next
    from catalog_review.core.sqlite import syncing_later

    parent = parent_process()
    with suppress(KeyboardInterrupt, Error), syncing_later():
        unfinished = family(Job(pk=import_job_id)).filter(state__in=UNFINISHED)
        jobs = Job.objects.filter(parent=import_job_id)
        flagging = jobs.filter(kind__in=following(Event.TEXT_CHANGED))
        while parent and parent.is_alive() and unfinished.exists():
            if not (run_next(flagging) or run_next(jobs)):
                time.sleep(0.05)
