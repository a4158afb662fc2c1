"""The body of a spawned process. It must be importable before Django is set up."""

import time
from contextlib import suppress
from multiprocessing import parent_process

import django


def classify(import_job_id: int) -> None:
    """Run the jobs that follow from an import for as long as the parent process lives."""
    django.setup()
    from django.db import Error

    from catalog_review.core.jobs.models import Job
    from catalog_review.core.jobs.runner import POLL_SECONDS, run_next

    parent = parent_process()
    with suppress(KeyboardInterrupt, Error):
        while parent and parent.is_alive():
            if not run_next(Job.objects.filter(parent=import_job_id)):
                time.sleep(POLL_SECONDS)
