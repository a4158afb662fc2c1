from functools import partial

from catalog_review.core.accounts.models import User
from catalog_review.core.jobs.models import Job, Lane
from catalog_review.core.jobs.queue import enqueue
from catalog_review.core.jobs.registry import Event, job
from catalog_review.core.jobs.run import Run
from catalog_review.core.jobs.runner import run_next
from catalog_review.evidence.reports.counts.rollups import count_units, forget_counts, measures_in
from catalog_review.flagging.analysis.jobs import queue_for_every_unit

COUNT, RECOUNT = "reports.count", "reports.recount"
MOST_JOBS_FOR_A_PAGE = 10


@job(COUNT, "Counting for the dashboards", follows=Event.FLAGS_CHANGED)
def count(run: Run) -> None:
    unit_ids = run.payload["units"]
    measures = run.read_ahead(partial(measures_in, unit_ids))
    with run.step():
        count_units(unit_ids, measures)


@job(RECOUNT, "Counting the whole catalogue again")
def recount(run: Run) -> None:
    if not run.cursor:
        with run.step({"after": 0}):
            forget_counts()
    queue_for_every_unit(run, COUNT)


def ask_for_recount(user: User | None = None) -> Job:
    """It is routine so that it cannot be cancelled, which would leave part of the counts."""
    return enqueue(RECOUNT, user=user, routine=True, once=True)


def catch_up() -> None:
    """Count the last few decisions now, so that a page opened straight after one shows it."""
    for _ in range(MOST_JOBS_FOR_A_PAGE):
        if not run_next(Job.objects.filter(kind=COUNT, lane=Lane.INTERACTIVE)):
            return
