"""Run a Celery worker for one lane."""

import os
import socket
import time

from django.db import close_old_connections

from catalog_review.core.jobs.broker import TASK, app, wake
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.runner import run_next

# A worker goes back to Celery this often, so that it can be shut down in good order.
LONGEST_SHIFT_SECONDS = 5


@app.task(name=TASK)
def work(lane: str) -> None:
    close_old_connections()
    shift_end = time.monotonic() + LONGEST_SHIFT_SECONDS
    while run_next(Job.objects.filter(lane=lane)):
        if time.monotonic() > shift_end:
            wake(lane)
            return


def run_celery(lane: str) -> None:
    name = f"{os.getpid()}@{socket.gethostname()}"
    alone = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={lane}", f"--hostname={name}", *alone])
