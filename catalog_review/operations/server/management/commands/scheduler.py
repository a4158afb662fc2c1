from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from catalog_review.core.jobs.worker import PERIODIC_SECONDS, repeat_in_thread, run_periodic_tasks

SWEEP_SECONDS = 2


class Command(BaseCommand):
    help = "Wake Celery workers for jobs that are due or were interrupted. Run one of these."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--pulse", type=Path, help="a file to keep touching while healthy")

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("REDIS_URL is not set. Without it, `serve` does this work itself.")
        from catalog_review.core.jobs.broker import sweep

        repeat_in_thread(run_periodic_tasks, PERIODIC_SECONDS)
        repeat_in_thread(sweep, SWEEP_SECONDS, options["pulse"]).join()
