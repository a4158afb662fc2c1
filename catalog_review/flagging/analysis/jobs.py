from django.db import connection
from django.db.models import Max

from catalog_review.catalog.models import Unit
from catalog_review.core.database import lock
from catalog_review.core.jobs.queue import UNITS_PER_JOB, announce, enqueue, enqueue_for_units
from catalog_review.core.jobs.registry import Event, job
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.classification import classify_units
from catalog_review.flagging.analysis.models import Analysis, Flag
from catalog_review.flagging.analysis.priorities import reprioritise

ANALYSES_PER_STEP = 5000
PRIORITISE = "analysis.prioritise"

job("analysis.classify", "Classifying descriptions", follows=Event.TEXT_CHANGED)(classify_units)


@job(PRIORITISE, "Putting the queue in order")
def prioritise_units(run: Run) -> None:
    with run.step():
        lock("flags")
        reprioritise(Flag.objects.filter(unit__in=run.payload["units"]))
        announce(Event.FLAGS_CHANGED, run.payload["units"], run.job)


def queue_for_every_unit(run: Run, kind: str) -> None:
    """The body of a job that spreads routine jobs over the whole catalogue."""
    total = Unit.objects.count()
    units = Unit.objects.order_by("pk").values_list("pk", flat=True)
    while batch := list(units.filter(pk__gt=run.cursor.get("after", 0))[: 20 * UNITS_PER_JOB]):
        with run.step({"after": batch[-1]}, done=run.job.done + len(batch), total=total):
            enqueue_for_units(kind, batch, run.job)


@job("analysis.reclassify", "Classifying the catalogue with the new model")
def reclassify(run: Run) -> None:
    queue_for_every_unit(run, "analysis.classify")
    enqueue("analysis.clear_unused", parent=run.job, routine=True, once=True)


@job("analysis.clear_unused", "Clearing away the output of earlier models")
def clear_unused(run: Run) -> None:
    last = Analysis.objects.aggregate(last=Max("pk"))["last"] or 0
    for start in range(run.cursor.get("from", 0), last + 1, ANALYSES_PER_STEP):
        with run.step({"from": start}), connection.cursor() as cursor:
            lock("flags")
            cursor.execute(
                "DELETE FROM analysis_analysis WHERE id >= %s AND id < %s AND NOT EXISTS"
                " (SELECT 1 FROM analysis_assessment WHERE analysis_id = analysis_analysis.id)",
                [start, start + ANALYSES_PER_STEP],
            )
