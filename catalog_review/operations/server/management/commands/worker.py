import argparse
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection

from catalog_review.core.jobs.models import Job, Lane, State
from catalog_review.core.jobs.runner import POLL_SECONDS, run_due
from catalog_review.core.jobs.worker import (
    PERIODIC_SECONDS,
    repeat_in_thread,
    run_periodic_tasks,
    start_heartbeat,
)
from catalog_review.transfer.exchange.importing import second_core


class Command(BaseCommand):
    help = "Run background jobs: as a Celery worker with REDIS_URL, otherwise from the database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--lane", choices=Lane.values, help="default: both")
        parser.add_argument("--pulse", type=Path, help="a file to keep touching while healthy")
        parser.add_argument("--until-input-closes", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *args: Any, lane: str | None, **options: Any) -> None:
        lanes = [lane] if lane else Lane.values
        connection.close()
        heartbeat = start_heartbeat(lanes, options["pulse"])
        if settings.REDIS_URL:
            from catalog_review.core.jobs.celery_worker import run_celery

            if not lane:
                # Celery runs one job at a time here, and a small one must not wait for it.
                repeat_in_thread(partial(run_due, lane=Lane.INTERACTIVE), POLL_SECONDS)
            run_celery(lane or Lane.BULK.value)
            return
        for each in lanes:
            repeat_in_thread(partial(run_due, lane=each), POLL_SECONDS)
        if Lane.BULK in lanes:
            repeat_in_thread(_flag_beside_an_import, POLL_SECONDS)
        repeat_in_thread(run_periodic_tasks, PERIODIC_SECONDS)
        if options["until_input_closes"]:
            # The server holds the other end, so the worker goes with it however it ends.
            sys.stdin.read()
            os._exit(0)
        heartbeat.join()


def _flag_beside_an_import() -> None:
    """The bulk lane is busy until the last file is stored, and the first flags must not wait."""
    running = Job.objects.filter(state=State.RUNNING, lane=Lane.BULK, kind="exchange.import")
    if job := running.only("pk").first():
        second_core.start(job.pk).join()
