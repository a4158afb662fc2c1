from catalog_review.core.jobs.models import Job, State
from catalog_review.core.jobs.registry import Event, job
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.jobs import queue_for_every_unit
from catalog_review.flagging.terms.scanning import scan_units

job("terms.scan", "Looking for listed terms", follows=Event.TEXT_CHANGED)(scan_units)


@job("terms.rescan", "Starting a new search for listed terms")
def rescan(run: Run) -> None:
    with run.step():
        # Ten edits in a row should cost one pass over the catalogue, not ten.
        earlier = Job.objects.filter(parent__kind=run.job.kind, parent__lt=run.job.pk)
        earlier.filter(kind="terms.scan", state=State.QUEUED).delete()
    queue_for_every_unit(run, "terms.scan")
